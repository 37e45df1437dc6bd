"""A display and a sound card that exist for one broadcast alone."""

import asyncio
import secrets
import struct
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, NoReturn

from livehouse.broadcast.children import Child, Failure, Launcher
from livehouse.broadcast.output import Size

SINK = "broadcast"
SAMPLE_RATE = 48_000
FROZEN_S = 5
_KNOCK_EVERY_S = 0.5
_START_S = 30
_MARGIN = 16
_ANY_HOST = 0xFFFF


class Server(NamedTuple):
    child: Child
    socket: str

    async def watch(self) -> NoReturn:
        """ffmpeg would notice a frozen one too, but only once its buffers had run dry."""
        while self.child.alive:
            try:
                async with asyncio.timeout(FROZEN_S):  # Python 3.11's `wait_for` can swallow a cancellation
                    await self._knock()
            except TimeoutError:
                raise Failure(f"{self.child.name} has been frozen for {FROZEN_S} s") from None
            await asyncio.sleep(_KNOCK_EVERY_S)
        raise await self.child.failure()

    async def _knock(self) -> None:
        """A server that is at work hangs up on a caller who has nothing to say."""
        with suppress(OSError):
            reader, writer = await asyncio.open_unix_connection(self.socket)
            try:
                writer.write_eof()
                await reader.read()
            finally:
                writer.close()


@asynccontextmanager
async def desktop(launcher: Launcher, size: Size) -> AsyncIterator[tuple[Server, Server]]:
    """Whatever `launcher` runs inside draws on this display, and plays into this sink."""
    authority, socket = launcher.folder / "xauthority", launcher.folder / "pulse.socket"
    authority.write_bytes(_authority())
    socket.unlink(missing_ok=True)
    launcher.environ |= {"XAUTHORITY": str(authority), "PULSE_SERVER": f"unix:{socket}"}
    launcher.environ.pop("DISPLAY", None)
    # Chromium takes a pixel off a window that is as large as the screen, which would leave a black edge.
    screen = f"{size.width + _MARGIN}x{size.height + _MARGIN}x24"
    xvfb = (
        *(launcher.programs.xvfb, "-displayfd", "1", "-auth", str(authority), "-screen", "0", screen),
        *("-nolisten", "tcp", "-nocursor", "-noreset", "-s", "0"),
    )
    pulseaudio = (
        *(launcher.programs.pulseaudio, "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
        *("--realtime=no", "--high-priority=no", "--disable-shm", "--log-level=error"),
        # Without `norewinds` an idle sink works two seconds ahead, and the first sound comes late.
        f"--load=module-null-sink sink_name={SINK} rate={SAMPLE_RATE} channels=2 norewinds=1",
        f"--load=module-native-protocol-unix socket='{socket}' auth-anonymous=1",
    )
    async with launcher.run("Xvfb", *xvfb) as display, launcher.run("PulseAudio", *pulseaudio) as sound:
        try:
            async with asyncio.timeout(_START_S):
                if not (number := (await display.stdout.readline()).decode().strip()):
                    raise await display.failure()
                while not socket.exists():
                    if not sound.alive:
                        raise await sound.failure()
                    await asyncio.sleep(0.05)
        except TimeoutError:
            raise Failure(f"Xvfb and PulseAudio did not start in {_START_S} s") from None
        launcher.environ["DISPLAY"] = f":{number}"
        try:
            yield Server(display, f"\0/tmp/.X11-unix/X{number}"), Server(sound, str(socket))
        finally:
            sound.kill()  # it has nothing to tidy, and a frozen one would be waited for


def _authority() -> bytes:
    """An Xauthority entry. Without one, any user of the machine could draw on the stream."""
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return struct.pack(">H", _ANY_HOST) + b"".join(struct.pack(">H", len(each)) + each for each in fields)
