// Everything behind the house: the sky, the sun and moon, clouds, hills and the train.

import { stamp } from "../sprites.js";
import { pixelOf } from "./bitmap.js";

const HORIZON_Y = 140;
const BAND_PX = 7;
const STAR = [255, 246, 214];
// Hours of sun -> the zenith, the middle of the sky, the horizon, and the light on the ground.
const MOODS = [
  [-1.3, [16, 20, 52], [30, 38, 86], [58, 66, 118], [104, 112, 172]],
  [-0.55, [40, 44, 100], [104, 80, 144], [226, 128, 128], [156, 136, 186]],
  [0, [92, 104, 176], [236, 146, 146], [255, 196, 116], [250, 192, 172]],
  [0.8, [112, 164, 220], [196, 202, 220], [255, 228, 176], [255, 236, 212]],
  [2, [98, 168, 232], [150, 206, 242], [214, 238, 244], [255, 255, 255]],
];
const OVERCAST = { cloudy: 0.5, snow: 0.7, rain: 0.85, storm: 1 };
// [y, speed in pixels a second, sprite]
const CLOUDS = [
  [18, 1.1, 1],
  [30, 1.7, 2],
  [70, 0.8, 2],
  [112, 1.3, 2],
  [96, 0.6, 1],
  [12, 1.4, 2],
  [-30, 1, 1],
  [-70, 1.5, 2],
  [-110, 0.7, 1],
];

export const mix = (from, to, share) => from.map((value, i) => Math.round(value + (to[i] - value) * share));
// Steady scatter in [0, 1): the same star is in the same place in every frame.
export const scatter = (n) => Math.abs(Math.sin(n * 127.1) * 43758.5453) % 1;

// From 0 to 1: how far the clouds have shut out the sky.
export const overcast = ({ weather }) => OVERCAST[weather] ?? 0;

function greyed(colour, share, shade) {
  const grey = (shade * (colour[0] + colour[1] + colour[2])) / 3;
  return mix(colour, [grey * 0.94, grey, grey * 1.1], share);
}

export function skyColours(time) {
  const { hoursOfSun } = time;
  const next = MOODS.findIndex(([hours]) => hours > hoursOfSun);
  const to = MOODS[next < 0 ? MOODS.length - 1 : next];
  const from = MOODS[next < 1 ? MOODS.indexOf(to) : next - 1];
  const share = from === to ? 0 : (hoursOfSun - from[0]) / (to[0] - from[0]);
  const [zenith, middle, horizon, light] = [1, 2, 3, 4].map((i) => mix(from[i], to[i], share));
  const cover = overcast(time);
  const dull = (colour) => greyed(colour, cover, 0.8);
  return { zenith: dull(zenith), middle: dull(middle), horizon: dull(horizon), light: greyed(light, cover / 2, 0.8) };
}

export class Sky {
  constructor(sprites, view) {
    this.sprites = sprites;
    this.view = view;
  }

  draw(pen, time, colours, seconds) {
    this.drawBands(pen, colours);
    if (overcast(time) <= OVERCAST.cloudy) {
      this.drawStars(pen, time.darkness, seconds);
      this.drawOrb(pen, "sun", time.sunPath);
      this.drawOrb(pen, "moon", time.moonPath);
    }
    this.drawDistance(pen, time, colours, seconds);
  }

  drawBands(pen, colours) {
    const { top, width } = this.view;
    if (colours !== this.colours) {
      const { zenith, middle, horizon } = (this.colours = colours);
      this.bands = Array.from({ length: Math.ceil((HORIZON_Y + 30 - top) / BAND_PX) }, (_, band) => {
        const low = Math.min(1, (band * BAND_PX) / (HORIZON_Y - 10 - top));
        return pixelOf(low < 0.55 ? mix(zenith, middle, low / 0.55) : mix(middle, horizon, (low - 0.55) / 0.45));
      });
    }
    this.bands.forEach((pixel, band) => pen.fill(pixel, 0, top + band * BAND_PX, width, BAND_PX));
  }

  drawStars(pen, darkness, seconds) {
    if (darkness < 0.6) return;
    const { top, width } = this.view;
    for (let star = 1; star < (HORIZON_Y - top) * 0.9; star++) {
      const x = Math.floor(scatter(star) * width);
      if (pen.misses(x, 2)) continue;
      const twinkle = 0.6 + 0.4 * Math.sin(seconds * (1 + (star % 3)) + star);
      const y = top + Math.floor(scatter(star + 0.5) * (HORIZON_Y - top));
      const pixel = pixelOf(STAR, Math.min(1, ((darkness - 0.6) / 0.4) * twinkle));
      pen.fill(pixel, x, y, 1, 1);
      if (star % 11 === 0) {
        pen.fill(pixel, x - 1, y, 3, 1);
        pen.fill(pixel, x, y - 1, 1, 3);
      }
    }
  }

  // The arch is wide and flat, so that it clears the roof.
  drawOrb(pen, name, path) {
    if (path <= 0 || path >= 1) return;
    const x = 196 - 186 * Math.cos(path * Math.PI);
    const y = HORIZON_Y + 12 - 133 * Math.sin(path * Math.PI) ** 0.3;
    stamp(pen, this.sprites.get(name), x, y);
  }

  // What is far away takes on the colour of the sky.
  drawDistance(pen, time, { middle, horizon }, seconds) {
    const { darkness } = time;
    const { sprites } = this;
    const { width } = this.view;
    const haze = pixelOf(mix(middle, horizon, 0.3), 0.12 + Math.max(0.66 * darkness, 0.45 * overcast(time)));
    if (haze !== this.haze) Object.assign(this, { haze, hazy: new WeakMap() });
    const far = (name, frame) => {
      const picture = sprites.get(name, frame);
      if (!this.hazy.has(picture)) this.hazy.set(picture, picture.tinted(haze));
      return this.hazy.get(picture);
    };
    CLOUDS.forEach(([y, speed, shape], i) => {
      for (let copy = 0; copy <= overcast(time) * 3; copy++) {
        const x = ((scatter(i + 3) * 560 + copy * 137 + seconds * speed) % 560) - 40;
        stamp(pen, far(`cloud.${shape}`), x, y + copy * 3);
      }
    });
    stamp(pen, far("hills"), width / 2, HORIZON_Y + 30);
    stamp(pen, far("train"), 540 - ((seconds * 22) % 1500), HORIZON_Y - 2);
    for (let bird = 0; bird < 3 && darkness < 0.5; bird++) {
      const x = ((seconds * 14) % 900) - 40 - bird * 9;
      stamp(pen, far("bird", seconds * 4 + bird), x, 12 + (bird % 2) * 5 + 2 * Math.sin(x / 20));
    }
    if (darkness > 0.4) stamp(pen, sprites.get("town_lights"), width / 2, HORIZON_Y + 15);
  }
}
