"""Streams the rows of JSON Lines, CSV and Parquet files."""

import csv
import json
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import IO, Any

import msgspec
from upath import UPath

from termatlas.errors import RejectedError
from termatlas.reading import check_packing
from termatlas.sources.fields import MAX_NESTING, field_names, is_too_deep
from termatlas.sources.kinds import suffix_of
from termatlas.sources.streams import (
    DAMAGED_ARCHIVE,
    MAX_ROW_CHARACTERS,
    SAMPLE_BYTES,
    as_text,
    encoding_of,
    is_too_long,
    lines_of,
    opened,
    size_of,
    too_long,
)
from termatlas.spreadsheet import from_text

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row | RejectedError]]

MAX_ROW_BRACKETS = 1_000_000
PARQUET_BATCH_ROWS = 64
DELIMITED = ("csv", "tsv")
DELIMITERS = ",;\t|"
# A title, notes or Excel's "sep=;" may stand above the header.
MAX_LINES_ABOVE_HEADER = 30
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
WHOLE_JSON = re.compile(r"\[\s*(\{|$)|\{$")


def read_rows(path: UPath, wanted: Collection[str], row_groups: range | None = None) -> Rows:
    """Numbered rows under their fields' names. A table needs one of the `wanted` columns."""
    suffix = suffix_of(path.name)
    try:
        with opened(path) as file:
            if suffix == "parquet":
                yield from parquet_rows(file, wanted, row_groups)
                return
            text = as_text(file, encoding_of(file))
            if suffix in DELIMITED:
                yield from csv_rows(text, wanted)
                return
            if WHOLE_JSON.match(text.readline(SAMPLE_BYTES).strip()):
                raise RejectedError(
                    "wrong_format", "it is JSON, not JSON Lines: put a record a line"
                )
            text.seek(0)
            yield from json_rows(text)
    except DAMAGED_ARCHIVE as error:
        raise RejectedError("corrupt", f"the archive is cut short or damaged: {error}") from None


def json_rows(text: IO[str]) -> Rows:
    for number, line in enumerate(lines_of(text), 1):
        if is_too_long(line):
            yield number, too_long()
        elif line := line.strip().removeprefix("\ufeff"):  # joined files keep their marks
            yield number, json_row(line)


def json_row(line: str) -> Row | RejectedError:
    if len(line) > MAX_ROW_BRACKETS and line.count("[") + line.count("{") > MAX_ROW_BRACKETS:
        return RejectedError("too_large", f"it holds over {MAX_ROW_BRACKETS:,} lists and objects")
    try:
        record = json.loads(line, strict=False)
        if SURROGATE.search(line):  # half of a pair cannot be stored as UTF-8
            record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        return RejectedError("bad_record", f"the line is not valid JSON: {error}")
    if not isinstance(record, dict):
        return RejectedError("bad_record", "the line is not a JSON object")
    if is_too_deep(record):
        return RejectedError("bad_record", f"its values are nested over {MAX_NESTING} deep")
    return dict(zip(cached_names(tuple(record)), record.values(), strict=True))


@lru_cache(maxsize=64)
def cached_names(columns: tuple[str, ...]) -> list[str]:
    return field_names(list(columns))


def csv_rows(text: IO[str], wanted: Collection[str]) -> Rows:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    lines = lines_of(text)
    header_line, delimiter, names = find_header(lines, wanted)
    for number, cells in split_rows(lines, delimiter, header_line + 1):
        if isinstance(cells, RejectedError):
            yield number, cells
        elif any(cell.strip() for cell in cells[len(names) :]):
            detail = f"the row has more cells than the header: quote cells that hold {delimiter!r}"
            yield number, RejectedError("bad_record", detail)
        elif any(cell.strip() for cell in cells) and not is_header(cells, names):
            yield number, dict(zip(names, map(from_text, cells), strict=False))


def split_rows(
    source: Iterator[str], delimiter: str, number: int
) -> Iterator[tuple[int, list[str] | RejectedError]]:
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
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = loose_cells(taken[0], delimiter)
        if not taken:
            return
        yield number, cells
        number += len(taken)


def loose_cells(line: str, delimiter: str) -> list[str] | RejectedError:
    """Those of a line that was typed with no thought for quoting: `7,"Ёж" и уж,2019`."""
    if is_too_long(line):
        return too_long()
    if line.count('"') % 2:
        return RejectedError("bad_record", "a quotation mark in the row is never closed")
    return next(split([line], delimiter))


def split(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def is_header(cells: list[str], names: list[str]) -> bool:
    """Joined files repeat it."""
    return all(len(cell) < 50 for cell in cells) and field_names(cells) == names


def find_header(lines: Iterator[str], wanted: Collection[str]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and names. `lines` go on just below it."""
    first = ""
    for number, line in enumerate(islice(lines, MAX_LINES_ABOVE_HEADER), 1):
        line = line[:SAMPLE_BYTES]
        first = first or line.strip()
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = field_names(next(split([line], delimiter)))
            if any(name in wanted for name in names):
                return number, delimiter, names
    if not first:
        raise RejectedError("empty", "the file is empty")
    raise no_columns(wanted, first[:200])


def no_columns(wanted: Collection[str], found: str) -> RejectedError:
    return RejectedError("no_columns", f"no column is named {' or '.join(wanted)}; found: {found}")


def parquet_rows(file: IO[bytes], wanted: Collection[str], row_groups: range | None) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(file)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        weight = sum(group.total_byte_size for group in groups)
        check_packing(size_of(file), weight, harmless=2 * MAX_ROW_CHARACTERS)
        columns = table.schema_arrow.names
        names = field_names(columns)
        if not any(name in wanted for name in names):
            raise no_columns(wanted, ", ".join(columns))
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
