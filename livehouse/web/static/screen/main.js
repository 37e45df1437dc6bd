// Starts the game screen: loads the art and the font, opens the feed, and runs the two loops.

import { readArt } from "./art-files.js";
import { Feed, LONGEST_RETRY_MS } from "./feed.js";
import { Screen } from "./screen.js";
import { byId } from "./ui/dom.js";

const TICK_MS = 100;
// Thirty frames a second, with room for a display's jitter.
const FRAME_MS = 30;
// Even a frame that draws nothing costs the browser work, so a 60 Hz display's next one is not asked for.
const SKIP_MS = 31;
// Grabbed at the very rate at which it draws, a page would have some frames taken twice and others missed.
const GRABBED_FRAME_MS = 30;
const LONGEST_STEP_MS = 250;
const MOST_MUSIC_PERCENT = 200;

function readOptions() {
  const query = new URLSearchParams(location.search);
  const musicPercent = parseFloat(query.get("music"));
  return {
    panel: query.get("panel") !== "0",
    prices: ["yen", "coins"].find((unit) => unit === query.get("prices")),
    monitor: query.get("monitor") === "1",
    standby: query.get("standby") === "1",
    grabbed: query.get("grabbed") === "1",
    sound: query.get("sound") !== "0" && query.get("monitor") !== "1",
    musicVolume: musicPercent >= 0 ? Math.min(musicPercent, MOST_MUSIC_PERCENT) / 100 : 1,
  };
}

function showProblem(text) {
  Object.assign(byId("problem"), { hidden: !text, textContent: text });
}

async function loadArt() {
  for (;;) {
    try {
      const response = await fetch("api/pictures", { cache: "no-store" });
      if (response.ok) return await readArt(await response.json());
      showProblem((await response.json()).error);
    } catch (error) {
      showProblem(error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, LONGEST_RETRY_MS));
  }
}

function animate(screen, isGrabbed) {
  let lastMs = performance.now();
  function draw(nowMs) {
    const stepMs = Math.min(nowMs - lastMs, LONGEST_STEP_MS);
    lastMs = nowMs;
    screen.frame(stepMs / 1000);
  }
  if (isGrabbed) return setInterval(() => draw(performance.now()), GRABBED_FRAME_MS);
  const ask = () => requestAnimationFrame(onFrame);
  function onFrame(nowMs) {
    if (nowMs - lastMs < FRAME_MS) return ask();
    setTimeout(ask, nowMs + SKIP_MS - performance.now());
    draw(nowMs);
  }
  ask();
}

async function start() {
  const options = readOptions();
  // Text is fitted by measuring it, so the font comes first.
  const [art] = await Promise.all([loadArt(), document.fonts.load("1em Rounded").catch(console.error)]);
  for (const family of ["RoundedRare", "Hangul"])
    document.fonts.load(`1em ${family}`, "啻한").catch(console.error);
  showProblem(art.problems.slice(0, 3).join("\n"));
  const feed = new Feed(options);
  window.livehouse = { setStandby: (standby) => feed.setStandby(standby) };
  const screen = new Screen(art, options, (message) => feed.report(message));
  const resize = () => screen.resize(innerWidth, innerHeight);
  addEventListener("resize", resize);
  resize();
  feed.listen(
    (message) => (message.type === "reload" ? location.reload() : screen.receive(message)),
    () => (document.body.dataset.connected = false),
  );
  setInterval(() => screen.tick(performance.now()), TICK_MS);
  animate(screen, options.grabbed);
}

start();
