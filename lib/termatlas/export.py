"""A result's tables as CSV, JSON Lines or an Excel workbook, a part at a time."""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Iterator
from typing import IO, Any

import msgspec
import pyarrow as pa

from termatlas.errors import UserError
from termatlas.spreadsheet import as_text
from termatlas.store.result import Result
from termatlas.store.schemas import TABLES

ROWS_AT_ONCE = 2000
SHEET_ROWS, SHEET_CELL_CHARACTERS = 1_048_576, 32_767  # Excel's limits

Row = dict[str, Any]


def selected_rows(
    result: Result, table: str, language: str | None, scope: str | None
) -> tuple[list[str], Iterable[Row]]:
    """The columns and rows of a table, or of "matrix": one model's topic-term matrix."""
    if table == "matrix":
        from termatlas.topics.matrices import topic_term_matrix

        languages = set(result.table("models", ["language"])["language"].to_pylist())
        if not language and len(languages) != 1:
            raise UserError("A matrix is one model's: add --language ru or --language en.")
        matrix = topic_term_matrix(result, language or languages.pop(), scope or "all")
        return matrix.column_names, rows_of([matrix])
    parts = result.parts(table)
    wanted = {name: value for name, value in [("language", language), ("scope", scope)] if value}
    if absent := wanted.keys() - TABLES[table].names:
        raise UserError(f"The table {table} has no {min(absent)}, so leave out --{min(absent)}.")
    return TABLES[table].names, (row for row in rows_of(parts) if wanted.items() <= row.items())


def write_table(columns: list[str], rows: Iterable[Row], kind: str, file: IO[bytes]) -> None:
    {"csv": write_csv, "jsonl": write_jsonl, "xlsx": write_xlsx}[kind](columns, rows, file)


def rows_of(parts: Iterable[pa.Table]) -> Iterator[Row]:
    for part in parts:
        for batch in part.to_batches(ROWS_AT_ONCE):
            yield from batch.to_pylist()


def write_jsonl(columns: list[str], rows: Iterable[Row], file: IO[bytes]) -> None:
    for row in rows:
        file.write(msgspec.json.encode(row) + b"\n")


def write_csv(columns: list[str], rows: Iterable[Row], file: IO[bytes]) -> None:
    file.write(codecs.BOM_UTF8)  # without it Excel garbles Cyrillic
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    for row in rows:
        cells = map(flat, row.values())
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    text.detach()


def write_xlsx(columns: list[str], rows: Iterable[Row], file: IO[bytes]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 20)
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            if number == SHEET_ROWS:
                raise UserError(f"A sheet holds {SHEET_ROWS:,} rows. Export this table as csv.")
            for column, cell in enumerate(map(flat, row.values())):
                if isinstance(cell, str):  # write() would make formulas and links of some text
                    sheet.write_string(number, column, fitted(cell))
                elif cell is not None:
                    sheet.write(number, column, cell)


def flat(value: Any) -> Any:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def fitted(text: str) -> str:
    mark = "… [cut at Excel's limit; csv and jsonl have it whole]"
    fits = len(text) <= SHEET_CELL_CHARACTERS
    return text if fits else text[: SHEET_CELL_CHARACTERS - len(mark)] + mark
