// The ground and the life around the house. All of it is a function of time, so nothing builds up.

import { stamp } from "../sprites.js";
import { pixelOf } from "./bitmap.js";
import { scatter } from "./sky.js";

const GROUND_BOTTOM_Y = 270;
const STREAM_Y = 238;
const HOUSE = { left: 26, right: 358, top: 44, bottom: 190 };
// How many things fall in a season, and how fast, in pixels a second.
const FALLING = { spring: [46, 9], autumn: [26, 11], winter: [130, 10] };
const RAIN_DROPS = { rain: 170, storm: 320 };
const RIPPLE = pixelOf([207, 234, 222]);
const RAIN = pixelOf([214, 236, 245, 160]);

const isIndoors = (x, y) => x > HOUSE.left && x < HOUSE.right && y > HOUSE.top && y < HOUSE.bottom;

export function drawGround(pen, sprites, view, seconds) {
  const meadow = sprites.get("meadow");
  for (let y = GROUND_BOTTOM_Y; y < view.top + view.height; y += meadow.height) {
    for (let x = 0; x < view.width; x += meadow.width)
      stamp(pen, meadow, x + (meadow.width >> 1), y + meadow.height);
  }
  stamp(pen, sprites.get("ground"), view.width / 2, GROUND_BOTTOM_Y);
  for (let ripple = 1; ripple < 28; ripple++) {
    const x = (scatter(ripple) * view.width + seconds * 4) % view.width;
    if (pen.misses(x, 6)) continue;
    pen.fill(RIPPLE, Math.round(x), STREAM_Y + (ripple % 13), 3 + 2 * Math.sin(seconds * 2 + ripple), 1);
  }
  for (const behind of [0, 15]) {
    stamp(
      pen,
      sprites.get("duck", seconds * 2),
      ((seconds * 3 + 220) % 560) - 20 - behind,
      STREAM_Y + 8 + behind / 5,
    );
  }
}

export function drawVisitors(pen, sprites, { hour }, seconds) {
  if (Math.floor(hour) % 4 !== 3) stamp(pen, sprites.get("cat", seconds * 1.2), 298, 21, -1);
}

export function drawWeather(pen, sprites, view, { season, darkness, weather }, seconds) {
  if (weather in RAIN_DROPS) return drawRain(pen, view, RAIN_DROPS[weather], seconds);
  if (season === "winter" && weather && weather !== "snow") return;
  const falls = weather === "snow" ? "winter" : season;
  if (falls === "summer")
    return drawInsects(pen, sprites, darkness > 0.6 ? "fx.firefly" : "fx.summer", seconds);
  const [count, speed] = FALLING[falls];
  const sprite = `fx.${falls}`;
  for (let flake = 1; flake < (count * view.height) / GROUND_BOTTOM_Y; flake++) {
    const x = (scatter(flake) * view.width + seconds * 3 + 4 * Math.sin(seconds + flake) + 8) % view.width;
    if (pen.misses(x, 8)) continue;
    const y =
      view.top +
      ((scatter(flake + 0.3) * view.height + seconds * speed * (0.7 + (flake % 4) / 5)) % view.height);
    if (!isIndoors(x, y)) pen.draw(sprites.get(sprite, seconds * 2 + flake), x, y);
  }
}

function drawRain(pen, view, count, seconds) {
  for (let drop = 1; drop < (count * view.height) / GROUND_BOTTOM_Y; drop++) {
    const x = Math.floor(scatter(drop) * view.width);
    if (pen.misses(x, 2)) continue;
    const fallen = scatter(drop + 0.3) * view.height + seconds * (90 + (drop % 4) * 15);
    const y = Math.floor(view.top + (fallen % view.height));
    if (!isIndoors(x, y + 3)) pen.fill(RAIN, x, y, 1, 4 + (drop % 3));
  }
}

function drawInsects(pen, sprites, sprite, seconds) {
  const isFirefly = sprite === "fx.firefly";
  for (let insect = 1; insect <= (isFirefly ? 22 : 5); insect++) {
    const isInGarden = insect % 2;
    const x =
      (isInGarden ? 380 + scatter(insect) * 90 : scatter(insect) * 480) + 16 * Math.sin(seconds / 3 + insect);
    const y = (isInGarden ? 165 : 222) + 18 * Math.sin(seconds / 2.3 + insect * 2.4);
    stamp(pen, sprites.get(sprite, seconds * (isFirefly ? 0.7 : 6) + insect / 3), x, y);
  }
}
