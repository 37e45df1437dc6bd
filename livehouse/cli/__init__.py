"""The `livehouse` command. A command imports what it needs when it runs, so that `--help` is quick."""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from livehouse.core.errors import LivehouseError
from livehouse.core.version import VERSION
from livehouse.plumbing.interpreter import tune_for_a_command

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
for _module in pkgutil.iter_modules(__path__):
    if _commands := getattr(import_module(f"{__name__}.{_module.name}"), "app", None):
        app.add_typer(_commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"livehouse {VERSION}")
        raise typer.Exit


@app.callback()
def _livehouse(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """John, Sara and their dog Eve, living on a live stream."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # on Windows a pipe would get a code page with no Japanese
    tune_for_a_command()
    try:
        app(prog_name="livehouse")
    except LivehouseError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
