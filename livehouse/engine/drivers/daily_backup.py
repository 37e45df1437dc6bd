"""Checks and backs up a running house each Tokyo day, and scrubs its backups, in a thread: no tip waits."""

import asyncio
import logging
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from livehouse.core.clock import HOUR_MS, MINUTE_MS, day_number, in_tokyo
from livehouse.core.errors import SaveError
from livehouse.engine import Engine
from livehouse.engine.sweeping import Sweep
from livehouse.plumbing.threads import in_thread
from livehouse.store.backups import back_up, has_daily_backup
from livehouse.store.checking import check_journal, check_save, suspect
from livehouse.store.files import DamagedSave
from livehouse.store.retention import Cutoff

log = logging.getLogger("livehouse")

_RETRY_MS = HOUR_MS // 4
_SWEEP_MS = 5 * MINUTE_MS
_STOP_S = 1.0


class DailyBackup:
    def __init__(self, path: Path | None, engine: Engine | None = None) -> None:
        self._error = self._sweep_error = ""
        self._path = path and path.resolve()
        self._sweep = Sweep(engine, self._path) if engine and self._path else None
        self._copying: Future[None] | None = None
        self._tried_ms = self._swept_ms = 0

    @property
    def error(self) -> str:
        """Why the last attempt failed."""
        return self._error or self._sweep_error

    def begin_if_due(self, now: int) -> None:
        retry = self._error and now - self._tried_ms >= _RETRY_MS
        if self._path and (retry or day_number(now) != day_number(self._tried_ms)) and not self._busy:
            self._tried_ms = now
            self._copying = in_thread(partial(self._run, self._path, now), "backup")
        elif self._sweep and abs(now - self._swept_ms) >= _SWEEP_MS and not self._busy:
            self._swept_ms = now
            self._copying = in_thread(partial(self._scrub, self._sweep, self._sweep.cutoffs()), "backup")

    async def finish(self) -> None:
        """A long one is abandoned: the next start makes it again."""
        if self._copying and self._busy:
            await asyncio.to_thread(wait, [self._copying], _STOP_S)

    @property
    def _busy(self) -> bool:
        return self._copying is not None and not self._copying.done()

    def _run(self, path: Path, now: int) -> None:
        try:
            if has_daily_backup(path, in_tokyo(now)):
                check_save(path)
            else:
                back_up(path, "daily", in_tokyo(now))
            check_journal(path)
            self._error = ""
        except SaveError as error:
            if isinstance(error, DamagedSave):
                suspect(path)
            log.error("%s", error)
            self._error = str(error)

    def _scrub(self, sweep: Sweep, cutoffs: tuple[Cutoff, ...]) -> None:
        try:
            sweep.run(cutoffs)
            self._sweep_error = ""
        except Exception as error:  # a bug too, or words would stay with nobody told
            log.error("%s", error, exc_info=not isinstance(error, SaveError))
            self._sweep_error = str(error) if isinstance(error, SaveError) else type(error).__name__
