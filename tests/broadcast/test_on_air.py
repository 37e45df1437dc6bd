"""The real programs, from a Super Chat to the video that an RTMP server receives."""

import cmath
import os
import shutil
import signal
import time
from itertools import pairwise
from pathlib import Path

import pytest

from tests.broadcast import rig
from tests.broadcast.rig import KEY, Broadcaster, Receiver, broadcast_health, wait_for
from tests.production.stage import staged
from tests.reliability.server import Server

IN_STEP_S = 0.2
CHIME_HZ = 1174.7  # the D with which every chime starts
WINDOW_S = 0.02
# A busy machine can hold up one frame or one sound. A fault of ours would be in every attempt.
ATTEMPTS = 3


@pytest.fixture(autouse=True)
def programs():
    if lacking := rig.lacking():
        (pytest.fail if os.environ.get("LIVEHOUSE_REQUIRE_BROADCAST") == "1" else pytest.skip)(lacking)


def rises_s(timed):
    return [at for (_, before), (at, now) in pairwise(timed) if now and not before]


def banners_s(video):
    """When a large banner's yellow comes into the top of the picture, on both sides of the sun."""
    width = 96

    def shows_banner(rgb):
        def is_yellow(x, y):
            red, green, blue = rgb[3 * (y * width + x) :][:3]
            return red > 215 and green > 190 and red - blue > 30

        return any(sum(is_yellow(x, y) for x in range(28, 68)) > 20 for y in range(6))

    return rises_s([(at, shows_banner(rgb[: 18 * width])) for at, rgb in rig.pictures(video, width, 54)])


def chimes_s(video):
    """When that note starts and rings on, which no syllable of speech does."""
    sound, size = rig.samples(video), round(WINDOW_S * rig.RATE_HZ)
    turns = [cmath.exp(2j * cmath.pi * CHIME_HZ * i / rig.RATE_HZ) * 2 / size for i in range(size)]
    windows = (sound[at : at + size] for at in range(0, len(sound) - size, size))
    levels = [abs(sum(sample * turn for sample, turn in zip(each, turns, strict=True))) for each in windows]
    rings = [level > 0.06 and min(levels[i : i + 8]) > 0.025 for i, level in enumerate(levels[:-8])]
    return rises_s([(i * WINDOW_S, ringing) for i, ringing in enumerate(rings)])


def is_on_air(house, restarts=0):
    health = broadcast_health(house.client)
    return (
        health.get("state") in ("sending", "slow")
        and health["screens"] == 1
        and health["restarts"] >= restarts
    )


def assert_gone(processes):
    def left():
        return [command for pid, command in processes.items() if rig.command_of(pid) == command]

    wait_for(lambda: not left(), left)


def test_a_super_chat_is_seen_and_heard_in_step_by_the_receiver(tmp_path):
    receiver = Receiver(tmp_path)
    with (
        staged(tmp_path) as stage,
        stage.process(TIKTOK_USERNAME="", YOUTUBE_API_KEY="") as house,
        Broadcaster(
            tmp_path, f"--url={house.url}?music=0", "--size=640x360", LIVEHOUSE_STREAM_URL=receiver.url
        ) as broadcaster,
    ):
        wait_for(lambda: broadcast_health(house.client).get("state") == "down", lambda: broadcaster.log)
        assert "Connection refused" in broadcaster.log and broadcast_health(house.client)["screens"] == 0
        with receiver:
            wait_for(lambda: is_on_air(house), lambda: broadcaster.log)
            time.sleep(1)
            assert banners_s(receiver.videos[-1]) == []
            gaps_s = []
            while len(gaps_s) < ATTEMPTS and not any(abs(gap) <= IN_STEP_S for gap in gaps_s):
                gaps_s.append(gap_of_a_new_tip_s(stage, receiver, broadcaster))
            print(f"the chime after the banner: {gaps_s} s")
            assert abs(gaps_s[-1]) <= IN_STEP_S, gaps_s

            processes = broadcaster.processes()
            (ffmpeg,) = broadcaster.find(r"^\S*ffmpeg ")
            home = broadcaster.home
            seen = [broadcaster.log, house.client.get("/healthz").text, *processes.values()]
            assert KEY not in "".join(seen) + Path(f"/proc/{ffmpeg}/environ").read_text("utf-8")
            assert broadcaster.stop() == 0
        assert_gone(processes)
        assert not home.exists() and "state" not in broadcast_health(house.client)


def gap_of_a_new_tip_s(stage, receiver, broadcaster):
    def banners():
        time.sleep(1)
        return banners_s(receiver.videos[-1])

    before = len(banners_s(receiver.videos[-1]))
    stage.youtube.super_chat(5000, user=f"Viewer{before}")
    shown_s = wait_for(lambda: banners()[before:], lambda: f"no banner came\n{broadcaster.log}")[0]
    wait_for(lambda: len(rig.samples(receiver.videos[-1])) / rig.RATE_HZ > shown_s + 1)
    chimes = chimes_s(receiver.videos[-1])
    assert chimes, "no chime came"
    # A chime strikes its note again, so the first stroke near the banner is the one that counts.
    return round(next((at for at in chimes if at > shown_s - 3), chimes[-1]) - shown_s, 3)


def test_it_outlives_its_programs_and_they_do_not_outlive_it(tmp_path):
    with (
        Server("dev", tmp_path, TIME_SCALE="1") as house,
        Receiver(tmp_path) as receiver,
        Broadcaster(
            tmp_path,
            f"--url={house.wait_until_ready().url}",
            "--size=360x640",
            LIVEHOUSE_PORTRAIT_STREAM_URL=receiver.url,
        ) as broadcaster,
    ):
        processes = {}
        for victim in (r"^\S*chrom\S* (?!.*--type=).*--kiosk", r"^\S*ffmpeg ", r"^\S*Xvfb "):
            wait_for(lambda: is_on_air(house), lambda: broadcaster.log)
            processes |= broadcaster.processes()
            restarts = broadcast_health(house.client)["restarts"] + 1
            os.kill(broadcaster.find(victim)[0], signal.SIGKILL)
            wait_for(lambda restarts=restarts: is_on_air(house, restarts), lambda: broadcaster.log)
        processes |= broadcaster.processes()
        home = broadcaster.home
        broadcaster.process.kill()
        assert_gone(processes)
        shutil.rmtree(home)
