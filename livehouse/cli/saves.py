"""`livehouse backup` and `livehouse restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from livehouse.cli.options import AppName, ShowFolder
from livehouse.core.errors import BadInput

if TYPE_CHECKING:
    from livehouse.runtime.app import App

app = typer.Typer()

Save = Annotated[Path | None, typer.Option(help="The save. [default: the one that `livehouse start` uses]")]


@app.command()
def backup(
    db: Save = None,
    practice: Annotated[
        Path | None, typer.Option(help="Instead, make a copy here that dev and staging may write to.")
    ] = None,
) -> None:
    """Back up the save. The house may be running."""
    from livehouse.store.backups import back_up, copy_for_practice

    path = save_path(db)
    if practice:
        copy_for_practice(path, practice)
        print(f"Copied {path} to {practice}. Try it with: livehouse dev --db {practice}")
    else:
        print(f"Backed up {path} to {back_up(path)}")


@app.command()
def restore(
    backup: Annotated[
        Path | None, typer.Argument(help="The backup to go back to. [default: the newest sound one]")
    ] = None,
    db: Save = None,
    show: ShowFolder = None,
    app_name: AppName = None,
) -> None:
    """Go back to a backup, keeping every tip since, and the file that it replaces. Stop the house first."""
    from livehouse.runtime.parts import app_of
    from livehouse.runtime.settings import load_settings
    from livehouse.store.restore import swap_in

    path, house_app = save_path(db), app_of(load_settings(livehouse_app=app_name, livehouse_show=show))
    house_app.load_show()  # a mistake in it must come to light before the save is swapped
    swap = swap_in(path, backup)
    for reason in swap.passed_over:
        print(f"Passed over: {reason}")
    print(
        f"Restored {path} from {swap.backup or 'its journal alone, as a new house: it has no sound backup'}."
    )
    if swap.kept:
        print(f"The file that it replaced is now {swap.kept}")
        print("If that is damaged, the house deletes it in 7 days. Move it elsewhere to keep it.")
    if not swap.had_journal:
        print("Warning: there was no journal, so any tips since that backup are missing.")
    _bring_tips_back(path, swap.production, house_app)


def save_path(db: Path | None) -> Path:
    from livehouse.runtime.settings import load_settings

    path = db or load_settings().db_path
    if path is None:
        raise BadInput("this mode keeps its house in memory. Name a save with --db.")
    return path


def _bring_tips_back(path: Path, production: bool, house_app: "App") -> None:
    from livehouse.engine import Engine, Options
    from livehouse.engine.drivers.live import system_clock
    from livehouse.store import Store
    from livehouse.store.books import count_tips

    with Store(path, production=production) as store:
        tips_before, world = count_tips(store.db), store.world()
        engine = Engine(
            store,
            house_app.load_show(),
            house_app.mechanics,
            Options(follow_clock=production),
            system_clock(),
        )
        tips = count_tips(store.db) - tips_before
        lc = engine.world.tipped_lc - (world.tipped_lc if world else 0)
        print(
            f"From the journal came {tips:,} tip{'s' * (tips != 1)} and {lc:,} LC."
            f" The balance is {engine.world.balance:,} LC."
        )
        if store.journal and store.journal.damaged_lines:
            print(f"Warning: {store.journal.damaged_lines} damaged lines of the journal may have held more.")
