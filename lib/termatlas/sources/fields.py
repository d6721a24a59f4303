"""The names and values of fields, however people and their tools spell them."""

import ast
import json
import math
import re
from contextlib import suppress
from typing import Any

from termatlas.paper import LANGUAGES
from termatlas.reading.prose import without_addresses

OTHER_NAMES = {
    "id": ["paper_id", "ид"],
    "file": ["filename", "file_name", "path", "файл", "имя_файла"],
    "title": ["article_title", "document_title", "название", "заголовок", "заглавие"],
    "abstract": ["abstract_note", "аннотация"],
    "text": ["body", "full_text", "fulltext", "текст"],
    "year": ["publication_year", "год"],
    "language": ["lang", "язык"],
    "keywords": ["keyphrases", "author_keywords", "key_words", "ключевые_слова"],
    "authors": ["author", "авторы", "автор"],
    "url": ["link", "ссылка"],
}
FIELD_OF = {other: field for field, others in OTHER_NAMES.items() for other in others}

LANGUAGE_NAMES = {
    "ru": ["rus", "russian", "рус", "русский"],
    "en": ["eng", "english", "английский"],
}
# What spreadsheets, pandas, R and databases write for a missing value.
MISSING = {"", "nan", "none", "null", "na", "n/a", "#n/a", "#н/д", "\\n", "<na>", "-", "—"}
MISSING |= {"[no abstract available]"}
MAX_NESTING = 32
# Parsing a printed Python list takes a hundred times its size in memory.
MAX_PRINTED_LIST = 3_000_000
CONTROL = re.compile("[\x00-\x1f\x7f]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
INITIALS = re.compile(r"(?:[A-ZА-ЯЁ][a-zа-я]?\.[ -]?){1,3}")


def field_names(columns: list[str]) -> list[str]:
    """Another name for a field counts unless a column has the field's own name."""
    names = ["_".join(re.findall(r"[^\W_]+", column.lower())) for column in columns]
    for position, name in enumerate(names):
        if name in FIELD_OF and FIELD_OF[name] not in names:
            names[position] = FIELD_OF[name]
        elif not name or name in names[:position]:
            names[position] = f"{name or 'column'}_{position + 1}"
    return names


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
    if isinstance(value, list):
        value = "\n\n".join(filter(None, map(text_of, value)))
    if isinstance(value, float) and math.isfinite(value) and value.is_integer():
        value = int(value)
    if value is None or isinstance(value, dict):
        return None
    text = TERMINAL_COLOUR.sub("", str(value)).strip()
    return None if len(text) < 30 and text.lower() in MISSING else text


def line_of(value: Any) -> str | None:
    return " ".join(CONTROL.sub(" ", text_of(value) or "").split()) or None


def list_of(value: Any, separators: str = ";|\n,") -> list[str]:
    """A list, a list printed into a cell, or items parted by the first separator that occurs."""
    if not isinstance(value, list):
        text = text_of(value) or ""
        value = printed_list(text)
        if value is None:
            separator = next((mark for mark in separators if mark in text), separators[0])
            value = text.split(separator)
    items = (item.get("name") if isinstance(item, dict) else item for item in value)
    return [line for item in items if item is not None and (line := " ".join(str(item).split()))]


def printed_list(text: str) -> list[Any] | None:
    if text.startswith("[") and text.endswith("]") and len(text) <= MAX_PRINTED_LIST:
        # NumPy prints no commas, and Python would join such strings into one.
        for parse in (json.loads, lambda t: ast.literal_eval(re.sub(r"'\s+'", "', '", t))):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                items = list(parse(text))
                return None if is_too_deep(items) else items
    return None


def authors_of(value: Any) -> list[str]:
    """The comma in "Ivanov, I. I." parts no two people."""
    names: list[str] = []
    if isinstance(value, str):
        value = printed_list(value.strip()) or re.sub(r"\s+and\s+", ";", without_addresses(value))
    for name in filter(None, map(without_addresses, list_of(value))):
        if names and INITIALS.fullmatch(name):
            names[-1] += f", {name}"
        else:
            names.append(name)
    return names


def language_of(value: Any) -> str | None:
    """ "RU", "ru-RU" and "Russian" are "ru". Any other language is None."""
    name = re.split(r"[-_]", (text_of(value) or "").lower())[0]
    return next((code for code in LANGUAGES if name in (code, *LANGUAGE_NAMES[code])), None)
