"""Takes out of every backup what has expired or been erased since it was made. No amount is touched."""

import logging
import sqlite3
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from livehouse.core.clock import DAY_MS, WallMs
from livehouse.core.errors import SaveError
from livehouse.engine import expiry
from livehouse.engine.engine import Engine
from livehouse.store import Store, first_format, scrubbing
from livehouse.store.files import DamagedSave, backups_of, failing_as, journal_of
from livehouse.store.journal import Place
from livehouse.store.migrations import migrate, version_of
from livehouse.store.retention import Cutoff

log = logging.getLogger("livehouse")


class Sweep:
    """`run` may be called in another thread than the engine's: it never reads the save."""

    def __init__(self, engine: Engine, save: Path) -> None:
        self._engine, self._folder = engine, backups_of(save)
        self._journal, self._swept = journal_of(save), Place()
        self._swept_days: list[int] = []

    def cutoffs(self) -> tuple[Cutoff, ...]:
        """A day early, since the next sweep is a day away. There are none while the clock is in doubt."""
        engine = self._engine
        return () if engine.world.leap else expiry.cutoffs(engine.world, engine.show, engine.options, 1)

    def run(self, cutoffs: Sequence[Cutoff]) -> None:
        """One backup's failure does not spare the others, and is raised at the end."""
        failures, now = [], max((one.before_ms + one.days * DAY_MS for one in cutoffs), default=0)
        with failing_as(f"could not scrub the backups in {self._folder}"):
            orders, days = scrubbing.Orders(self._journal, self._swept), [one.before_day for one in cutoffs]
            for backup in sorted(self._folder.glob("*.db")) if orders or days != self._swept_days else ():
                try:
                    scrubbing.scrub(backup, cutoffs, orders, partial(self._erase, tuple(cutoffs)))
                except DamagedSave:
                    if scrubbing.discard_if_old(backup, now):
                        log.warning("%s was damaged and could not be scrubbed, so it was deleted.", backup)
                except SaveError as error:  # it is not this version's to change
                    log.warning("%s", error)
                except (sqlite3.Error, OSError) as error:
                    failures.append(f"{backup.name}: {error}")
            for unfinished in self._folder.glob("*.db.partial"):
                scrubbing.discard_if_old(unfinished, now)
            if failures:
                raise OSError("; ".join(failures))
        self._swept, self._swept_days = orders.last, days

    def _erase(
        self, cutoffs: tuple[Cutoff, ...], db: sqlite3.Connection, orders: list[scrubbing.Order]
    ) -> None:
        """The house's own mechanics do it, at the backup's own time, so that nothing else moves."""
        if version_of(db) == 1:
            return first_format.erase(db, cutoffs, orders)
        migrate(db)
        live = self._engine
        try:
            with Store(db=db) as store:
                copy = Engine(store, live.show, live.mechanics, live.options, WallMs(0))
                copy.step(copy.world.wall_ms, [*orders, expiry.Expire(cutoffs)], inputs_only=True)
        except SaveError as error:
            raise OSError(str(error)) from error
