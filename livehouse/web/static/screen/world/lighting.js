// Daylight, room lights and lamps, multiplied over the house.

import { Bitmap, pixelOf } from "./bitmap.js";
import { mix } from "./sky.js";

const LAMPLIGHT = [255, 238, 204];
const GLOW = [255, 214, 140];
const GLOW_RINGS = [1, 0.72, 0.46, 0.24];
const POOL_RINGS = [0.56, 0.44, 0.3];
const UNLIT_SHARE = 0.3;
const SWITCH_S = 0.4;

export class Lighting {
  constructor(plan, view) {
    this.plan = plan;
    this.light = new Bitmap(view.width, view.height, view.top);
    this.brightness = new Map();
  }

  // A room's light is on while someone is awake in it.
  update(actors, stepS) {
    for (const [id, { box }] of Object.entries(this.plan.rooms)) {
      if (!box) continue;
      const [x, y, width, height] = box;
      const isInside = (actor) =>
        actor.x >= x && actor.x <= x + width && actor.y > y && actor.y <= y + height + 2;
      const wanted = actors.some((actor) => !actor.isPet && !actor.asleep && isInside(actor))
        ? 1
        : UNLIT_SHARE;
      const now = this.brightness.get(id) ?? wanted;
      this.brightness.set(id, now + (wanted - now) * Math.min(1, stepS / SWITCH_S));
    }
  }

  drawSunbeams(scene, { darkness, sunPath }) {
    if (darkness === 1) return;
    const beam = pixelOf([255, 250, 200], 0.2 * (1 - darkness));
    const slant = Math.max(-0.6, Math.min(0.6, 0.6 - 1.2 * sunPath));
    for (const [x, y, width, depth] of this.plan.windows) {
      if (scene.misses(x + width / 2, width / 2 + depth)) continue;
      for (let row = 0; row < depth; row++) scene.fill(beam, x + row * slant, y + row, width, 1);
    }
  }

  // Lays the `scene` on `pen`, lit.
  apply(pen, scene, time, daylight, glows, seconds) {
    const { light } = this;
    light.begin(pen.region, pixelOf(daylight));
    for (const [id, brightness] of this.brightness)
      this.lightRoom(this.plan.rooms[id].box, daylight, brightness, time);
    const glow = pixelOf(GLOW, 0.24 * time.darkness);
    for (const [x, y, radius] of glows) {
      const flickering = radius + Math.sin(seconds * 2 + x) * 0.8;
      for (const reach of GLOW_RINGS) light.disc(glow, x, y, flickering * reach, true);
    }
    pen.drawLit(scene, light);
  }

  lightRoom([x, y, width, height], daylight, brightness, time) {
    const { light } = this;
    if (light.misses(x + width / 2, width / 2)) return;
    const { region } = light;
    const darkness = Math.min(1, 3 * time.darkness); // indoors, lamps come on early
    const room = {
      left: Math.max(region.left, x),
      right: Math.min(region.right, x + width),
      top: Math.max(region.top, y),
      bottom: Math.min(region.bottom, y + height),
    };
    light.begin(room, pixelOf(mix(daylight, LAMPLIGHT, brightness * darkness * 0.72)));
    const pool = pixelOf(LAMPLIGHT, 0.4 * ((brightness - UNLIT_SHARE) / (1 - UNLIT_SHARE)) * darkness);
    for (const reach of POOL_RINGS) light.disc(pool, x + width / 2, y + 22, width * reach);
    light.clip(region);
  }
}
