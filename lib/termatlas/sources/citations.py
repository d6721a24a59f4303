"""One paper in two exports, known by its DOI or its title where the two texts differ."""

import hashlib
import re
import zlib
from urllib.parse import unquote

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from termatlas.paper import Paper

NAME_WORDS = 3
# Zero stands for what is unknown.
CITATION = np.dtype(
    [
        ("doi", "<u8"),
        ("year", "<i2"),
        ("author", "<u2", NAME_WORDS),  # the first one
        ("title", "u1"),
        ("text", "?"),
        ("language", "S2"),
        ("record", "?"),
    ]
)
# How well a title tells a paper from all others.
GENERIC, SHORT, TELLING = range(3)
MIN_TELLING_CHARACTERS = 26
GENERIC_TITLE = re.compile(
    r"""\W*(?:(?:guest\ )?editor(?:ial|s?\W{0,2}s?\ (?:note|intro|pref|corner))|preface|foreword
      | (?:introduction|conclusions?|discussion|index|abstracts?|reviews?|news|untitled)\W*$
      | introduction\ to\ (?:the|this)\ (?:special|issue|volume|minitrack) | special\ issue\W*$
      | (?:an?\ )?(?:welcome|message|letters?|notes?|words?)\ (?:\w+\ )?(?:from|to)\ the
      | from\ the\ (?:guest\ )?editor | in\ this\ issue | (?:table\ of\ )?contents | book\ reviews?
      | (?:the\ )?(?:authors?\W{0,2}s?\ )?(?:reply|response)(?:\W*$|\ to\ (?:the\ )?(?:letter|comm))
      | (?:erratum|errata|corrigendum|correction|comment(?:ary)?|obituary|announcements?)\W*$
      | (?:front|back)\ ?matter | (?:author|subject)\ index | title\ page | proceedings\ of
      | (?:\w+\ ){0,2}committees?\W*$ | (?:list\ of|acknowledge?ments?\ (?:to|of))\ reviewers
      | от\ (?:главного\ )?редак | (?:колонка|слово|обращение)\ (?:\w+\ )?редактора | предисловие
      | вступительное\ слово | к\ читател | (?:введение|заключение|содержание|рецензи.|хроника)\W*$
    )""",
    re.IGNORECASE | re.VERBOSE,
)
DOI = re.compile(r"10\.\d{4,9}/\S+")
NAME_WORD = re.compile(r"[A-Za-z][a-z]+|[A-Z]{4,}")

Citations = NDArray[np.void]
Flags = NDArray[np.bool_]


def citation(paper: Paper, doi: str | None) -> tuple[object, ...]:
    """A row of CITATION. `doi` is None for a document, and empty for a record that has none."""
    found = DOI.search(unquote(doi or "").lower())
    code = int.from_bytes(hashlib.sha1(found[0].rstrip(".").encode()).digest()[:8]) if found else 0
    # Sources differ in the order of a name's words, and in which of them they shorten.
    words = NAME_WORD.findall(anyascii(paper.authors[0]))[:NAME_WORDS] if paper.authors else []
    author = [zlib.crc32(word.lower().encode()) % 0xFFFF + 1 for word in words]
    author += [0] * (NAME_WORDS - len(author))
    kind, language = title_kind(paper.title), paper.language.encode()
    return code, paper.year or 0, author, kind, paper.has_text, language, doi is not None


def title_kind(title: str | None) -> int:
    if not title or GENERIC_TITLE.match(title):
        return GENERIC
    return TELLING if len(title) >= MIN_TELLING_CHARACTERS else SHORT


def are_one(first: Citations, second: Citations, same_title: Flags, share_text: Flags) -> Flags:
    """A book's chapters may share a DOI, and two papers a title, so the rest must not disagree."""
    ours, theirs = first["author"][:, :, None], second["author"][:, None, :]
    same_author = ((ours == theirs) & (ours != 0)).any(axis=(1, 2))
    other_author = first["author"].any(axis=1) & second["author"].any(axis=1) & ~same_author
    other_text = first["text"] & second["text"] & ~share_text
    have_dois = (first["doi"] != 0) & (second["doi"] != 0)
    same_doi = have_dois & (first["doi"] == second["doi"])
    have_years = (first["year"] != 0) & (second["year"] != 0)
    years_apart = np.where(have_years, abs(first["year"] - second["year"]), 0)
    kind = np.minimum(first["title"], second["title"])

    is_translation = same_author & (first["language"] != second["language"])
    by_doi = same_doi & (same_title | is_translation | ~(other_author | other_text))
    by_title = (kind >= SHORT) & same_author & have_years & (years_apart == 0)
    # A paper may come out online in one year, and in print in the next.
    is_near = (years_apart == 0) | ((years_apart == 1) & same_author)
    by_title |= (kind == TELLING) & is_near & ~other_author & ~other_text
    # The titles of two documents are guesses, and may both be their journal's name.
    has_record = first["record"] | second["record"]
    return by_doi | (same_title & by_title & has_record & ~have_dois)
