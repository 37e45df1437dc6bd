"""`livehouse doctor`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from livehouse.cli.options import AppName, ShowFolder

app = typer.Typer()


@app.command()
def doctor(
    mode: Annotated[
        Literal["development", "staging", "production"] | None,
        typer.Option(help="[default: LIVEHOUSE_ENV, or production]"),
    ] = None,
    db: Annotated[Path | None, typer.Option(help="The save to check.")] = None,
    show: ShowFolder = None,
    app_name: AppName = None,
    send_alert: Annotated[
        bool, typer.Option("--send-alert", help="Also post a test message to the webhook.")
    ] = False,
) -> None:
    """Check the settings, save, keys, model and platforms, and say what to fix."""
    import asyncio

    from livehouse.runtime.settings import load_settings
    from livehouse.starter import doctor

    settings = load_settings(mode, livehouse_db=db, livehouse_show=show, livehouse_app=app_name)
    found = asyncio.run(doctor.examine(settings))
    if send_alert:
        found["alerts"] = asyncio.run(doctor.send_alert(settings))
    problems = 0
    for subject, findings in found.items():
        for finding in findings:
            problems += not finding.ok
            print(doctor.describe(subject, finding))
    print(f"\nProblems to fix: {problems}" if problems else "\nNo problem was found.")
    if settings.production and not settings.anthropic_api_key and not all(one.ok for one in found["llm"]):
        print("`livehouse setup` asks for each key, tries it, and writes .env.production.")
    raise typer.Exit(1 if problems else 0)
