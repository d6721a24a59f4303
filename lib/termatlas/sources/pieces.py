"""Cuts a large file of records into pieces, so that no one task has to read it whole.

An archive can be read only from its start. So can a format whose records span lines, like CSV.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from upath import UPath

from termatlas.sources import formats, json_records, streams
from termatlas.sources.columns import Columns
from termatlas.sources.fields import Rows
from termatlas.sources.kinds import CONTENT_FIELDS, JSON_SUFFIXES, suffix_of

PIECE_BYTES = 16 << 20
MAX_CHARACTER_BYTES = 4


@dataclass(frozen=True)
class Piece:
    """The lines that begin in a range of bytes, or a range of a Parquet file's row groups."""

    start: int = 0
    stop: int = 0
    encoding: str | None = None  # of lines


WHOLE = Piece()


def cut(path: UPath, size: int) -> list[Piece]:
    suffix = suffix_of(path.name)
    if size <= PIECE_BYTES or suffix not in ("parquet", *JSON_SUFFIXES) or streams.is_archive(path):
        return [WHOLE]
    next(formats.read_rows(path, CONTENT_FIELDS), None)  # raises if the whole file is unusable
    if suffix == "parquet":
        return [Piece(*groups) for groups in pairwise(group_bounds(path))] or [WHOLE]
    with path.open("rb") as file:
        encoding = streams.encoding_of(file)
        head = file.read(PIECE_BYTES)
    is_lines = json_records.is_json_lines(streams.as_text(io.BytesIO(head), encoding), suffix)
    if not is_lines or encoding.startswith(("utf-16", "utf-32")) or b"\n" not in head:
        return [WHOLE]
    return [Piece(start, start + PIECE_BYTES, encoding) for start in range(0, size, PIECE_BYTES)]


def group_bounds(path: UPath) -> Iterator[int]:
    yield 0
    filled, groups = 0, row_groups(path)
    for number, (_, size) in enumerate(groups, 1):
        filled += size
        if filled >= PIECE_BYTES or number == len(groups):
            yield number
            filled = 0


def row_groups(path: UPath) -> list[tuple[int, int]]:
    """The rows and the bytes of each."""
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        footer = pq.read_metadata(file)
    groups = map(footer.row_group, range(footer.num_row_groups))
    return [(group.num_rows, group.total_byte_size) for group in groups]


def piece_rows(path: UPath, piece: Piece, columns: Columns) -> Rows:
    if piece.encoding:
        text = streams.as_text(io.BytesIO(lines_in(path, piece)), piece.encoding)
        return json_records.line_rows(text, columns)
    return formats.read_rows(path, CONTENT_FIELDS, range(piece.start, piece.stop) or None, columns)


def count_lines(path: UPath, piece: Piece) -> int:
    if piece.encoding:
        return len(lines_in(path, piece).splitlines())
    return sum(rows for rows, _ in row_groups(path)[piece.start : piece.stop])


def lines_in(path: UPath, piece: Piece) -> bytes:
    """A last line that is too long to be a record is left unfinished."""
    before = min(piece.start, 1)  # the byte that shows whether a line begins at the start
    with path.open("rb") as file:
        file.seek(piece.start - before)
        data = file.read(piece.stop - piece.start + before)
        if before:
            data = data.partition(b"\n")[2]
        if data and not data.endswith(b"\n"):
            rest = io.BufferedReader(file)  # type: ignore[type-var]
            data += rest.readline(MAX_CHARACTER_BYTES * (streams.MAX_ROW_CHARACTERS + 1))
    return data
