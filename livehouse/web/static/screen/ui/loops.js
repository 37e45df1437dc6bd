// Moves the style sheets' repeating animations on by hand.
//
// Each has only a few poses, but while one runs the browser wakes for every frame of the display.

export class Loops {
  constructor() {
    this.running = new Map();
    addEventListener("animationstart", ({ target }) => target.getAnimations().forEach((each) => this.take(each)));
  }

  // A loop goes out and back, in the same number of steps each way.
  take(animation) {
    const { duration, iterations } = animation.effect.getTiming();
    const steps = /^steps\((\d+)/.exec(animation.effect.getKeyframes()[0].easing)?.[1];
    if (iterations <= 1 || !steps || this.running.has(animation)) return;
    animation.pause();
    const stepMs = duration / steps / 2;
    // On one beat, so that many loops need few frames.
    const beganMs = Math.round(performance.now() / stepMs) * stepMs;
    this.running.set(animation, { beganMs, stepMs, step: 0, steps: 2 * steps * iterations });
  }

  update(nowMs) {
    const due = [];
    for (const [animation, loop] of this.running) {
      const step = Math.floor((nowMs - loop.beganMs) / loop.stepMs);
      if (step <= loop.step) continue;
      loop.step = step;
      const isOver = animation.playState === "idle" || step > loop.steps;
      if (isOver) this.running.delete(animation);
      else due.push([animation, (step + 0.5) * loop.stepMs]);
    }
    // Only now, since reading a state after a change has the browser work out the styles again.
    for (const [animation, atMs] of due) animation.currentTime = atMs;
  }
}
