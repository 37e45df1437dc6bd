import pytest

from tests.web.screen.test_art import OPEN_WORLD

# Plays 60 frames, then holds time still for a round of turns and compares the result with one whole painting.
PLAY = """([state, show]) => {
  const world = openWorld(state, show);
  state.characters.john.room = "kitchen";
  const read = () => new Uint32Array(world.glass.context.getImageData(0, 0, 480, 270).data.buffer);
  const [draw, shares, changes] = [world.draw.bind(world), [], []];
  world.frame(0);
  world.draw = (region) => {
    if (region) shares.push(((region.right - region.left) * (region.bottom - region.top)) / (480 * 270));
    return draw(region);
  };
  for (let frame = 0, before = read(); frame < 60; frame++) {
    if (frame === 30) world.setState(state, show);
    world.frame(1 / 30);
    changes.push(difference(before, (before = read())));
  }
  for (let turn = 0; turn < 3; turn++) world.frame(0);
  // The soft edge of a lamp's light rounds a little differently under another clip.
  const [parts, whole] = [read(), pixels(world)].map(({ buffer }) => new Uint8Array(buffer));
  return { shares, changes, stale: parts.filter((level, i) => Math.abs(level - whole[i]) > 12).length };
}"""


@pytest.mark.parametrize("at", ["2027-01-04T21:00", "2027-07-04T12:00"])
async def test_frames_paint_under_half_the_picture_yet_each_is_new_and_nothing_goes_stale(screen, at):
    screen.change(at=at, time_scale=1)
    page = await screen.blank()
    await page.evaluate(OPEN_WORLD)
    played = await page.evaluate(PLAY, [screen.state, screen.show])
    assert sum(played["shares"]) / len(played["changes"]) < 0.5
    assert played["changes"].count(0) == 0
    assert played["stale"] == 0
