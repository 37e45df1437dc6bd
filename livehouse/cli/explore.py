"""`livehouse explore`."""

from pathlib import Path
from typing import Annotated

import typer

from livehouse.cli.options import AppName, Json, ShowFolder, print_json
from livehouse.core.errors import BadInput, require_extra

app = typer.Typer()


@app.command()
def explore(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INVARIANTS",
            help="Python or feature files. [default: invariants.py, and features/ for @invariant scenarios]",
            show_default=False,
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(help="How many seeds to play with each audience.")] = 4,
    days: Annotated[
        int, typer.Option(help="How long each lasts with nobody there; audiences get a part of that.")
    ] = 7,
    stories: Annotated[
        int, typer.Option(help="How many short stories to try against the invariants.")
    ] = 1000,
    seed: Annotated[int, typer.Option(help="The first seed.", min=0, max=10**9)] = 0,
    workers: Annotated[int, typer.Option(help="How many processes; 0 is one for each core.")] = 0,
    out: Annotated[Path, typer.Option(help="Where a broken invariant's feature goes.")] = Path(
        "features/found"
    ),
    show: ShowFolder = None,
    app_name: AppName = None,
    as_json: Json = False,
) -> None:
    """Play many seeds and audiences on mocks: what is never reached, what looks wrong, and what breaks."""
    require_extra("test", "hypothesis")
    require_extra("test", "pytest_bdd")
    from livehouse.runtime.app import choose_app
    from pytest_livehouse.explore import invariants
    from pytest_livehouse.explore.exploring import Effort, explore_app

    house_app, root = choose_app(app_name, show), Path.cwd().resolve()
    usual = [*Path().glob("invariants.py"), *sorted(Path("features").rglob("*.feature"))]
    own = {path: list(invariants.in_file(path, root)) for path in files or usual}
    if empty := [path for path, found in own.items() if not found and (files or path.suffix == ".py")]:
        raise BadInput(f"{empty[0]} has no function that takes `house`, and no scenario tagged @invariant")
    effort = Effort(seeds, days, stories, seed, workers)
    typer.echo("Exploring. By default this takes 10 to 20 seconds on two cores.", err=True)
    report = explore_app(house_app, [one for found in own.values() for one in found], root, effort)
    written = list(report.write_features(out))
    if as_json:
        print_json(vars(report) | {"breaches": [one.feature for one in report.breaches]})
    else:
        print(
            report, *(f"Written to {path}, which fails until this is mended." for path in written), sep="\n"
        )
    if not report.ok:
        raise typer.Exit(1)
