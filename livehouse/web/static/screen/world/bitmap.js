// A picture in plain memory, and the few ways to paint on one.
//
// The world is hundreds of small sprites. Without a graphics card, a canvas spends far more on each call than on
// its pixels, so they are put together here and the canvas is handed the result.

// A pixel is 0xAABBGGRR, as ImageData has it on a little-endian machine, but with its colour multiplied by its alpha.
const PAIR = 0x00ff00ff;
const OPAQUE = 0xff000000 | 0;
// From here on, one call copies faster than a loop.
const LONG_RUN_PX = 48;

// All four channels times `share`, which is out of 256.
const scaled = (pixel, share) =>
  ((Math.imul(pixel & PAIR, share) >>> 8) & PAIR) | (Math.imul((pixel >>> 8) & PAIR, share) & ~PAIR);

const over = (pixel, under) => (pixel + scaled(under, 256 - (pixel >>> 24))) | 0;

export function pixelOf([red, green, blue, opacity = 255], alpha = 1) {
  const share = (alpha * opacity) / 255;
  const level = (value) => Math.round(value * share);
  return level(red) | (level(green) << 8) | (level(blue) << 16) | (level(255) << 24);
}

export class Bitmap {
  // Its first row is at `top`. Painting changes only what is inside `region`.
  constructor(width, height, top = 0) {
    this.width = width;
    this.height = height;
    this.top = top;
    this.pixels = new Int32Array(width * height);
    this.head = null;
    this.runs = null;
    this.firstRuns = null;
    this.mirror = null;
    this.clip({ left: 0, right: width, top, bottom: top + height });
  }

  static ofCanvas(canvas) {
    const bitmap = new Bitmap(canvas.width, canvas.height);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    bitmap.pixels.forEach((_, i) => (bitmap.pixels[i] = pixelOf(data.subarray(4 * i, 4 * i + 4))));
    return bitmap;
  }

  toCanvas() {
    const { width, height } = this;
    const levels = new Uint8ClampedArray(this.pixels.buffer);
    const plain = levels.map((level, i) => (i % 4 === 3 ? level : (255 * level) / levels[i | 3]));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").putImageData(new ImageData(plain, width, height), 0, 0);
    return canvas;
  }

  clip({ left, right, top, bottom }) {
    this.region = {
      left: Math.max(0, left) | 0,
      right: Math.min(this.width, right) | 0,
      top: Math.max(this.top, top) | 0,
      bottom: Math.min(this.top + this.height, bottom) | 0,
    };
  }

  // Whether all that is within `reachPx` of the column `x` can be skipped.
  misses(x, reachPx) {
    return x + reachPx < this.region.left || x - reachPx > this.region.right;
  }

  // Clips to `region`, and sets all of it to `pixel`.
  begin(region, pixel = 0) {
    this.clip(region);
    const { left, right, top, bottom } = this.region;
    for (let row = (top - this.top) * this.width, y = top; y < bottom && left < right; y++, row += this.width)
      this.pixels.fill(pixel, row + left, row + right);
  }

  fill(pixel, x, y, width, height) {
    const { pixels, region } = this;
    const left = Math.max(region.left, Math.round(x)) | 0;
    const right = Math.min(region.right, Math.round(x + width)) | 0;
    const bottom = Math.min(region.bottom, Math.round(y + height)) | 0;
    for (let row = Math.max(region.top, Math.round(y)) | 0; row < bottom && left < right; row++) {
      const start = (row - this.top) * this.width;
      if (pixel >>> 24 === 255) pixels.fill(pixel, start + left, start + right);
      else for (let at = start + left; at < start + right; at++) pixels[at] = over(pixel, pixels[at]);
    }
  }

  // A face of -1 mirrors it. A picture must not be painted on once it has been drawn.
  draw(picture, x, y, face = 1, alpha = 1) {
    const { pixels, region } = this;
    const atX = Math.round(x) | 0;
    const atY = Math.round(y) | 0;
    const left = region.left - atX;
    const right = region.right - atX;
    const top = Math.max(0, region.top - atY);
    const bottom = Math.min(picture.height, region.bottom - atY);
    if (right <= 0 || left >= picture.width || top >= bottom) return;
    const { pixels: source, width, runs, firstRuns } = face < 0 ? picture.mirrored() : picture.withRuns();
    const share = (256 * alpha) | 0;
    for (let row = top; row < bottom; row++) {
      const from = row * width;
      const shift = (row + atY - this.top) * this.width + atX - from;
      for (let run = firstRuns[row], last = firstRuns[row + 1]; run < last; run += 3) {
        const start = from + Math.max(left, runs[run]);
        const end = from + Math.min(right, runs[run + 1]);
        if (runs[run + 2] === 0 || share < 256)
          for (let at = start; at < end; at++) pixels[at + shift] = over(scaled(source[at], share), pixels[at + shift]);
        else if (end - start > LONG_RUN_PX) pixels.set(source.subarray(start, end), start + shift);
        else for (let at = start; at < end; at++) pixels[at + shift] = source[at];
      }
    }
  }

  // Notes the stretches of each row that are not clear, as [start, end, whether it is opaque].
  withRuns() {
    if (this.runs) return this;
    const { pixels, width, height } = this;
    const kindOf = (pixel) => (pixel === 0 ? -1 : Number(pixel >>> 24 === 255));
    const runs = [];
    this.firstRuns = new Int32Array(height + 1);
    for (let row = 0; row < height; row++) {
      for (let start = 0, end = 0; start < width; start = end) {
        const kind = kindOf(pixels[row * width + start]);
        while (end < width && kindOf(pixels[row * width + end]) === kind) end++;
        if (kind >= 0) runs.push(start, end, kind);
      }
      this.firstRuns[row + 1] = runs.length;
    }
    this.runs = Int32Array.from(runs);
    return this;
  }

  mirrored() {
    if (this.mirror) return this.mirror;
    const { pixels, width, height } = this;
    this.mirror = new Bitmap(width, height);
    this.mirror.pixels.set(pixels);
    for (let row = 0; row < height; row++) this.mirror.pixels.subarray(row * width, (row + 1) * width).reverse();
    return this.mirror.withRuns();
  }

  // A copy with `pixel` laid over all that is not clear.
  tinted(pixel) {
    const copy = new Bitmap(this.width, this.height);
    const { pixels, runs, firstRuns } = this.withRuns();
    for (let at = 0; at < pixels.length; at++)
      if (pixels[at]) copy.pixels[at] = over(scaled(pixel, (pixels[at] >>> 24) + 1), pixels[at]);
    return Object.assign(copy, { runs, firstRuns });
  }

  // With a soft edge. One that `shines` can only brighten.
  disc(pixel, x, y, radius, shines = false) {
    if (this.misses(x, radius) || !pixel) return;
    const { pixels, region } = this;
    const bottom = Math.min(region.bottom, Math.ceil(y + radius)) | 0;
    // Light is even over long stretches, so the last answer usually serves.
    let under = 0;
    let lit = blended(pixel, 0, shines);
    for (let row = Math.max(region.top, Math.floor(y - radius)) | 0; row < bottom; row++) {
      const reach = Math.sqrt(Math.max(0, radius * radius - (row + 0.5 - y) ** 2));
      const start = (row - this.top) * this.width;
      const first = Math.floor(x - reach) | 0;
      const last = Math.floor(x + reach) | 0;
      for (let column = Math.max(region.left, first); column <= last && column < region.right; column++) {
        const was = pixels[start + column];
        if (column === first || column === last) {
          const cover = Math.min(column + 1, x + reach) - Math.max(column, x - reach);
          pixels[start + column] = blended(scaled(pixel, (256 * cover) | 0), was, shines);
          continue;
        }
        if (was !== under) lit = blended(pixel, (under = was), shines);
        pixels[start + column] = lit;
      }
    }
  }

  // Lays on `layer` as it looks in `light`. Both are of this one's shape.
  drawLit({ pixels: layer }, { pixels: light }) {
    const { pixels } = this;
    const { left, right, top, bottom } = this.region;
    for (let y = top; y < bottom; y++) {
      for (let at = (y - this.top) * this.width + left, end = at + right - left; at < end; at++) {
        const plain = layer[at];
        if (plain === 0) continue;
        const lit = multiplied(plain, light[at]);
        pixels[at] = plain >> 24 === -1 ? lit : over(lit, pixels[at]);
      }
    }
  }
}

// The first keeps its alpha.
function multiplied(one, other) {
  const red = Math.imul(one & 255, (other & 255) + 1) >> 8;
  const green = Math.imul((one >> 8) & 255, ((other >> 8) & 255) + 1) & 0xff00;
  const blue = Math.imul((one >> 16) & 255, ((other >> 16) & 255) + 1) & 0xff00;
  return (one & OPAQUE) | red | green | (blue << 8);
}

const blended = (pixel, under, shines) => (shines ? ~multiplied(~under, ~pixel) : over(pixel, under));
