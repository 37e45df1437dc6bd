"""Under `livehouse dev`, puts an edited show on without stopping the house."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from livehouse.core.errors import LivehouseError
from livehouse.core.show import Show
from livehouse.runtime.live import LiveHouse
from livehouse.show.folders import walk
from livehouse.show.loader import OWN

log = logging.getLogger("livehouse")

POLL_S = 0.4

Review = Callable[[Show], list[str]]


class Reloader:
    """`on_reload` runs once the house has the new show. `review` gives the warnings about a show."""

    def __init__(self, house: LiveHouse, on_reload: Callable[[], None], review: Review) -> None:
        self._house, self._on_reload, self._review = house, on_reload, review
        folders = house.show.folders
        self._folder = Path(folders[-1] if len(folders) > 1 else OWN)  # ./show may be made later
        self._tried = self._seen = self._look()

    async def run(self, until: asyncio.Event) -> None:
        while not until.is_set():
            try:
                await asyncio.wait_for(until.wait(), POLL_S)
            except TimeoutError:
                await self.poll()

    async def poll(self) -> None:
        """It waits for two looks that agree, since an editor saves in several writes."""
        before, self._seen = self._seen, await asyncio.to_thread(self._look)
        if before != self._seen or self._seen == self._tried:
            return
        self._tried = self._seen
        try:
            self._house.change_show(await asyncio.to_thread(self._load))
        except LivehouseError as error:
            return log.error("the edit is not on, and the show goes on as it was: %s", error)
        log.info("reloaded %s", self._folder)
        self._on_reload()

    def _load(self) -> Show:
        show = self._house.app.with_show(self._folder).load_show()
        for warning in self._review(show):
            log.warning("%s", warning)
        return show

    def _look(self) -> object:
        try:
            return {
                path: (status.st_mtime_ns, status.st_size)
                for path in walk(self._folder)
                for status in [path.stat()]
            }
        except (OSError, LivehouseError) as error:  # loading will say what is wrong
            return str(error)
