// Time that moves only in `moveClock`. Playwright's own belongs to a context, and a page that is opened there
// later would go through every move again.
(() => {
  const FRAME_MS = 16;
  const timers = new Map();
  let [nowMs, lastId] = [60_000, 0];

  function add(run, afterMs = 0, everyMs = 0) {
    timers.set(++lastId, { run, dueMs: nowMs + Math.max(0, afterMs), everyMs });
    return lastId;
  }

  const clear = (id) => void timers.delete(id);
  performance.now = () => nowMs;
  Object.assign(window, {
    setTimeout: (run, afterMs) => add(run, afterMs),
    setInterval: (run, everyMs) => add(run, everyMs, everyMs),
    requestAnimationFrame: (run) => add(() => run(nowMs), FRAME_MS - (nowMs % FRAME_MS)),
    clearTimeout: clear,
    clearInterval: clear,
    cancelAnimationFrame: clear,
  });

  // As when a laptop wakes: each timer that is due runs once, at the new time.
  window.moveClock = async (byMs) => {
    nowMs += byMs;
    for (;;) {
      const [id, timer] = [...timers].find(([, { dueMs }]) => dueMs <= nowMs) ?? [];
      if (!timer) return;
      if (timer.everyMs) timer.dueMs = nowMs + timer.everyMs;
      else timers.delete(id);
      await timer.run();
    }
  };
})();
