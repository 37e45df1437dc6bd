// Things that float and fade: feelings, steam, sparkles and confetti.

import { rgba } from "../art-files.js";
import { stamp } from "../sprites.js";
import { pixelOf } from "./bitmap.js";

const MOST = 240;
const CONFETTI = ["#e66f5c", "#f7cd5c", "#8fcfc0", "#9cc4e4", "#f09aa0", "#fffaf0"].map(rgba);

export const between = (low, high) => low + Math.random() * (high - low);

export class Particles {
  constructor(sprites) {
    this.sprites = sprites;
    this.live = [];
  }

  add(particle) {
    if (this.live.length < MOST) this.live.push({ ageS: 0, lifeS: 1.8, dx: 0, dy: -7, sway: 1, ...particle });
  }

  float(sprite, x, y) {
    this.add({ sprite, x, y, dx: between(-2, 3) });
  }

  sparkle(x, y, reach, count) {
    for (let i = 0; i < count; i++) {
      const at = { x: x + between(-reach, reach), y: y + between(-reach, reach) * 0.6 };
      this.add({ sprite: "fx.sparkle", ...at, ageS: -between(0, 2), lifeS: 0.9, sway: 0 });
    }
  }

  confetti(width) {
    for (let i = 0; i < 170; i++) {
      const fall = { x: between(0, width), y: between(-10, 50), dx: between(-8, 8), dy: between(28, 48) };
      this.add({ colour: CONFETTI[i % CONFETTI.length], ...fall, ageS: -between(0, 3), lifeS: 4.5, sway: 4 });
    }
  }

  clear() {
    this.live = [];
  }

  get hasConfetti() {
    return this.live.some(({ colour }) => colour);
  }

  update(stepS) {
    for (const particle of this.live) Object.assign(particle, { ageS: particle.ageS + stepS }, particle.follow?.());
    this.live = this.live.filter(({ ageS, lifeS }) => ageS < lifeS);
  }

  draw(pen) {
    for (const { sprite, colour, x, y, dx, dy, sway, ageS, lifeS } of this.live) {
      if (ageS < 0) continue;
      const atX = Math.round(x + dx * ageS + sway * Math.sin(ageS * 4 + x));
      const atY = Math.round(y + dy * ageS);
      const alpha = Math.min(1, (lifeS - ageS) / 0.4);
      if (sprite) stamp(pen, this.sprites.get(sprite, ageS * 5), atX, atY, 1, alpha);
      else pen.fill(pixelOf(colour, alpha), atX, atY, 3, 1 + (Math.floor(ageS * 7 + x) % 3));
    }
  }
}
