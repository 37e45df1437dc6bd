// Which part of the picture a frame paints again.
//
// Without a graphics card a frame costs by the area that changes, and the browser knows only one rectangle of
// change. Most things here move under ten pixels a second, so they are painted in one frame of three.

export const TURNS = 3;
// At this speed a walker is in a new place in every frame.
const BRISK_PX_S = 30;
const BODY_PX = 14;
// From an actor's feet: room for a vehicle, a lead or a ball, and for the light around them.
const REACH_PX = { side: 34, up: 56, down: 12 };

const around = ({ x, y }) => ({
  left: x - REACH_PX.side,
  right: x + REACH_PX.side,
  top: y - REACH_PX.up,
  bottom: y + REACH_PX.down,
});

// The whole pixels of `seen` that hold all the regions.
function covering(regions, seen) {
  const least = (edge) => Math.max(seen[edge], Math.floor(Math.min(...regions.map((each) => each[edge]))));
  const most = (edge) => Math.min(seen[edge], Math.ceil(Math.max(...regions.map((each) => each[edge]))));
  const [left, top] = [least("left"), least("top")];
  return { left, top, right: Math.max(left, most("right")), bottom: Math.max(top, most("bottom")) };
}

export class Repaint {
  constructor() {
    Object.assign(this, { turn: 0, shot: "", movers: [] });
  }

  // `seen` is the part of the world that is on the stage. Regions are {left, right, top, bottom}.
  next(seen, actors, isAllMoving) {
    const [shot, vacated] = [this.shot, this.movers];
    const moving = actors.filter((actor) => actor.moving);
    Object.assign(this, { shot: Object.values(seen).join(), movers: moving.map(around) });
    this.turn = (this.turn + 1) % TURNS;
    if (shot !== this.shot || isAllMoving) return seen;
    const movers = [...vacated, ...this.movers];
    if (moving.some(({ speed, x }) => speed >= BRISK_PX_S && seen.left < x && x < seen.right))
      return this.turn ? covering(movers, seen) : seen;
    // Otherwise the thirds take turns, so that something moves in every frame. No edge cuts through anyone.
    const [left, right] = [this.turn, this.turn + 1].map(
      (turn) => seen.left + (turn * (seen.right - seen.left)) / TURNS,
    );
    const straddling = actors
      .filter(({ x }) => [left, right].some((edge) => Math.abs(x - edge) < BODY_PX))
      .map(({ x }) => ({ ...seen, left: x - BODY_PX, right: x + BODY_PX }));
    return covering([{ ...seen, left, right }, ...straddling, ...movers], seen);
  }
}
