"""Data reaches the page as scripts, since a page opened from a file may not fetch anything."""

from collections.abc import Iterable
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from upath import UPath

from termatlas.paths import write_bytes
from termatlas.report.privacy import public
from termatlas.store.result import Result

DECIMALS = 4

Row = dict[str, Any]


def write_data(folder: UPath, name: str, value: object) -> None:
    """What `load(name)` gives in the page."""
    write_bytes(folder / "data" / f"{name}.js", data_script(name, value))


def data_script(name: str, value: object) -> bytes:
    """Browsers parse a JSON string faster than a literal."""
    text = msgspec.json.encode(value).decode()
    return b'receive("%b", %b);\n' % (name.encode(), msgspec.json.encode(text))


def public_table(
    result: Result, name: str, columns: list[str] | None = None, **partition: object
) -> pa.Table:
    return public(result.table(name, columns, **partition), result)


def rounded(table: pa.Table) -> pa.Table:
    """Shares and scores without the digits that nobody sees."""
    columns = [
        pc.round(column, DECIMALS) if pa.types.is_floating(column.type) else column
        for column in table.columns
    ]
    return pa.table(columns, table.column_names)


def rows(table: pa.Table, *order: str) -> list[Row]:
    ordered: list[Row] = rounded(table).sort_by([(name, "ascending") for name in order]).to_pylist()
    return ordered


def where(table: pa.Table, **values: object) -> pa.Table:
    for name, value in values.items():
        table = table.filter(pc.equal(table[name], value))
    return table


def pick(row: Row, names: Iterable[str]) -> Row:
    return {name: row[name] for name in names}
