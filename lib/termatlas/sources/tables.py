"""Streams the rows of CSV and Parquet files."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import IO, Any

import msgspec

from termatlas.errors import RejectedError
from termatlas.reading import check_packing
from termatlas.sources.columns import Columns, count_fields, field_names
from termatlas.sources.fields import Row, Rows
from termatlas.sources.streams import (
    MAX_ROW_CHARACTERS,
    SAMPLE_BYTES,
    is_too_long,
    lines_of,
    size_of,
    too_long,
)
from termatlas.spreadsheet import from_text

Lines = Iterator[tuple[int, list[str] | RejectedError]]

PARQUET_BATCH_ROWS = 64
DELIMITED = ("csv", "tsv")
DELIMITERS = ",;\t|"
# A title, notes or Excel's "sep=;" may stand above the header.
MAX_LINES_ABOVE_HEADER = 30
MAX_NAME_CHARACTERS = 50
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
# Embase can also write a field a line. Each record then begins with its title.
UPRIGHT_START = "TITLE"
UPRIGHT_SECOND_LINES = ("AUTHOR NAMES", "ORIGINAL (NON-ENGLISH) TITLE", "ORIGINAL TITLE", "SOURCE")


def csv_rows(text: IO[str], wanted: Collection[str], columns: Columns) -> Rows:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    lines = lines_of(text)
    top = list(islice(lines, MAX_LINES_ABOVE_HEADER))
    parsed = [header_cells(line) for line in top]
    place = header_among([cells for _, cells in parsed], wanted)
    if place is None:
        if first := next(filter(None, map(str.strip, top)), None):
            raise no_columns(wanted, first)
        raise RejectedError("empty", "the file is empty")
    delimiter, header = parsed[place]
    below = split_rows(chain(top[place + 1 :], lines), delimiter, place + 2, len(header))
    second = next((cells[0] for _, cells in parsed[place + 1 :] if cells), None)
    if header[0] == UPRIGHT_START and second in UPRIGHT_SECOND_LINES:
        return upright_rows(chain([(place + 1, header)], below), columns)
    return table_rows(header, below, columns)


def header_cells(line: str) -> tuple[str, list[str]]:
    """The delimiter that gives the most fields, and the cells that it gives."""
    line = line[:SAMPLE_BYTES]
    marks = sorted(DELIMITERS, key=line.count, reverse=True)
    parsed = [(mark, next(split([line], mark), [])) for mark in marks]
    return max(parsed, key=lambda pair: count_fields(short_names(pair[1])))


def short_names(cells: list[str]) -> list[str]:
    return field_names([cell[:MAX_NAME_CHARACTERS] for cell in cells])


def header_among(top: list[list[str]], wanted: Collection[str]) -> int | None:
    """A line such as "Title: | Annual report" has one field's name, and the header below more."""
    named = map(short_names, top)
    counts = [count_fields(names) * (not set(names).isdisjoint(wanted)) for names in named]
    first = next((place for place, count in enumerate(counts) if count), None)
    if first is None or counts[first] > 1:
        return first
    near = takewhile(lambda place: "\n" not in "".join(top[place]), range(first, len(top)))
    return next((place for place in near if counts[place] > 1), first)


def table_rows(header: list[str], lines: Lines, columns: Columns) -> Rows:
    names = columns.name(header)
    # Scopus heads one column of funding, but gives some papers several.
    funding = next((n for n, name in enumerate(names) if name.startswith("funding_text")), None)
    for number, cells in lines:
        if isinstance(cells, RejectedError):
            yield number, cells
            continue
        if funding is not None and len(cells) > len(names):
            del cells[funding : funding + len(cells) - len(names)]
        if any(map(str.strip, cells[len(names) :])):
            detail = "the row has more cells than the header: quote cells that hold the separator"
            yield number, RejectedError("bad_record", detail)
        elif any(map(str.strip, cells)) and not is_header(cells, names):
            yield number, dict(zip(names, map(from_text, cells), strict=False))


def upright_rows(lines: Lines, columns: Columns) -> Rows:
    start, record = 0, dict[str, str]()

    def finished() -> tuple[int, Row]:
        return start, dict(zip(columns.name(list(record)), record.values(), strict=True))

    for number, cells in lines:
        if isinstance(cells, RejectedError):
            yield number, cells
        elif cells:
            if cells[0] == UPRIGHT_START:
                if record:
                    yield finished()
                start, record = number, {}
            record[cells[0]] = "; ".join(filter(None, cells[1:]))
    yield finished()


def split_rows(source: Iterator[str], delimiter: str, number: int, width: int) -> Lines:
    """An unclosed quote would swallow the rows below it, so those lines are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := (again.popleft() if again else next(source, "")):
            taken.append(line)
            if is_too_long(line):
                raise csv.Error
            yield line

    while True:
        taken.clear()
        try:
            cells: list[str] | RejectedError = next(split(lines(), delimiter, strict=True), [])
            if len(taken) > 1 and delimiter == "\t" and are_whole_rows(taken, width):
                raise csv.Error
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = loose_cells(taken[0], delimiter)
        if not taken:
            return
        yield number, cells
        number += len(taken)


def are_whole_rows(lines: list[str], width: int) -> bool:
    """Tab-separated files are seldom quoted, so two stray marks do not make one cell of them."""
    return width > 2 and all(line.count("\t") >= width - 1 for line in lines if line.strip())


def loose_cells(line: str, delimiter: str) -> list[str] | RejectedError:
    """Those of a line that was typed with no thought for quoting: `7,"Ёж" и уж,2019`."""
    if is_too_long(line):
        return too_long()
    if delimiter == "\t":
        return list(map(unquoted, line.rstrip("\r\n").split("\t")))
    if line.count('"') % 2:
        return RejectedError("bad_record", "a quotation mark in the row is never closed")
    return next(split([line], delimiter))


def unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := QUOTED_CELL.fullmatch(cell)) else cell


def split(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def is_header(cells: list[str], names: list[str]) -> bool:
    """Joined files repeat it."""
    return max(map(len, cells)) < MAX_NAME_CHARACTERS and field_names(cells) == names


def no_columns(wanted: Collection[str], found: str) -> RejectedError:
    detail = f"no column is named {' or '.join(wanted)}; found: {found[:200]}"
    return RejectedError("no_columns", detail)


def parquet_rows(
    file: IO[bytes], wanted: Collection[str], row_groups: range | None, columns: Columns
) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(file)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        weight = sum(group.total_byte_size for group in groups)
        check_packing(size_of(file), weight, harmless=2 * MAX_ROW_CHARACTERS)
        header = table.schema_arrow.names
        names = columns.name(header)
        if not any(name in wanted for name in names):
            raise no_columns(wanted, ", ".join(header))
        batches = table.iter_batches(PARQUET_BATCH_ROWS, row_groups, use_threads=False)
        records = (row for batch in batches for row in batch.rename_columns(names).to_pylist())
        for number, record in enumerate(records, 1):
            row = {name: plain(value) for name, value in record.items()}
            is_long = any(isinstance(cell, str) and is_too_long(cell) for cell in row.values())
            yield number, too_long() if is_long else row
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        is_refusal = isinstance(error, PermissionError | FileNotFoundError)
        if is_refusal or getattr(error, "errno", None):  # the storage failed, not the file
            raise
        raise RejectedError("corrupt", f"it is not a sound Parquet file: {error}") from None


def plain(value: Any) -> Any:
    """Dates and decimals become text. Some writers store text as bytes."""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return msgspec.to_builtins(value)
