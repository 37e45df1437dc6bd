// The canvas itself. It is handed only the box in which the painting differs from what it shows.

export class Glass {
  // A direct canvas goes to the display without waiting for the rest of the page, which then has nothing to do.
  constructor(canvas, painting, isDirect) {
    Object.assign(canvas, { width: painting.width, height: painting.height });
    this.context = canvas.getContext("2d", { alpha: false, desynchronized: isDirect });
    this.painting = painting;
    this.shown = new Int32Array(painting.pixels.length);
    this.image = new ImageData(new Uint8ClampedArray(this.shown.buffer), painting.width);
    // A reset of the graphics card wipes it.
    canvas.oncontextrestored = () => this.context.putImageData(this.image, 0, 0);
  }

  // Says whether anything has changed at a point of the world that `isSeen`.
  show(isSeen) {
    const { shown } = this;
    const { pixels, width, region, top: firstY } = this.painting;
    const box = { left: width, right: 0, top: -1, bottom: 0 };
    let isNew = false;
    for (let row = region.top - firstY; row < region.bottom - firstY; row++) {
      const start = row * width;
      let from = start + region.left;
      let to = start + region.right;
      while (from < to && shown[from] === pixels[from]) from++;
      if (from >= to) continue;
      while (shown[to - 1] === pixels[to - 1]) to--;
      for (let at = from; at < to; at++) shown[at] = pixels[at];
      isNew ||= isSeen(from - start, row + firstY) || isSeen(to - 1 - start, row + firstY);
      box.left = Math.min(box.left, from - start);
      box.right = Math.max(box.right, to - start);
      if (box.top < 0) box.top = row;
      box.bottom = row + 1;
    }
    if (box.top < 0) return false;
    this.context.putImageData(this.image, 0, 0, box.left, box.top, box.right - box.left, box.bottom - box.top);
    return isNew;
  }
}
