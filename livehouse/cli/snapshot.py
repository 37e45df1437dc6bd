"""`livehouse snapshot`."""

from pathlib import Path
from typing import Annotated

import typer

from livehouse.cli.options import AppName, Json, ShowFolder, print_json

app = typer.Typer()
snapshot = typer.Typer(no_args_is_help=True, help="Named saves for a test or a demo to start from.")
app.add_typer(snapshot, name="snapshot")

Folder = Annotated[Path, typer.Option(help="Your own snapshots.")]
_OWN = Path("snapshots")


@snapshot.command("list")
def list_(folder: Folder = _OWN, json: Json = False) -> None:
    """List your snapshots and the shipped ones."""
    from msgspec.structs import asdict

    from livehouse.snapshots import list_snapshots

    found = list_snapshots([folder])
    if json:
        return print_json([asdict(one.manifest()) | {"path": str(one.db_path)} for one in found])
    first = {one.name: one for one in reversed(found)}  # the one that answers to each name
    older = [one.full_name for one in found if one.version != first[one.name].version]
    width = max(map(len, first), default=0)
    for one in found:
        if first[one.name] is one:
            print(
                f"{one.name:{width}}  {'shipped' if one.shipped else 'yours  '}  {one.manifest().description}"
            )
    if older:
        versions = ", ".join(dict.fromkeys(name.partition("/")[0] for name in older))
        print(f"\n{len(set(older))} of these are also kept as {versions} saved them.")
        print(f"To test with such an old save, put its version first: {older[0]}")


@snapshot.command()
def show(name: str, folder: Folder = _OWN, json: Json = False) -> None:
    """Load a snapshot, check it, and print its manifest."""
    from livehouse.core.clock import in_tokyo
    from livehouse.snapshots import find_snapshot, load_snapshot

    found = find_snapshot(name, [folder])
    manifest = found.manifest()
    with load_snapshot(name, folders=[folder]) as store:
        world = store.world()
    if json or world is None:
        return print_json(manifest)
    print(f"{manifest.name}: {manifest.description}\n")
    for label, value in {
        "file": found.db_path,
        "made": f"{manifest.made_by}, by livehouse {manifest.app_version}",
        "house time": f"{in_tokyo(world.cycle_house_ms):%a %Y-%m-%d %H:%M}",
        **manifest.invariants,
    }.items():
        if isinstance(value, dict):
            value = ", ".join(f"{item_id} {number}" for item_id, number in value.items()) or "none"
        print(f"  {label:12}  {value}")


@snapshot.command("capture")
def capture_(
    name: str,
    db: Annotated[Path, typer.Option(envvar="LIVEHOUSE_DB", help="The save. Its house may be running.")],
    description: Annotated[str, typer.Option(help="What it is for.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite one of the same name.")] = False,
    folder: Folder = _OWN,
    show: ShowFolder = None,
    app_name: AppName = None,
) -> None:
    """Make a snapshot of a save. Viewers get pseudonyms, and their words and ids are removed.

    Amounts, times, items and stats stay. A save whose state was forced is refused, and so is a practice
    copy.
    """
    from livehouse.runtime.app import choose_app
    from livehouse.snapshots import capture

    made = capture(db, name, description, folder=folder, app=choose_app(app_name, show), replace=replace)
    print(f"written  {made.db_path}\nBefore you commit it, you can read all of it in {made.dump_path}")


@snapshot.command()
def regenerate(
    names: Annotated[list[str] | None, typer.Argument(help="Only these recipes.")] = None,
    folder: Folder = _OWN,
    show: ShowFolder = None,
    app_name: AppName = None,
) -> None:
    """Play the recipes in the folder's recipes.py, and write this version's set."""
    from livehouse.runtime.app import choose_app
    from livehouse.snapshots import recipes

    for made, changed in recipes.regenerate(names or (), folder, app=choose_app(app_name, show)):
        print(f"{'written  ' if changed else 'unchanged'}  {made.db_path}")
