"""A broadcast to nginx on loopback, from a mock house at real speed with its normal audience. Linux only.

python -m tests.benchmarks.broadcast run --minutes 30    frames, CPU and memory
python -m tests.benchmarks.broadcast kill                how soon it is back after each part dies or freezes
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import linear_regression

import httpx

from livehouse.runtime.settings import VARIABLES
from tests.broadcast import rig

WARM_UP_S = 20
BACK_WITHIN_S = 20
PROGRAMS = ("ffmpeg", "chrom", "Xvfb", "pulseaudio", "livehouse")


class Studio:
    def __init__(self, folder, size, closing):
        self.folder, self.port, self._closing = folder, rig.free_port(), closing
        self.client = closing.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False)
        )
        self.receiver = closing.enter_context(rig.Receiver(folder))
        self.start_house()
        arguments = ("--url", str(self.client.base_url), "--size", size)
        self.broadcaster = closing.enter_context(
            rig.Broadcaster(folder, *arguments, LIVEHOUSE_STREAM_URL=self.receiver.url)
        )
        self.wait_until_on_air()

    def start_house(self):
        self.house = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "livehouse",
                "dev",
                f"--port={self.port}",
                "--db=house.db",
                "--audience=normal",
            ],
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if name not in VARIABLES}
            | {"TIME_SCALE": "1", "LIVEHOUSE_SEED": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._closing.callback(self.house.wait)
        self._closing.callback(self.house.terminate)

    def health(self):
        with suppress(httpx.HTTPError):
            return rig.broadcast_health(self.client)
        return {}

    def wait_until_on_air(self, restarts=0):
        def on_air():
            health = self.health()
            sends = health.get("state") in ("sending", "slow")
            return sends and health["screens"] == 1 and health["restarts"] >= restarts

        rig.wait_for(on_air, lambda: self.broadcaster.log)


def usage(processes):
    """CPU seconds by program, and megabytes in all: shared pages once, and not the programs' own files."""
    cpu_s, memory_kb = Counter(), 0
    for pid, command in processes.items():
        with suppress(OSError, IndexError):
            program = next((name for name in PROGRAMS if name in command.split()[0]), "livehouse")
            cpu_s[program] += sum(map(int, rig.stat_of(pid)[11:15])) / os.sysconf("SC_CLK_TCK")
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text("utf-8")
            memory_kb += sum(map(int, re.findall(r"Pss_(?:Anon|Shmem): +(\d+)", rollup)))
    return cpu_s, memory_kb / 1000


def pass_on_priority(broadcaster):
    """Each program leads a session, and Linux shares the CPU among sessions before it looks at `nice`."""
    for pid in broadcaster.find("."):
        with suppress(OSError):
            if os.getsid(pid) == pid:
                Path(f"/proc/{pid}/autogroup").write_text(str(os.nice(0)), "utf-8")
                time.sleep(0.15)  # the kernel takes ten such changes a second


def run(studio, minutes):
    pass_on_priority(studio.broadcaster)
    time.sleep(WARM_UP_S)
    step_s = min(60, minutes * 15)
    times_s, readings = [], []
    print("minute  cores  memory MB  machine's load", flush=True)
    for step in range(round(minutes * 60 / step_s) + 1):
        time.sleep(max(0, times_s[0] + step * step_s - time.monotonic()) if step else 0)
        times_s.append(time.monotonic())
        readings.append(usage(studio.broadcaster.processes()))
        if step:
            cores = (readings[-1][0].total() - readings[-2][0].total()) / (times_s[-1] - times_s[-2])
            print(
                f"{step * step_s / 60:6.2f}  {cores:5.2f}  {readings[-1][1]:9.0f}  {os.getloadavg()[0]:5.1f}",
                flush=True,
            )
    restarts, span_s = studio.health()["restarts"], times_s[-1] - times_s[0]
    studio.broadcaster.stop()
    studio.house.terminate()
    used_s = readings[-1][0] - readings[0][0]
    shares = ", ".join(f"{name} {seconds / span_s:.2f}" for name, seconds in used_s.most_common())
    print(f"CPU: {used_s.total() / span_s:.2f} cores ({shares}); restarts: {restarts}")
    memory_mb, half = [mb for _, mb in readings], len(readings) // 2
    slope = linear_regression(times_s[half:], memory_mb[half:]).slope * 3600
    print(f"memory: {memory_mb[0]:.0f} MB, then {memory_mb[-1]:.0f}; {slope:+.0f} an hour in the second half")
    print("counting the frames that arrived...", flush=True)
    new_s = [at - WARM_UP_S for at in rig.new_frames_s(studio.receiver.videos[-1])]
    steps = Counter(int(at // step_s) for at in new_s if 0 <= at < minutes * 60)
    worst = min(steps[step] for step in range(len(readings) - 1)) / step_s
    print(
        f"new frames a second: {steps.total() / (minutes * 60):.1f}; in the worst {step_s:g} s, {worst:.1f}"
    )


def kill(studio, only):
    def signalled(pattern, number):
        def strike():
            for pid in studio.broadcaster.find(pattern) or sys.exit(f"nothing matches {pattern}"):
                os.kill(pid, number)

        return strike

    def restart_receiver():
        studio.receiver.__exit__()
        time.sleep(3)
        studio.receiver.__enter__()

    def restart_house():
        studio.house.kill()
        studio.house.wait()
        time.sleep(3)  # as the service file has it
        studio.start_house()

    browser = r"^\S*chromium (?!.*--type=)"
    strikes = {
        "the browser killed": signalled(browser, signal.SIGKILL),
        "the encoder killed": signalled(r"^\S*ffmpeg ", signal.SIGKILL),
        "the receiver killed, and started 3 s later": restart_receiver,
        "the house killed, and started 3 s later": restart_house,
        "the page killed": signalled("--type=renderer", signal.SIGKILL),
        "the page frozen": signalled("--type=renderer", signal.SIGSTOP),
        "the browser frozen": signalled(browser, signal.SIGSTOP),
        "the browser's drawing frozen": signalled("--type=gpu-process", signal.SIGSTOP),
        "the encoder frozen": signalled(r"^\S*ffmpeg ", signal.SIGSTOP),
        "Xvfb killed": signalled(r"^\S*Xvfb ", signal.SIGKILL),
        "Xvfb frozen": signalled(r"^\S*Xvfb ", signal.SIGSTOP),
        "PulseAudio killed": signalled(r"^\S*pulseaudio ", signal.SIGKILL),
        "PulseAudio frozen": signalled(r"^\S*pulseaudio ", signal.SIGSTOP),
    }
    seen, late = {}, 0
    for name, strike in strikes.items():
        if not re.search(only, name):
            continue
        time.sleep(3)
        seen |= studio.broadcaster.processes()
        restarts, began_s = studio.health()["restarts"] + (strike is not restart_house), time.monotonic()
        strike()
        studio.wait_until_on_air(restarts)
        took_s, video = time.monotonic() - began_s, studio.receiver.videos[-1]
        size = video.stat().st_size
        rig.wait_for(lambda video=video, size=size: video.stat().st_size > size, lambda: "nothing arrives")
        late += took_s > BACK_WITHIN_S
        print(f"{took_s:5.1f} s  {name}", flush=True)
    seen |= studio.broadcaster.processes()
    studio.broadcaster.stop()
    time.sleep(2)
    left = [command for pid, command in seen.items() if rig.command_of(pid) == command]
    print(f"later than {BACK_WITHIN_S} s: {late}; left running, of {len(seen)} processes: {left or 'none'}")
    return bool(late or left)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["run", "kill"])
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--only", default="", help="a pattern for the kills to try, such as frozen")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the video and the log")
    options = parser.parse_args()
    if lacking := rig.lacking():
        return lacking
    with ExitStack() as closing:
        folder = options.keep or Path(closing.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=not options.keep)
        studio = Studio(folder.absolute(), options.size, closing)
        return run(studio, options.minutes) if options.what == "run" else kill(studio, options.only)


if __name__ == "__main__":
    sys.exit(main())
