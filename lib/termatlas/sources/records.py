"""Records: papers that come as the rows of a table."""

import re
from typing import Any

from upath import UPath

from termatlas.errors import RejectedError
from termatlas.paper import LANGUAGES, Paper
from termatlas.reading.front.keywords import list_language
from termatlas.reading.fulltext import read_fulltext
from termatlas.reading.language import detect_language
from termatlas.reading.repair import repair_text
from termatlas.sources.fields import authors_of, language_of, line_of, list_of, text_of
from termatlas.sources.pieces import WHOLE, Piece, piece_rows
from termatlas.sources.tables import Row, Rows
from termatlas.sources.years import year_in_field

NO_LANGUAGE = ("und", "unknown", "auto", "mixed", "multi", "mul", "other")
LANGUAGE_SAMPLE_TOKENS = 500


def iter_rows(path: UPath, piece: Piece = WHOLE) -> Rows:
    """Each record's line or row number, with its fields or with what is wrong with it."""
    empty = True
    for number, row in piece_rows(path, piece):
        empty = False
        yield number, row if isinstance(row, RejectedError) else normalised(row)
    if empty and piece == WHOLE:
        raise RejectedError("empty", "the file holds no records")


def normalised(row: Row) -> Row:
    for name in ("id", "url"):
        if text := text_of(row.pop(name, None)):
            row[name] = text
    return row


def record_paper(row: Row) -> Paper:
    title = line_of(repair_text(text_of(row.get("title")) or ""))
    summary, summary_keywords = read_fulltext(text_of(row.get("abstract")) or "")
    abstract = " ".join(text for part in summary for text in (part.heading, part.text) if text)
    sections, text_keywords = read_fulltext(text_of(row.get("text")) or "")
    tokens = tokens_of(row.get("tokens"))

    texts = [title or "", abstract, *(section.text for section in sections)]
    sample = " ".join(tokens[:LANGUAGE_SAMPLE_TOKENS] or texts)
    if not tokens and not any(map(str.isalpha, sample)):
        raise RejectedError("empty", "the record has no words in text, abstract, title or tokens")
    language = record_language(row.get("language"), sample)
    printed = {list_language(k) == language: k for k in reversed(summary_keywords + text_keywords)}
    return Paper(
        language,
        title,
        authors=authors_of(row.get("authors")),
        year=year_in_field(row.get("year")),
        abstract=abstract or None,
        author_keywords=list_of(row.get("keywords")) or printed.get(True, []),
        sections=sections,
        other_title=line_of(repair_text(text_of(row.get("other_title")) or "")),
        other_abstract=line_of(repair_text(text_of(row.get("other_abstract")) or "")),
        other_keywords=list_of(row.get("other_keywords")) or printed.get(False, []),
        tokens=tokens or None,
    )


def tokens_of(value: Any) -> list[str]:
    """A number in this field is a count of tokens, as datasets for language models have."""
    if isinstance(value, list):
        return list_of([t for item in value for t in (item if isinstance(item, list) else [item])])
    return [] if (text_of(value) or "").isdecimal() else list_of(value, ";|\n, ")


def record_language(stated: Any, sample: str) -> str:
    if language := language_of(stated):
        return language
    name = (line_of(stated) or "").lower()
    is_other = re.fullmatch("[a-z]+|[а-я]+", name) and name not in NO_LANGUAGE
    language = name if is_other else detect_language(sample)
    if language not in LANGUAGES:
        raise RejectedError("other_language", f"it is in neither Russian nor English: {language}")
    return language
