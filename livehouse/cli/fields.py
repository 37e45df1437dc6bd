"""`livehouse fields`."""

from typing import Annotated

import typer

from livehouse.cli.options import AppName

app = typer.Typer()


@app.command()
def fields(
    table: Annotated[str, typer.Argument(help="Such as items, rules or votes. [default: list them]")] = "",
    app_name: AppName = None,
) -> None:
    """List the fields of a show's table, with their defaults and meanings."""
    from livehouse.core.errors import BadInput
    from livehouse.core.numbers import Rules
    from livehouse.core.show import Action, Bond, Character, GateLists, Happening, Item, Rates
    from livehouse.engine import Mechanic
    from livehouse.runtime.app import choose_app
    from livehouse.show.loader import SHIPPED
    from livehouse.show.reference import describe

    tables: dict[str, type] = {
        "characters.<id>": Character,
        "bonds.<id>": Bond,
        "items.<id>": Item,
        "actions.<id>": Action,
        "happenings.<id>": Happening,
        "rules": Rules,
        "gate": GateLists,
        "rates": Rates,
    }
    with_data = (one for one in choose_app(app_name).mechanics if one.Data is not Mechanic.Data)
    tables |= {f"mechanics.{one.name}": one.Data for one in with_data}
    names = [name.removesuffix(".<id>") for name in tables]
    others = f"Tables of plain lists, such as lines, scenes and topics, are shown by example in {SHIPPED}"
    if not table:
        return print("Name one of these tables:", *names, f"\n{others}", sep="\n")
    found = [one for one, name in zip(tables, names, strict=True) if table in (name, name.split(".")[-1])]
    if not found:
        raise BadInput(f"there is no table {table!r}. There are: {', '.join(names)}.\n{others}")
    print(*(section for name in found for section in describe(name, tables[name])), sep="\n\n")
