"""Runs programs so that none outlives this process, however it ends."""

import asyncio
import os
import signal
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from livehouse.broadcast.programs import Programs

LOOK_EVERY_S = 0.25
_GOODBYE_S = 2.0
_LINES_KEPT = 8


class Failure(Exception):
    """A program has died, frozen or been refused. The message is for the operator."""


class Child:
    def __init__(self, name: str, process: asyncio.subprocess.Process) -> None:
        assert process.stdout and process.stderr
        self.name, self.process, self.stdout, self._stderr = name, process, process.stdout, process.stderr
        self.complaints: deque[str] = deque(maxlen=_LINES_KEPT)
        self._listening = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        while not self._stderr.at_eof():
            with suppress(ValueError):  # a line too long to hold, which is dropped
                if line := (await self._stderr.readline()).decode(errors="replace").strip():
                    self.complaints.append(line)

    @property
    def alive(self) -> bool:
        return self.process.returncode is None

    async def ended(self) -> None:
        # `Process.wait` also waits for the pipes, which a grandchild may hold open.
        while self.alive:
            await asyncio.sleep(LOOK_EVERY_S)

    async def failure(self) -> Failure:
        """Why it has ended. Call it once it has closed its output."""
        await asyncio.wait([self._listening], timeout=LOOK_EVERY_S)
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_S):
                await self.ended()
        code = self.process.returncode or 0
        if code < 0:
            return Failure(f"{self.name} was killed by signal {-code}")
        return Failure(f"{self.name} stopped: {self.complaints[-1] if self.complaints else f'status {code}'}")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    async def stop(self) -> None:
        try:
            with suppress(ProcessLookupError, TimeoutError):
                if self.alive:
                    os.kill(self.process.pid, signal.SIGTERM)
                    async with asyncio.timeout(_GOODBYE_S):
                        await self.ended()
        finally:
            self.kill()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_S):
                await self.process.wait()
        self._listening.cancel()


class Launcher:
    """Children get a home of their own in `folder`, and none of this process's keys."""

    def __init__(self, programs: Programs, folder: Path) -> None:
        self.programs, self.folder = programs, folder
        self.environ = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
        self.environ |= dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(folder))

    @asynccontextmanager
    async def run(
        self, name: str, *command: str, stdin: int = asyncio.subprocess.DEVNULL
    ) -> AsyncIterator[Child]:
        try:
            process = await asyncio.create_subprocess_exec(
                *(self.programs.setpriv, "--pdeathsig", "KILL", *command),
                stdin=stdin,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=self.environ,
                cwd=self.folder,
                start_new_session=True,
            )
        except OSError as error:
            raise Failure(f"{name} could not be started: {error.strerror}") from None
        child = Child(name, process)
        try:
            yield child
        finally:
            await child.stop()
