// What a scene brings with it: props, choreography and, for an outing, a whole place. The plan's `scenes` say what.

import { stamp } from "../sprites.js";
import { Bitmap, pixelOf } from "./bitmap.js";

const FRAMES_A_SECOND = 3;
const BEATS_A_SECOND = 2;
const SKY_TOP_Y = 80;
const HORIZON_Y = 192;
const GROUND_BOTTOM_Y = 250;
const PICTURE_AT = [-50, 1];
const REVEAL_S = 9;

export class Stage {
  constructor(sprites, cast) {
    Object.assign(this, { sprites, cast, staging: {}, pictures: [], seconds: 0, backdrop: null });
  }

  // Says whether the place has changed, which is a cut and not a walk.
  setScene(scene) {
    const before = this.set;
    this.staging = this.cast.places.stagingOf(scene) ?? {};
    Object.assign(this, { pictures: scene?.pictures ?? [], seconds: 0, backdrop: null });
    return before !== this.set;
  }

  get set() {
    return this.staging.set;
  }

  get isLively() {
    return Boolean(this.staging.moves || this.staging.pet_moves);
  }

  // Between the humans' feet. Everything on the stage is placed from here.
  get origin() {
    const players = this.cast.actors.filter(({ goal, isPet }) => !isPet && goal.room === this.staging.room);
    if (!players.length) return null;
    return [players.reduce((sum, { goal }) => sum + goal.at[0], 0) / players.length, players[0].goal.at[1]];
  }

  update(stepS) {
    if (this.cast.actors.every(({ settled }) => settled)) this.seconds += stepS;
    for (const actor of this.cast.actors) {
      const moves = this.staging[actor.isPet ? "pet_moves" : "moves"];
      const isOn = moves?.length && actor.settled && !actor.asleep;
      actor.move = isOn ? moveAt(moves, this.seconds * BEATS_A_SECOND) : null;
    }
  }

  drawables(seconds) {
    const { sprites, staging } = this;
    const origin = (staging.props || this.pictures.length) && this.origin;
    if (!origin) return [];
    const place = (name, [dx, dy], z = dy, draw = stamp) => ({
      z: origin[1] + z,
      draw: (pen) => draw(pen, sprites.get(name, seconds * FRAMES_A_SECOND), origin[0] + dx, origin[1] + dy),
    });
    const reveal = (pen, picture, x, y) => {
      const rows = Math.ceil(picture.height * Math.min(1, this.seconds / REVEAL_S));
      const { region } = pen;
      pen.clip({ ...region, bottom: Math.min(region.bottom, y - picture.height + rows) });
      stamp(pen, picture, x, y);
      pen.clip(region);
    };
    const at = staging.picture_at ?? PICTURE_AT;
    return [
      ...(staging.props ?? []).map(([name, dx, dy, z]) => place(name, [dx, dy], z)),
      ...this.pictures.map((name) => place(name, at, 0.1, staging.painted ? reveal : stamp)),
    ];
  }

  drawSet(pen, view, seconds) {
    if (this.backdrop?.height !== view.height) this.backdrop = this.paintBackdrop(view);
    pen.draw(this.backdrop, 0, view.top);
    for (const [name, y] of this.set.rows ?? []) {
      const tile = this.sprites.get(name, seconds * FRAMES_A_SECOND);
      for (let x = 0; x < view.width; x += tile.width) pen.draw(tile, x, y - tile.height);
    }
    const drawables = [...this.drawables(seconds), ...this.cast.drawables(seconds)];
    for (const { draw } of drawables.sort((a, b) => a.z - b.z)) draw(pen);
  }

  // Bands of the palette's colours, dithered where they meet, with stars above and specks below.
  paintBackdrop({ width, height, top }) {
    const { sky, ground, stars } = this.set;
    const colours = this.sprites.palettes.get("");
    const backdrop = new Bitmap(width, height);
    const band = (keys, share) => keys[Math.max(0, Math.min(keys.length - 1, Math.floor(share * keys.length)))];
    for (let row = 0; row < height; row++) {
      for (let x = 0; x < width; x++) {
        const y = row + top;
        const [dithered, chance] = [y + ((x + y) & 1) * 3, Math.abs(Math.sin(x * 12.99 + y * 78.23) * 43758) % 1];
        const depth = (dithered - HORIZON_Y) / (GROUND_BOTTOM_Y - HORIZON_Y);
        let key = band(sky, (dithered - SKY_TOP_Y) / (HORIZON_Y - SKY_TOP_Y));
        if (y >= HORIZON_Y) key = band(ground, chance < 0.03 ? 1 - depth : depth);
        else if (stars && chance < 0.004) key = stars;
        backdrop.pixels[row * width + x] = pixelOf(colours.get(key) ?? [0, 0, 0]);
      }
    }
    return backdrop;
  }
}

// A move lasts a beat: [pose, where it ends, the height of its leap, -1 to turn round]. Forward is as they face.
function moveAt(moves, beats) {
  const [index, share] = [Math.floor(beats) % moves.length, beats % 1];
  const [pose, toPx = 0, leapPx = 0, turn = 1] = moves[index];
  const fromPx = moves.at(index - 1)[1] ?? 0;
  return { pose, turn, forwardPx: fromPx + (toPx - fromPx) * share, upPx: leapPx * 4 * share * (1 - share) };
}
