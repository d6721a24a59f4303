"""The values of fields, however people and their tools spell them."""

import ast
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from termatlas.errors import RejectedError
from termatlas.paper import LANGUAGES

Row = dict[str, Any]
Rows = Iterator[tuple[int, Row | RejectedError]]

LANGUAGE_NAMES = {
    "ru": ["rus", "russian", "ру", "рус", "русский"],
    "en": ["eng", "english", "англ", "английский"],
}
# What spreadsheets, pandas, R and databases write for a missing value.
MISSING = {"", "nan", "none", "null", "na", "n/a", "#n/a", "#н/д", "\\n", "<na>", "-", "—"}
MISSING |= {"[no abstract available]", "no abstract available", "no abstract available."}
MAX_NESTING = 32
# Parsing a printed Python list takes a hundred times its size in memory.
MAX_PRINTED_LIST = 3_000_000
CONTROL = re.compile("[\x00-\x1f\x7f]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# Where OpenAlex, Crossref, CSL and others keep the name of an author, a keyword or a venue.
NAME_KEYS = ("name", "display_name", "literal", "author", "source", "raw_author_name")


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        inside = (outer.values() if isinstance(outer, dict) else outer for outer in level)
        level = [item for items in inside for item in items if isinstance(item, list | dict)]
        if not level:
            return False
    return True


def text_of(value: Any) -> str | None:
    """A list is taken for paragraphs."""
    if value is None or isinstance(value, dict):
        return None
    if isinstance(value, list):
        value = "\n\n".join(filter(None, map(text_of, value)))
    if isinstance(value, float) and math.isfinite(value) and value.is_integer():
        value = int(value)
    text = str(value)
    text = (TERMINAL_COLOUR.sub("", text) if "\x1b" in text else text).strip()
    return None if len(text) < 30 and text.lower() in MISSING else text


def line_of(value: Any) -> str | None:
    text = text_of(value)
    return text and (" ".join(CONTROL.sub(" ", text).split()) or None)


def list_of(value: Any, separators: str = ";|\n,") -> list[str]:
    """A list, a list printed into a cell, or items parted by the first separator that occurs."""
    if not isinstance(value, list):
        if not (text := text_of(value)):
            return []
        value = printed_list(text)
        if value is None:
            separator = next((mark for mark in separators if mark in text), separators[0])
            value = text.split(separator)
    items = (name_in(item) if isinstance(item, dict) else item for item in value)
    return [line for item in items if item is not None and (line := " ".join(str(item).split()))]


def name_in(value: Any) -> str | None:
    if not isinstance(value, dict):
        return line_of(value[:1] if isinstance(value, list) else value)
    if "family" in value:
        return ", ".join(filter(None, (line_of(value.get(part)) for part in ("family", "given"))))
    return next(filter(None, (name_in(value[key]) for key in NAME_KEYS if key in value)), None)


def printed_list(text: str) -> list[Any] | None:
    if text.startswith("[") and text.endswith("]") and len(text) <= MAX_PRINTED_LIST:
        # NumPy prints no commas, and Python would join such strings into one.
        for parse in (json.loads, lambda t: ast.literal_eval(re.sub(r"'\s+'", "', '", t))):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                items = list(parse(text))
                return None if is_too_deep(items) else items
    return None


def language_of(value: Any) -> str | None:
    """ "RU", "ru-RU" and "Russian" are "ru". Any other language is None."""
    name = re.split(r"[-_]", (text_of(value) or "").lower())[0]
    return next((code for code in LANGUAGES if name in (code, *LANGUAGE_NAMES[code])), None)
