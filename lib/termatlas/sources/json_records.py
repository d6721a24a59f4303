"""Records in JSON: a line each, an array of them, or pages that an API answered with."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any

from termatlas.errors import RejectedError
from termatlas.sources.columns import Columns, field_names
from termatlas.sources.fields import MAX_NESTING, Row, Rows, is_too_deep
from termatlas.sources.kinds import CONTENT_FIELDS
from termatlas.sources.streams import CHUNK_BYTES, SAMPLE_BYTES, is_too_long, lines_of, too_long

MAX_ROW_BRACKETS = 1_000_000
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
WHOLE_JSON = re.compile(r"\[\s*(\{|$)|\{$")
# A string ends with its line, so that a stray quotation mark spoils one record.
TO_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\\n]++|\\.)*+["\n])*+([{}])?', re.DOTALL)
BETWEEN_RECORDS = "[], \t\r\n\ufeff"
PAGE_LISTS = ("results", "items", "data", "records", "papers", "articles", "works", "publications")


def is_json_lines(text: IO[str], suffix: str) -> bool:
    """Either form is saved under either name, so the name decides only what the start does not."""
    first, second = (text.readline(SAMPLE_BYTES).strip() for _ in range(2))
    text.seek(0)
    if suffix == "json":
        return first.startswith("{") and first.endswith("}") and second.startswith("{")
    return not WHOLE_JSON.match(first)


def line_rows(text: IO[str], columns: Columns) -> Rows:
    for number, line in enumerate(lines_of(text), 1):
        if is_too_long(line):
            yield number, too_long()
        elif line := line.strip().removeprefix("\ufeff"):  # joined files keep their marks
            for row in rows_in(line, columns):
                yield number, row


def array_rows(text: IO[str], columns: Columns) -> Rows:
    """Numbered by their place, as the whole array may be one line."""
    return enumerate((row for item in items_of(text) for row in rows_in(item, columns)), 1)


def items_of(text: IO[str]) -> Iterator[str]:
    """The outermost objects, and whatever stands between them, for each to be parsed alone."""
    held, done, depth = "", 0, 0
    while chunk := text.read(CHUNK_BYTES):
        held, start = held + chunk, 0
        while (found := TO_NEXT_BRACE.match(held, done)) and found[1]:
            done = found.end()
            if found[1] == "{" and not depth:
                if stray := held[start : done - 1].strip(BETWEEN_RECORDS):
                    yield stray
                start = done - 1
            depth = depth + 1 if found[1] == "{" else max(depth - 1, 0)
            if not depth:
                yield held[start:done]
                start = done
        held, done = held[start:], done - start
        if is_too_long(held):
            raise too_long()
    if rest := held.strip(BETWEEN_RECORDS):
        yield rest


def rows_in(item: str, columns: Columns) -> list[Row | RejectedError]:
    try:
        record = parsed(item)
    except RejectedError as error:
        return [error]
    row = named(record, columns)
    if isinstance(row, dict) and row.keys().isdisjoint(CONTENT_FIELDS):
        return [named(listed, columns) for listed in page_list(record)] or [row]
    return [row]


def parsed(item: str) -> Any:
    brackets = item.count("[") + item.count("{")
    if brackets > MAX_ROW_BRACKETS:
        raise RejectedError("too_large", f"it holds over {MAX_ROW_BRACKETS:,} lists and objects")
    try:
        record = json.loads(item, strict=False)
        if SURROGATE.search(item):  # half of a pair cannot be stored as UTF-8
            record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise RejectedError("bad_record", f"it is not valid JSON: {error}") from None
    if brackets > MAX_NESTING and isinstance(record, dict) and is_too_deep(record):
        raise RejectedError("bad_record", f"its values are nested over {MAX_NESTING} deep")
    return record


def named(record: Any, columns: Columns) -> Row | RejectedError:
    if not isinstance(record, dict):
        return RejectedError("bad_record", "it is not a JSON object")
    names = columns.name(list(record)) if columns.is_sampling else cached_names(tuple(record))
    return dict(zip(names, record.values(), strict=True))


@lru_cache(maxsize=64)
def cached_names(keys: tuple[str, ...]) -> list[str]:
    return field_names(list(keys))


def page_list(page: dict[str, Any]) -> list[Any]:
    if isinstance(page.get("message"), dict):  # Crossref
        return page_list(page["message"]) or [page["message"]]
    return next((page[key] for key in PAGE_LISTS if isinstance(page.get(key), list)), [])
