"""The sound, rendered in Chromium faster than real time. Each render is left in `tmp_path` as sound.wav."""

import math
import re
import shutil
import subprocess
import wave
from array import array
from base64 import b64decode

import pytest

from livehouse.show import load_show

RATE_HZ = 48_000
# A cue is [seconds, what, argument]: a method of `Sound`, or a change to what its `tick` is given.
RENDER = """async ({ show, calls, state, seconds, cues, options }) => {
  const { Sound } = await import("./static/screen/sound/sound.js");
  const audio = new OfflineAudioContext(2, seconds * 48000, 48000);
  Object.defineProperty(audio, "state", { value: "running" });
  const sound = new Sound(audio, options);
  sound.setRoles(show.characters);
  sound.setLibrary({ calls });
  const given = { state, time: { hour: 12, darkness: 0, season: "spring" }, voice: {}, ...state.characters };
  for (let tenth = 0; tenth < seconds * 10; tenth++)
    audio.suspend(tenth / 10).then(() => {
      for (const [, what, argument] of cues.filter(([atS]) => Math.round(atS * 10) === tenth)) {
        if (what in given) Object.assign(given[what], argument);
        else sound[what](argument);
      }
      sound.tick(given.state, given.time, given.voice);
    }).finally(() => audio.resume());
  const rendered = await audio.startRendering();
  const [left, right] = [0, 1].map((side) => rendered.getChannelData(side));
  const pcm = new Int16Array(2 * left.length);
  for (let i = 0; i < pcm.length; i++)
    pcm[i] = 32767 * Math.max(-1, Math.min(1, (i & 1 ? right : left)[i >> 1]));
  const reader = new FileReader();
  await new Promise((onload) => Object.assign(reader, { onload }).readAsDataURL(new Blob([pcm])));
  return reader.result.split(",")[1];
}"""
COMPOSE_AN_HOUR = """async () => {
  const { compose, STYLES } = await import("./static/screen/sound/composer.js");
  const { Dice } = await import("./static/screen/sound/synth.js");
  return Object.entries(STYLES).map(([name, style]) => {
    const [dice, pieces] = [new Dice(1), []];
    for (let seconds = 0; seconds < 3600; seconds += pieces.at(-1).reduce((sum, bar) => sum + bar.seconds, 0))
      pieces.push(compose(dice, style));
    return [name, pieces.map((bars) => bars.flatMap(({ notes }) => notes.map(({ midi }) => midi)))];
  });
}"""
NOTE_AUDIO = """window.contexts = []; window.started = [];
window.AudioContext = class extends AudioContext {
  constructor(...given) { super(...given); contexts.push(this); }
};
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...given) {
  // The large chime is longer than any line's blips.
  if (this.buffer.duration > 2.8 && !this.loop)
    started.push(document.querySelector(".banner .who")?.textContent);
  start.apply(this, given);
};"""


def line(ja, en="", character="john", **more):
    return {"character": character, "ja": ja, "en": en, "kind": "dialogue", "emotion": "neutral", **more}


class Recording:
    def __init__(self, pcm, path):
        self.samples, self.path = array("h", pcm), path
        with wave.open(str(path), "wb") as file:
            file.setparams((2, 2, RATE_HZ, 0, "NONE", ""))
            file.writeframes(pcm)

    def between(self, from_s, to_s):
        return self.samples[2 * round(from_s * RATE_HZ) : 2 * round(to_s * RATE_HZ)]

    def level_db(self, from_s, to_s):
        some = self.between(from_s, to_s)[::7]
        return 10 * math.log10(sum(each * each for each in some) / len(some) / 32768**2 + 1e-12)


@pytest.fixture
async def render(screen, tmp_path):
    page = await screen.blank()
    calls = {"eve": {text.ja: id for id, text in load_show().sounds.items()}}

    async def render(seconds, *cues, music=1):
        given = {"show": screen.show, "calls": calls, "state": screen.state, "seconds": seconds}
        pcm = await page.evaluate(
            RENDER, given | {"cues": cues, "options": {"seed": 7, "musicVolume": music}}
        )
        return Recording(b64decode(pcm), tmp_path / "sound.wav")

    return render


async def test_a_busy_day_is_neither_faint_nor_loud_and_never_clips(render):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg measures the loudness")
    said = [
        line("おはよう、今日はいい天気だね！"),
        line("", "Is that so? Thank you!", "sara"),
        line("ワンワンッ！", "", "eve"),
    ]
    heard = await render(
        180,
        (0, "time", {"hour": 7}),
        *((20 + 4 * i, "speak", said[i % 3]) for i in range(6)),
        *((48 + 4 * i, "chime", size) for i, size in enumerate(("small", "medium", "large"))),
        (60, "setScene", {"kind": "argument"}),
        (80, "setScene", {"kind": "story"}),
        (95, "state", {"weather": "storm"}),
        (95, "sara", {"action": "cook"}),
        *((105 + i / 5, "chime", "large") for i in range(15)),
        *((105 + i / 5, "speak", said[i % 3]) for i in range(15)),
        (120, "setScene", None),
        (120, "time", {"hour": 23, "darkness": 1, "season": "autumn"}),
        (140, "state", {"weather": "clear"}),
        (140, "sara", {"action": "rest"}),
    )
    command = ["ffmpeg", "-nostats", "-i", heard.path, "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split("Summary:")[1]
    lufs, peak_db = (float(re.search(rf"{name}: +(\S+)", summary)[1]) for name in ("I", "Peak"))
    assert -27 < lufs < -20
    assert peak_db < -2


async def test_each_size_of_tip_has_its_chime_which_starts_at_once(render):
    heard = await render(9, (1, "chime", "small"), (3, "chime", "medium"), (6, "chime", "large"), music=0)
    assert heard.level_db(0, 1) < -100
    assert all(heard.level_db(at, at + 0.02) > -30 for at in (1, 3, 6))
    assert heard.level_db(1, 3) < heard.level_db(3, 5) < heard.level_db(6, 8)


async def test_a_solemn_tip_rings_more_softly_than_the_smallest(render):
    heard = await render(5, (1, "chime", "small"), (3, "chime", "solemn"), music=0)
    assert -60 < heard.level_db(3, 5) < heard.level_db(1, 3) - 3


async def test_a_line_blips_in_either_language_unless_a_real_voice_speaks_it(render):
    heard = await render(
        14,
        (0, "speak", line("こんにちは、みなさん")),
        (3, "speak", line("", "Hello there, everybody")),
        (6, "voice", {"due": True, "speaking": True}),
        (6, "speak", line("声があるよ")),
        (7, "voice", {"due": False, "speaking": False}),
        (9, "voice", {"due": True}),
        (9, "speak", line("声が来なかったけれど、まだまだ話はつづいていくよ")),
        (11, "voice", {"due": False}),
        (12, "speak", None),
        music=0,
    )
    assert all(heard.level_db(at, at + 0.6) > -30 for at in (0, 3, 11))
    assert heard.level_db(6, 11) < -100
    assert heard.level_db(12.2, 14) < -100


async def test_each_of_the_dogs_sounds_is_heard(render):
    texts = [text.ja for text in load_show().sounds.values()] + ["a sound of the streamer's own"]
    cues = [(2 * i, "speak", line(text, "", "eve")) for i, text in enumerate(texts)]
    heard = await render(2 * len(texts), *cues, music=0)
    assert all(heard.level_db(at, at + 0.3) > -42 for at, *_ in cues)
    assert len({round(heard.level_db(at, at + 2)) for at, *_ in cues}) > 6


async def test_music_ducks_under_a_voice_and_a_pause_is_silence(render):
    alone = await render(14)
    cues = (
        (3, "voice", {"speaking": True}),
        (6, "voice", {"speaking": False}),
        (12, "state", {"paused": True}),
    )
    under = await render(14, *cues)
    assert alone.level_db(3.5, 6) - under.level_db(3.5, 6) == pytest.approx(9, abs=1)
    assert alone.level_db(10, 12) - under.level_db(10, 12) < 0.5
    assert under.level_db(12.2, 14) < -100 < alone.level_db(12.2, 14)


@pytest.mark.parametrize("change", [("state", {"weather": "rain"}), ("sara", {"action": "cook"})])
async def test_rain_and_the_kitchen_are_heard_while_they_last(render, change):
    what, fields = change
    heard = await render(20, (1, what, fields), (10, what, dict.fromkeys(fields, "")), music=0)
    assert heard.level_db(0, 1) < -100
    assert -50 < heard.level_db(5, 10) < -30
    assert heard.level_db(17, 20) < -100


async def test_the_music_follows_the_hour_and_the_mood(screen):
    page = await screen.blank()
    style = """async ([hour, one, arguing, scene, hushed]) => (await import("./static/screen/sound/music.js"))
      .styleFor({ characters: { one: { mood: 60, ...one } }, arguing }, { hour }, scene, hushed)"""
    cases = {
        "morning": [7, {}],
        "day": [13, {}],
        "evening": [19, {}],
        "night": [13, {"asleep": True}],
        "low": [13, {"mood": 10}],
        "piano": [13, {"action": "play_piano"}],
        "quarrel": [13, {}, True, {"kind": "argument"}],
        "tender": [13, {}, False, None, True],
    }
    assert [await page.evaluate(style, case) for case in cases.values()] == list(cases)


async def test_no_piece_comes_twice_in_an_hour_and_each_stays_in_its_key(screen):
    page = await screen.blank()
    for style, pieces in await page.evaluate(COMPOSE_AN_HOUR):
        assert len(set(map(tuple, pieces))) == len(pieces) > 30, style
        assert all(len({midi % 12 for midi in piece}) <= 7 for piece in pieces), style
        assert all(40 <= midi <= 90 for piece in pieces for midi in piece), style


async def test_the_page_rings_with_the_banner_and_a_preview_is_silent(serve, new_page):
    site = await serve(time_scale=1)
    pages = {query: await new_page(320, 180) for query in ("music=0", "sound=0", "monitor=1")}
    for query, page in pages.items():
        await page.add_init_script(NOTE_AUDIO)
        await page.goto(f"{site.url}/?{query}")
        await page.wait_for_selector("body[data-ready]", state="attached")
    await site.post("/api/mock/tip", json={"platform": "youtube", "amount": 5000, "username": "Mika"})
    for page in pages.values():
        await page.wait_for_selector(".banner")
    await pages["music=0"].wait_for_function("() => started.length")
    assert await pages["music=0"].evaluate("started") == ["Mika"]
    assert [await page.evaluate("contexts.length") for page in pages.values()] == [1, 0, 0]


async def test_the_streamers_tracks_take_turns_in_place_of_ours(serve, new_page, tmp_path):
    music = tmp_path / "show" / "music"
    music.mkdir(parents=True)
    for name in ("a.wav", "曲.WAV"):
        Recording(bytes(4 * RATE_HZ // 10), music / name)
    (music / "broken.mp3").write_bytes(b"no music")
    (music / "notes.md").write_text("not a track", encoding="utf-8")
    site = await serve(livehouse_show=music.parent, time_scale=1)
    library = (await site.get("/api/sound")).json()
    assert (library["tracks"], library["calls"]["eve"]["ワン！"]) == (3, "woof")
    assert (await site.get("/music/0")).content == (music / "a.wav").read_bytes()
    assert [(await site.get(f"/music/{name}")).status_code for name in ("3", "-1", "a.wav")] == [404] * 3
    page = await new_page(320, 180)
    await page.add_init_script(
        """window.ended = [];
        window.Audio = class extends Audio {
          constructor() { super(); this.addEventListener("ended", () => ended.push(this.src.at(-1))); }
        };"""
    )
    await page.goto(site.url)
    await page.wait_for_function("() => ended.length >= 4")
    ended = await page.evaluate("ended")
    assert sorted(ended[:2]) == sorted(ended[2:4]) == ["0", "2"]
