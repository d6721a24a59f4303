"""Bilingual dictionaries as people have them: two columns, or the files of a dictd server."""

import csv
import gzip
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from upath import UPath

from termatlas.decoding import read_text
from termatlas.errors import UserError
from termatlas.letters import CYRILLIC
from termatlas.morphology import analyse_words

RUSSIAN = re.compile(r"[а-яё]+(?:[ '’-][а-яё]+)*")
ENGLISH = re.compile(r"[a-z][a-z0-9]*(?:[ '’-][a-z0-9]+)*")
# Pronunciations, notes in brackets, labels such as "_мат." and stress marks.
ASIDE = re.compile(r"\([^()]*\)|\[[^\]]*\]|<[^>]*>|\{[^}]*\}|(?<!\S)/[^/\n]+/|(?<!\S)_\S+|\u0301")
SENSE_BREAK = re.compile(r"[,;]|(?<!\S)(?:\d+[.)]|[а-я]\))")
LATIN_ONLY = re.compile("(?=.*[a-z])[^а-яё]+")
DASH = re.compile(" [-–—=] ")
QUOTED = re.compile('"[^"]*"')
SEPARATORS = "\t|;,"  # a line's first kind parts its columns; later ones part translations
MAX_LINE = 2000
DICTD_SUFFIX = re.compile(r"\.(index|dict|dict\.dz)$", re.IGNORECASE)
DICTD_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


class TermPair(NamedTuple):
    ru: str
    en: str
    weight: float = 1.0


def read_dictionary(path: UPath) -> list[TermPair]:
    """Pairs in lower case. Script tells the languages apart, so either may come first."""
    paths = dictionary_files(path)
    entries = list(dictd_entries(*paths) if len(paths) > 1 else table_entries(read_text(path)))
    if not entries:
        raise UserError(
            f"similar.dictionary: {path} has no line with a Russian term and an English one, "
            'such as "словарь,dictionary".'
        )
    return entries


def in_lemmas(entries: list[TermPair]) -> list[TermPair]:
    russian = lemmas({entry.ru for entry in entries}, "ru")
    english = lemmas({entry.en for entry in entries}, "en")
    return [TermPair(russian[ru], english[en], weight) for ru, en, weight in entries]


def lemmas(texts: Iterable[str], language: str) -> dict[str, str]:
    phrases = {text: text.split() for text in sorted(texts)}
    tokens = analyse_words(list(phrases.values()), language)
    found = (tokens.lemmas[lemma] for lemma in tokens.lemma.tolist())
    return {text: " ".join(islice(found, len(words))) for text, words in phrases.items()}


def table_entries(text: str) -> Iterator[TermPair]:
    lines = filter(CYRILLIC.search, unicodedata.normalize("NFC", text).lower().splitlines())
    rows = [list(enumerate(cells_of(ASIDE.sub(" ", line)))) for line in lines]
    # Further columns, such as a part of speech, repeat themselves more than the terms do.
    variety = Counter(column for column, _ in {cell for row in rows for cell in row})
    for row in rows:
        cells = [cell for _, cell in sorted(row, key=lambda cell: -variety[cell[0]])]
        russian = next(filter(CYRILLIC.search, cells), "")
        english = next((cell for cell in cells if LATIN_ONLY.fullmatch(cell)), "")
        for ru, en in product(alternatives(russian), alternatives(english)):
            yield TermPair(ru, en)


def cells_of(line: str) -> list[str]:
    line = DASH.sub("\t", line)
    separator = next((mark for mark in SEPARATORS if mark in QUOTED.sub("", line)), " ")
    cells = next(csv.reader([line[:MAX_LINE]], delimiter=separator, skipinitialspace=True), [])
    return split_by_script(cells) if separator == " " else cells


def alternatives(cell: str) -> list[str]:
    return [" ".join(term.split()) for term in re.split("[,;/]", cell) if term.strip()]


def split_by_script(words: list[str]) -> list[str]:
    russian = [word for word in words if CYRILLIC.search(word)]
    return [" ".join(russian), " ".join(word for word in words if word not in russian)]


def dictionary_files(path: UPath) -> list[UPath]:
    """A table alone, or dictd's index and articles, given either."""
    stem, is_dictd = DICTD_SUFFIX.subn("", path.name)
    if not is_dictd:
        return [path]
    index, plain, packed = (path.with_name(stem + end) for end in (".index", ".dict", ".dict.dz"))
    articles = packed if packed.exists() else plain
    if index.exists() and articles.exists():
        return [index, articles]
    if path.name == plain.name:  # two-column files go by this name too
        return [path]
    raise UserError(f"similar.dictionary: keep {index.name} and {packed.name} in one folder.")


def dictd_entries(index: UPath, articles: UPath) -> Iterator[TermPair]:
    try:
        data = articles.read_bytes()
        data = gzip.decompress(data) if articles.suffix == ".dz" else data
        for line in index.read_text("utf-8").splitlines():
            headword, offset, length = line.split("\t")[:3]
            start = dictd_number(offset)
            if not headword.startswith("00"):  # the dictionary's own description
                yield from article_entries(data[start : start + dictd_number(length)].decode())
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(f"similar.dictionary: {articles} or its index is damaged.") from None


def dictd_number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * 64 + DICTD_DIGITS.index(digit)
    return number


def article_entries(article: str) -> Iterator[TermPair]:
    """Senses come commonest first. Examples mix both scripts, which tells them from senses."""
    headword, _, senses = ASIDE.sub(" ", article.lower()).partition("\n")
    headword = " ".join(headword.split())
    is_russian = bool(CYRILLIC.search(headword))
    found = (" ".join(sense.split()) for sense in SENSE_BREAK.split(senses))
    wanted = filter((ENGLISH if is_russian else RUSSIAN).fullmatch, found)
    for place, sense in enumerate(dict.fromkeys(wanted), 1):
        ru, en = (headword, sense) if is_russian else (sense, headword)
        if sense.count(" ") <= headword.count(" ") + 1:  # a longer one is an explanation
            yield TermPair(ru, en, place**-0.5)
