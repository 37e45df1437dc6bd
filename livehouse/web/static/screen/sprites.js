// Turns grids into bitmaps, once each, and draws them.

import { rgba } from "./art-files.js";
import { Bitmap, pixelOf } from "./world/bitmap.js";

const PNG_IN_HOUSE_PX = 32;
const NO_OUTFITS = [];

function paint(rows, palettes) {
  const bitmap = new Bitmap(Math.max(...rows.map((row) => row.length)), rows.length);
  const colours = palettes.flatMap((palette) => [...(palette ?? [])]);
  const pixels = new Map(colours.map(([key, colour]) => [key, pixelOf(colour)]));
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) {
      if (row[x] === "@" || row[x] === "^") bitmap.head = { x, y, fromBehind: row[x] === "^" };
      else bitmap.pixels[y * bitmap.width + x] = pixels.get(row[x]) ?? 0;
    }
  });
  return bitmap;
}

function toHouseSize(png) {
  const shrink = Math.min(1, PNG_IN_HOUSE_PX / Math.max(png.width, png.height));
  const [width, height] = [png.width, png.height].map((side) => Math.ceil(side * shrink));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(png, 0, 0, width, height);
  return Bitmap.ofCanvas(canvas);
}

// Draws with the bottom centre at (x, y). A face of -1 mirrors it.
export function stamp(pen, picture, x, y, face = 1, alpha = 1) {
  const half = picture.width >> 1;
  pen.draw(picture, x - (face < 0 ? picture.width - half : half), y - picture.height, face, alpha);
}

export class Sprites {
  constructor({ palettes, grids, pngs }) {
    Object.assign(this, { palettes, grids, pngs, season: "", cache: new Map() });
  }

  setSeason(season) {
    if (season !== this.season) this.cache.clear();
    this.season = season;
  }

  // Each character draws with the pictures of their `looks`, in their own colours.
  setRoles(roles) {
    this.roles = roles;
    this.cache.clear();
    for (const [id, { colours }] of Object.entries(roles)) {
      const own = Object.entries(colours).map(([key, hex]) => [key, rgba(hex)]);
      this.palettes.set(`own ${id}`, new Map(own));
    }
  }

  looksOf(id) {
    const { looks, pet } = this.roles[id];
    return this.has(`${looks}.head`) ? looks : pet ? "eve" : "john";
  }

  has(name) {
    return this.pngs.has(name) || this.grids.has(name);
  }

  frameCount(name) {
    return this.pngs.has(name) ? 1 : (this.grids.get(name)?.length ?? 1);
  }

  remember(key, make) {
    if (!this.cache.has(key)) this.cache.set(key, make());
    return this.cache.get(key);
  }

  // `outfits` name sections of the palette, laid over it in order.
  get(name, frame = 0, outfits = NO_OUTFITS) {
    const key = outfits.length ? `${name} ${outfits}` : name;
    const frames = this.cache.get(key) ?? this.remember(key, () => this.paintFrames(name, outfits));
    return frames[Math.floor(frame) % frames.length];
  }

  paintFrames(name, outfits) {
    if (this.pngs.has(name)) return [toHouseSize(this.pngs.get(name))];
    const palettes = [...new Set(["", this.season, ...outfits])].map((section) => this.palettes.get(section));
    return (this.grids.get(name) ?? [["."]]).map((rows) => paint(rows, palettes));
  }

  itemName(itemId) {
    return this.has(`item.${itemId}`) ? `item.${itemId}` : "item.unknown";
  }

  iconUrl(itemId) {
    const hasOwnIcon = this.has(`icon.${itemId}`) && !this.pngs.has(`item.${itemId}`);
    return this.url(hasOwnIcon ? `icon.${itemId}` : this.itemName(itemId));
  }

  url(name) {
    return this.remember(`url ${name}`, () => (this.pngs.get(name) ?? this.get(name).toCanvas()).toDataURL());
  }

  // A head with a face on it, and `mouth` (a frame, or -1) over that.
  head(who, emotion, mouth = -1) {
    return this.remember(`head ${who} ${emotion} ${mouth}`, () => {
      const looks = this.looksOf(who);
      const part = (name, frame = 0) => this.get(name, frame, [`own ${who}`]);
      const bare = part(`${looks}.head`);
      const head = new Bitmap(bare.width, bare.height);
      const own = (name) => (this.has(`${looks}.${name}`) ? `${looks}.${name}` : name);
      head.draw(bare, 0, 0);
      head.draw(part(`${looks}.extra`), 0, 0);
      head.draw(part(own(`face.${emotion}`)), 0, 0);
      if (mouth >= 0) head.draw(part(own("face.mouth"), mouth), 0, 0);
      return head;
    });
  }

  headUrl(who, emotion) {
    return this.remember(`url head ${who} ${emotion}`, () => this.head(who, emotion).toCanvas().toDataURL());
  }
}
