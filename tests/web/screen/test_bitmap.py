"""The page's own painting, against the browser's canvas, and its own stepping of the style sheets' loops."""

import asyncio

# The largest difference in any channel, for each way of painting.
COMPARE = """async () => {
  const { Bitmap, pixelOf } = await import("/static/screen/world/bitmap.js");
  const [width, height] = [90, 12];
  const canvas = (colour) => {
    const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    pen.fillStyle = colour;
    pen.fillRect(0, 0, width, height);
    return pen;
  };
  const art = canvas("#d04070");
  art.clearRect(3, 2, 9, 5);
  art.fillStyle = "#20e0a060";
  art.fillRect(5, 0, 20, 4);
  const picture = Bitmap.ofCanvas(art.canvas);
  const ways = {
    draw: [(ours) => ours.draw(picture, -2, 3), (pen) => pen.drawImage(art.canvas, -2, 3)],
    "draw mirrored and faint": [
      (ours) => ours.draw(picture, -9, -1, -1, 0.5),
      (pen) => (pen.scale(-1, 1), (pen.globalAlpha = 0.5), pen.drawImage(art.canvas, 9 - width, -1)),
    ],
    fill: [
      (ours) => ours.fill(pixelOf([250, 200, 0], 0.4), 70, -3, 40, 8),
      (pen) => ((pen.fillStyle = "rgba(250,200,0,0.4)"), pen.fillRect(70, -3, 40, 8)),
    ],
    "a disc that shines": [
      (ours) => ours.disc(pixelOf([250, 200, 0], 0.4), 40, 5, 80, true),
      (pen) => {
        Object.assign(pen, { fillStyle: "rgba(250,200,0,0.4)", globalCompositeOperation: "screen" });
        pen.fillRect(0, 0, width, height);
      },
    ],
    lit: [
      (ours) => ours.drawLit(...["#e0c080", "#6080f0"].map((each) => Bitmap.ofCanvas(canvas(each).canvas))),
      (pen) => {
        pen.drawImage(canvas("#e0c080").canvas, 0, 0);
        pen.globalCompositeOperation = "multiply";
        pen.drawImage(canvas("#6080f0").canvas, 0, 0);
      },
    ],
  };
  const levels = (canvas) => canvas.getContext("2d").getImageData(0, 0, width, height).data;
  return Object.entries(ways).map(([name, [byUs, byCanvas]]) => {
    const pen = canvas("#305090");
    const ours = Bitmap.ofCanvas(pen.canvas);
    ours.clip({ left: 1, right: 85, top: 1, bottom: 11 });
    pen.rect(1, 1, 84, 10);
    pen.clip();
    byUs(ours);
    byCanvas(pen);
    const wanted = levels(pen.canvas);
    const gaps = Array.from(levels(ours.toCanvas()), (level, i) => Math.abs(level - wanted[i]));
    return [name, Math.max(...gaps)];
  });
}"""
GIFT = ".banner .gift .icon"
LOOPS_ARE_HELD = """() => {
  const loops = document.getAnimations().filter(({ effect }) => effect.getTiming().iterations > 1);
  return loops.length > 6 && loops.every(({ playState }) => playState === "paused");
}"""


async def test_a_bitmap_is_painted_as_a_canvas_would_be(screen):
    page = await screen.blank()
    assert {name: gap for name, gap in await page.evaluate(COMPARE) if gap > 3} == {}


async def test_a_gift_hops_though_no_loop_keeps_the_browser_awake(screen):
    page = await screen.open((320, 180), "?sound=0&grabbed=1")
    screen.tip("Mika", 500, item_id="kotatsu")
    await screen.delivered()
    async with asyncio.timeout(30):
        while not await page.evaluate(LOOPS_ARE_HELD):
            await asyncio.sleep(0.02)
    places = []
    for _ in range(5):
        await screen.wait(0.3)
        places.append(await page.locator(GIFT).evaluate("(gift) => getComputedStyle(gift).transform"))
    assert places[1] != places[2] and places[1:3] == places[3:]
