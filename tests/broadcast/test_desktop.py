import asyncio
import os
import signal

import pytest

from livehouse.broadcast import desktop
from livehouse.broadcast.children import Failure, Launcher
from livehouse.broadcast.output import Size
from livehouse.broadcast.programs import find_programs
from tests.broadcast.test_on_air import programs  # noqa: F401


async def test_a_frozen_server_is_noticed_and_one_at_work_is_not(tmp_path_factory, monkeypatch):
    launcher = Launcher(find_programs(), tmp_path_factory.mktemp("d"))  # a socket's path must be short
    async with desktop.desktop(launcher, Size(360, 360)) as servers:
        for server in servers:
            await asyncio.wait_for(server._knock(), 30)
        for turns in range(40):  # at whatever point a watch is cancelled, it ends
            watching = asyncio.create_task(servers[0].watch())
            for _ in range(turns):
                await asyncio.sleep(0.0001)
            watching.cancel()
            assert (await asyncio.wait([watching], timeout=2))[0]
        monkeypatch.setattr(desktop, "FROZEN_S", 0.1)
        for server in servers:
            os.kill(server.child.process.pid, signal.SIGSTOP)
            with pytest.raises(Failure, match=f"{server.child.name} has been frozen"):
                await asyncio.wait_for(server.watch(), 30)
            os.kill(server.child.process.pid, signal.SIGCONT)
