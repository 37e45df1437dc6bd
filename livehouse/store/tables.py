"""A save as plain rows. Tables and columns are asked of SQLite, so none can be forgotten."""

import sqlite3
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from livehouse.core.rebase import WALL_SUFFIX, shifted

Row = dict[str, Any]
Tables = dict[str, list[Row]]

JSON_SUFFIX = "_json"


def columns_of(db: sqlite3.Connection) -> dict[str, list[str]]:
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    return {
        table: [column[1] for column in db.execute(f"PRAGMA table_info({_quoted(table)})")]
        for (table,) in tables.fetchall()
    }


def read_tables(db: sqlite3.Connection, skip: Collection[str] = ()) -> Tables:
    return {
        table: [
            {
                name: msgspec.json.decode(cell) if name.endswith(JSON_SUFFIX) and cell else cell
                for name, cell in zip(columns, row, strict=True)
            }
            for row in db.execute(f"SELECT * FROM {_quoted(table)}")
        ]
        for table, columns in columns_of(db).items()
        if table not in skip
    }


def write_tables(db: sqlite3.Connection, tables: Tables) -> None:
    with db:
        db.execute("BEGIN")
        for table, rows in tables.items():
            for row in rows:
                names, marks = ", ".join(map(_quoted, row)), ", ".join("?" * len(row))
                cells = [
                    msgspec.json.encode(cell) if name.endswith(JSON_SUFFIX) and cell is not None else cell
                    for name, cell in row.items()
                ]
                db.execute(f"INSERT INTO {_quoted(table)} ({names}) VALUES ({marks})", cells)


def upsert(table: str, fields: Sequence[str]) -> str:
    key, *rest = fields
    return (
        f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))}) "
        f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in rest)}"
    )


def rebase(db: sqlite3.Connection, by_ms: int) -> None:
    """Moves every column whose name ends in `wall_ms`, and every such field inside a `_json` column."""

    def shifted_json(cell: bytes | str | None) -> bytes | str | None:
        if cell is None:
            return None
        moved = msgspec.json.encode(shifted(msgspec.json.decode(cell), by_ms))
        return moved.decode() if isinstance(cell, str) else moved

    db.create_function("shifted_json", 1, shifted_json)
    with db:
        db.execute("BEGIN")
        for table, columns in columns_of(db).items():
            moves = [f"{_quoted(one)} = {_quoted(one)} + :by" for one in columns if one.endswith(WALL_SUFFIX)]
            moves += [
                f"{_quoted(one)} = shifted_json({_quoted(one)})"
                for one in columns
                if one.endswith(JSON_SUFFIX)
            ]
            if moves:
                db.execute(f"UPDATE {_quoted(table)} SET {', '.join(moves)}", {"by": by_ms})


def dump(tables: Tables) -> str:
    """JSON for a reviewer to diff: a row to a line, but for JSON documents, which have a field to a line."""
    parts = []
    for table, rows in tables.items():
        lines = [
            msgspec.json.format(
                msgspec.json.encode(row), indent=int(any(name.endswith(JSON_SUFFIX) for name in row))
            ).decode()
            for row in rows
        ]
        parts.append(f'"{table}": [\n' + ",\n".join(lines) + "\n]")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
