// Which part of the world fills the stage. A tall stage cannot hold all of it, so there the camera follows the cast.

const WORLD_WIDTH = 480;
const STREET_BOTTOM_Y = 216;
const EASE_S = 0.45;
const SCENE_ZOOM = 6;
const MARGIN_PX = 34;
const OFF_CENTRE_PX = 55;
const TOUR_EVERY_S = 60;
const TOUR_S = 16;
// In stage pixels: for the tag that hangs from a banner, and for the sides that a tall phone crops.
const HEADROOM_PX = 20;
const SIDE_PX = 150;

// `top` and `height` are the rows of the world that are drawn; the rest is in stage pixels.
export const VIEWS = {
  landscape: {
    width: WORLD_WIDTH,
    top: 0,
    height: 270,
    stage: [1920, 1080],
    streetAt: 864,
    sceneAt: 540,
  },
  portrait: {
    width: WORLD_WIDTH,
    top: -176,
    height: 656,
    stage: [1080, 1920],
    streetAt: 1160,
    sceneAt: 850,
    // The cards span the stage. Those that begin above this hang from the top, and the rest stand below.
    cardsPartAt: 1000,
  },
};

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export class Camera {
  constructor(view) {
    this.view = view;
    this.aim = { x: 192, zoom: 4 };
    this.shot = null;
  }

  // `closeUp` is a point to zoom in on; `subjectX` must stay in sight; `castXs` should.
  // `thanker`, {x, top, bottom} in the world, outranks them, and is also kept from under the `cards`.
  update({ closeUp, subjectX, castXs, thanker, cards }, seconds, stepS) {
    let wanted = closeUp
      ? this.frame(...closeUp, this.view.sceneAt, SCENE_ZOOM)
      : this.wide(subjectX, castXs, seconds);
    if (thanker && this.view.cardsPartAt) wanted = this.showing(thanker, wanted, cards);
    this.shot ??= wanted;
    for (const key of ["left", "top", "zoom"]) {
      const gap = wanted[key] - this.shot[key];
      const isClose = Math.abs(gap) < (key === "zoom" ? 0.001 : 0.3);
      this.shot[key] += isClose ? gap : gap * Math.min(1, stepS / EASE_S);
    }
  }

  wide(subjectX, castXs, seconds) {
    const { stage, streetAt } = this.view;
    if (stage[0] >= 4 * WORLD_WIDTH) return this.frame(0, STREET_BOTTOM_Y, streetAt, 4);
    const [left, right] = [Math.min(...castXs), Math.max(...castXs)];
    const tourS = (seconds % TOUR_EVERY_S) - (TOUR_EVERY_S - TOUR_S);
    const reach = () => stage[0] / this.aim.zoom / 2 - MARGIN_PX;
    const misses = (x) => Math.abs(x - this.aim.x) > reach();
    const isOffCentre = Math.abs((left + right) / 2 - this.aim.x) > OFF_CENTRE_PX;
    // Now and then it pulls back over the house and the garden, so that every gift is seen.
    if (tourS > 0) this.aim = { x: tourS < TOUR_S / 2 ? 180 : 300, zoom: 3 };
    else if (isOffCentre || misses(left) || misses(right) || (this.aim.zoom === 3 && right - left < 150)) {
      this.aim = { x: (left + right) / 2, zoom: right - left < 190 ? 4 : 3 };
    }
    const x = subjectX === undefined ? this.aim.x : clamp(this.aim.x, subjectX - reach(), subjectX + reach());
    return this.frame(x, STREET_BOTTOM_Y, streetAt, this.aim.zoom);
  }

  // The least move from `shot` that has them whole in the gap between the cards, or else their head.
  showing(who, shot, cards) {
    const { stage, streetAt, cardsPartAt, top: firstRow } = this.view;
    const { zoom } = shot;
    const hanging = cards.filter(({ top }) => top < cardsPartAt);
    const ceiling = Math.max(0, ...hanging.map(({ bottom }) => bottom)) + HEADROOM_PX;
    const floor = Math.min(stage[1], ...cards.filter(({ top }) => top >= cardsPartAt).map(({ top }) => top));
    const headAt = shot.top + (who.top - firstRow) * zoom;
    const wantedAt = Math.max(ceiling, Math.min(headAt, floor - (who.bottom - who.top) * zoom));
    const [middleX, reach] = [(stage[0] / 2 - shot.left) / zoom, (stage[0] / 2 - SIDE_PX) / zoom];
    const x = clamp(middleX, who.x - reach, who.x + reach);
    const moved = this.frame(x, who.top, wantedAt, zoom);
    // Pulled back, the world is hardly taller than the stage, and cannot move far enough.
    const isStuck = Math.abs(moved.top - shot.top - (wantedAt - headAt)) > 1;
    return isStuck && zoom < 4 ? this.showing(who, this.frame(x, STREET_BOTTOM_Y, streetAt, 4), cards) : moved;
  }

  // Puts the world's (x, y) at the middle of the stage, `stageY` down, without showing past an edge.
  frame(x, y, stageY, zoom) {
    const { stage, width, top, height } = this.view;
    return {
      left: Math.round(clamp(stage[0] / 2 - x * zoom, stage[0] - width * zoom, 0)),
      top: Math.round(clamp(stageY - (y - top) * zoom, stage[1] - height * zoom, 0)),
      zoom,
    };
  }

  // The part of the world that is on the stage.
  get seen() {
    const { left, top, zoom } = this.shot;
    const { stage, top: firstRow } = this.view;
    return {
      left: Math.floor(-left / zoom),
      right: Math.ceil((stage[0] - left) / zoom),
      top: firstRow + Math.floor(-top / zoom),
      bottom: firstRow + Math.ceil((stage[1] - top) / zoom),
    };
  }

  holds(x) {
    const { left, right } = this.seen;
    return left < x && x < right;
  }

  toStage(x, y) {
    const { left, top, zoom } = this.shot;
    return [left + x * zoom, top + (y - this.view.top) * zoom];
  }
}
