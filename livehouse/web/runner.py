"""The life of `livehouse dev`, `staging` and `start`, from taking the port to a clean stop."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from starlette.applications import Starlette
from uvicorn.server import HANDLED_SIGNALS

from livehouse.core.clock import in_tokyo
from livehouse.core.events import Event
from livehouse.core.version import VERSION
from livehouse.plumbing.interpreter import tune_for_serving
from livehouse.rules.narration import narrate
from livehouse.runtime.live import LiveHouse
from livehouse.web.app import check_settings, create_app
from livehouse.web.launch import Launch
from livehouse.web.reloading import Reloader, Review
from livehouse.web.server import listen, serving, url_of
from livehouse.web.terminal import Terminal


def run(launch: Launch, review: Review) -> None:
    """The save is opened only once the settings are good and the port is ours."""
    settings = launch.settings
    check_settings(settings)
    with (
        listen(settings.livehouse_host, settings.livehouse_port) as listener,
        _terminal() as out,
        closing(launch.build()) as house,
    ):
        asyncio.run(_serve(create_app(house), listener, out, launch, review))


async def _serve(
    app: Starlette, listener: socket.socket, out: Terminal, launch: Launch, review: Review
) -> None:
    house: LiveHouse = app.state.house
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def ask_to_stop(*_: object) -> None:
        if not stop.is_set():
            loop.call_soon_threadsafe(stop.set)

    def tell(events: Sequence[Event]) -> None:
        for event in events:
            if line := narrate(house.show, event):
                out.print(line)

    for number in HANDLED_SIGNALS:
        signal.signal(number, ask_to_stop)
    out.print(_welcome(app, url_of(listener)))
    house.driver.listeners.append(tell)
    async with serving(app, listener):
        launch.begin(app)
        tune_for_serving()
        if house.settings.livehouse_env == "development":
            await Reloader(house, app.state.screens.reload, review).run(until=stop)
        await stop.wait()
    out.print("Stopped.")


def _welcome(app: Starlette, url: str) -> str:
    house: LiveHouse = app.state.house
    on_terminal = bool(sys.stdout and sys.stdout.isatty())
    rows = {
        "screen": f"{url}/",
        "mock": f"{url}/mock" if house.settings.mock_web_ui else "",
        "control": app.state.token.directions(f"{url}/control", on_terminal=on_terminal),
        "show": house.show.folders[-1] if len(house.show.folders) > 1 else "the shipped one",
        "app": house.settings.livehouse_app,
        "clock": f"{in_tokyo(house.state.house_ms):%a %Y-%m-%d %H:%M} in Tokyo, ×{house.settings.time_scale}",
        "LLM": house.llm.name,
        "mocks": ", ".join(house.mocks) or "none",
        "save": str(house.store.path or "in memory, and gone when this stops"),
    }
    lines = [f"  {label:<8} {text}" for label, text in rows.items() if text]
    return "\n".join([f"livehouse {VERSION}, {house.settings.livehouse_env}. Ctrl-C stops it.", *lines, ""])


@contextmanager
def _terminal() -> Iterator[Terminal]:
    out, errors, root = Terminal(sys.stdout), Terminal(sys.stderr), logging.getLogger()
    errors.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    # A request that the stop cut short is no fault, and uvicorn has already counted it in one line.
    errors.addFilter(lambda record: not record.exc_info or record.exc_info[0] is not asyncio.CancelledError)
    root.addHandler(errors)
    logging.getLogger("livehouse").setLevel(logging.INFO)
    try:
        yield out
    finally:
        root.removeHandler(errors)
        out.finish()
        errors.finish()
