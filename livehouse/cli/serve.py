"""`livehouse dev`, `staging` and `start`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from livehouse.cli.options import AppName, ShowFolder

if TYPE_CHECKING:
    from livehouse.core.show import Show
    from livehouse.runtime.settings import Settings

app = typer.Typer()

Port = Annotated[
    int | None, typer.Option(help="The port to listen on; 0 takes any free one. [default: 3000]")
]
Host = Annotated[str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")]
Db = Annotated[Path | None, typer.Option(help="The save to make or go on with.")]
Seed = Annotated[int | None, typer.Option(help="The seed of a new house. [default: a random one]")]
Copy = Annotated[
    bool,
    typer.Option("--copy", help="Leave --db as it is, and work on a fresh copy: data/MODE-copy.db."),
]
Crowd = Annotated[
    Literal["none", "normal", "busy"],
    typer.Option(help="Generated viewers. busy: 3 comments every 30 s and a tip about every 2 minutes."),
]


@app.command()
def dev(
    port: Port = None,
    db: Db = None,
    copy: Copy = False,
    host: Host = None,
    show: ShowFolder = None,
    app_name: AppName = None,
    seed: Seed = None,
    audience: Crowd = "none",
    snapshot: Annotated[
        str, typer.Option(metavar="NAME", help="Start from a snapshot, in memory.", show_default=False)
    ] = "",
    script: Annotated[
        str,
        typer.Option(
            metavar="FILE", help="Play a *.mock.json, or a shipped one by name.", show_default=False
        ),
    ] = "",
    start: Annotated[
        str,
        typer.Option(
            metavar="WHEN",
            help='When a new house starts: "2027-01-10 21:00", "sunday" or "21:00". [default: Monday noon]',
            show_default=False,
        ),
    ] = "",
) -> None:
    """Run the house on mocks, 60 times as fast: free, offline and in memory. An edited show is reloaded."""
    settings = _settings("development", port=port, db=db, host=host, show=show, app=app_name, seed=seed)
    _serve(settings, audience, copy, snapshot, script, start)


@app.command()
def staging(
    port: Port = None,
    db: Db = None,
    copy: Copy = False,
    host: Host = None,
    show: ShowFolder = None,
    app_name: AppName = None,
    seed: Seed = None,
    audience: Crowd = "none",
) -> None:
    """Rehearse with the real LLM and mock viewers."""
    _serve(
        _settings("staging", port=port, db=db, host=host, show=show, app=app_name, seed=seed), audience, copy
    )


@app.command()
def start(
    port: Port = None,
    db: Db = None,
    host: Host = None,
    show: ShowFolder = None,
    app_name: AppName = None,
    seed: Seed = None,
) -> None:
    """Go live: the real LLM, real viewers and real money."""
    _serve(_settings("production", port=port, db=db, host=host, show=show, app=app_name, seed=seed))


def _settings(mode: str, **options: object) -> "Settings":
    from livehouse.runtime.settings import load_settings

    return load_settings(mode, None, **{f"livehouse_{name}": value for name, value in options.items()})


def _serve(
    settings: "Settings",
    audience: str = "none",
    copy: bool = False,
    snapshot: str = "",
    script: str = "",
    start: str = "",
) -> None:
    from livehouse.web.launch import Launch
    from livehouse.web.runner import run

    run(Launch(settings, audience, copy, snapshot, script, start), _review)


def _review(show: "Show") -> list[str]:
    from livehouse.starter.review import warnings_on_reload

    return warnings_on_reload(show)
