"""`livehouse init` and `livehouse check`."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from livehouse.cli.options import AppName
from livehouse.core.errors import BadInput, LivehouseError

if TYPE_CHECKING:
    from livehouse.core.show import Show
    from livehouse.runtime.app import App

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path(),
    example: Annotated[
        Literal["mechanics", "own-cast", "own-feed", "local-model"] | None,
        typer.Option(help="Start from a small project that extends the library."),
    ] = None,
) -> None:
    """Start a project of your own: a show folder, an example feature and settings. Nothing is overwritten."""
    from livehouse.starter import project

    for name, new, lacks in project.init(folder, example):
        print(f"{'written' if new else 'kept   '}  {folder / name}")
        if lacks:
            print("         It lacks these lines. Please add them:", *lacks, sep="\n           ")
    if example:
        return print(f"\nNext, read {folder / 'README.md'}, and run pytest there.")
    print(
        f"\nNext{'' if folder == Path() else f', in {folder}'}:\n"
        f"  edit {project.SHOW}/show.toml\n"
        "  livehouse check    find mistakes in it\n"
        "  pytest             test it (this needs the test extra)\n"
        "  livehouse dev      watch it"
    )


@app.command()
def check(
    folder: Annotated[Path, typer.Argument(help="A project, a show folder, or one script.")] = Path(),
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    app_name: AppName = None,
) -> None:
    """Validate a show, its art, scripts, snapshots and features, naming where each mistake is.

    It needs no key and no network. An error exits with 2. A warning is a line or name that the gate would
    block, a pool that is never used, or a name that a wish would miss; under --strict it exits with 1.
    """
    from livehouse.runtime.app import choose_app
    from livehouse.scripts import SUFFIX
    from livehouse.show.folders import read_folder, walk
    from livehouse.snapshots.locations import OWN
    from livehouse.starter.project import SHOW

    if folder.is_file() and folder.suffix.lower() == ".json":
        show, project, scripts = choose_app(app_name).load_show(), Path(), [folder]
        warned, project_is_sound = False, True
    else:
        is_project = (folder / SHOW).is_dir()
        own, project = (folder / SHOW, folder) if is_project else (folder, Path())
        house_app = choose_app(app_name)
        if not app_name or (own != Path() and (folder != Path() or not house_app.show)):
            house_app = house_app.with_show(own)
            if not read_folder(own) and not (own / "art").is_dir():
                raise BadInput(f"{own.absolute()} has no show files to check. `livehouse init` makes some.")
        show = house_app.load_show()
        warned = _review(house_app, own)
        project_is_sound = _check_snapshots(house_app, project / OWN)
        project_is_sound &= _check_features(project, app_name or "", own if house_app.show is own else "")
        places = [place for place in (own, folder / "scripts") if place.is_dir() and place != Path()]
        files = {*folder.iterdir(), *(path for place in places for path in walk(place))}
        scripts = sorted(path for path in files if SUFFIX in path.name.lower())
    sound = [_check_script(path, show, project / OWN) for path in scripts]
    if not all([*sound, project_is_sound]):
        raise typer.Exit(2)
    if warned and strict:
        raise typer.Exit(1)


def _review(house_app: "App", folder: Path) -> bool:
    """Says whether there were warnings."""
    from livehouse.household import HOUSEHOLD
    from livehouse.llm.prices import estimate_tokens
    from livehouse.starter.review import first_few, rehearse, review_art, warnings_about

    show = house_app.load_show()
    warnings = [*house_app.unread_tables(), *warnings_about(show), *review_art(show)]
    if {one.name for one in HOUSEHOLD}.isdisjoint(one.name for one in house_app.mechanics):
        warnings.append(
            "the app has none of the household's mechanics, so nobody decides, answers or thanks. "
            "To add to them, write mechanics=[*HOUSEHOLD, ...]"
        )
    requests = rehearse(house_app)
    for warning in first_few(warnings):
        print(f"warning: {warning}")
    names = ", ".join(character.name.en for character in show.characters.values())
    tokens = max((estimate_tokens(one.system + one.prompt) for one in requests), default=0)
    print(
        f"ok  {folder}: {names}; {len(show.items)} items, {len(show.actions)} actions, "
        f"{len(show.happenings)} happenings\n"
        f"ok  {len({one.kind for one in requests})} kinds of prompt rendered on mocks; "
        f"the longest is about {tokens:,} tokens"
    )
    return bool(warnings)


def _check_snapshots(house_app: "App", folder: Path) -> bool:
    from livehouse.starter.review import snapshot_faults

    faults = snapshot_faults(house_app, folder)
    for name, fault in faults.items():
        if fault:
            typer.echo(f"error: the snapshot {name}: {fault}", err=True)
    if sound := sum(not fault for fault in faults.values()):
        print(f"ok  {folder}: {sound} snapshot{'s' * (sound > 1)} opened and played")
    return sound == len(faults)


def _check_features(project: Path, app_name: str, show: "str | PathLike[str]") -> bool:
    from livehouse.scenarios.vocabulary import check_features

    if not any(project.glob("*/*.feature")) and not any(project.glob("*/*/*.feature")):
        return True
    try:
        understood, told = check_features(project, app_name, show)
    except LivehouseError as error:
        print(f"not checked: the features. {error}")
        return True
    if told:
        typer.echo(told, err=not understood)
    return understood


def _check_script(path: Path, show: "Show", snapshots: Path) -> bool:
    from livehouse.scripts import load_script

    try:
        script = load_script(path, show, [snapshots])
    except LivehouseError as error:
        typer.echo(f"error: {error}", err=True)
        return False
    print(f"ok  {path}: {script.seconds:g} s; events: {len(script.events)}, triggers: {len(script.triggers)}")
    return True
