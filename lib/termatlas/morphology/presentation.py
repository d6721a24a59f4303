"""Shows a span of text as an author would list it among keywords."""

import re
from functools import lru_cache

from termatlas.letters import CYRILLIC, fold
from termatlas.morphology.analysis import DICTIONARIES, check_language
from termatlas.morphology.english import lexicon
from termatlas.morphology.russian import citation, readings
from termatlas.morphology.russian.paradigms import Kind
from termatlas.morphology.spelling import has_inner_capital, is_acronym

PART = re.compile(r"[^\W_]+")
CAPITAL_PREPOSITIONS = frozenset("ВКСОУИ")
LIKELY_NAME = 0.6
ACRONYM_LETTERS = 3  # a row of capital words no longer than this is no heading: УК РФ


def display_term(term: str, written: str, language: str) -> str:
    """A counted term as a reader sees it. `term` is its lemmas, `written` its commonest form."""
    # A lone lemma is fit to show, and reading it again can only spoil it («идиома», «идиом»).
    is_lone_lemma = written == term and " " not in term
    return term if is_lone_lemma else display(written, language) or term


@lru_cache(2**16)
def display(written: str, language: str, plural: bool | None = None) -> str:
    """«Акцентных схем» becomes «акцентная схема», and "Neural Networks" "neural networks".

    A Russian phrase goes into the singular unless it is a nominative plural already or is of a kind
    that authors list in the plural. `plural` settles its number instead.
    """
    words = plain_words(written, language)
    return " ".join(citation.cite(words, plural) if words and language == "ru" else words)


def plain_words(written: str, language: str) -> list[str]:
    """The words of a span, with only the capitals that are their own."""
    check_language(language)
    words = written.replace("\u0301", "").split()
    in_heading = len(words) > 1 and written.isupper() and max(map(len, words)) > ACRONYM_LETTERS
    if len(words) > 2 and all(word[0].isupper() for word in words):
        words = [word.lower() if word in CAPITAL_PREPOSITIONS else word for word in words]
    return [in_plain_case(word, language, n == 0, in_heading) for n, word in enumerate(words)]


def in_plain_case(word: str, language: str, first: bool, in_heading: bool) -> str:
    """Lowers the capitals that are owed to a heading or to the start of a sentence."""

    if word.islower():
        return word

    def plain(match: re.Match[str]) -> str:
        part = match[0]
        if part.islower() or len(part) == 1 or has_inner_capital(part) or not part.isalpha():
            return part
        is_russian = CYRILLIC.match(part) is not None
        if language == "ru" and not is_russian:
            return part
        known = DICTIONARIES["ru" if is_russian else "en"](fold(part))
        if is_acronym(part, known) and not (in_heading and known):
            return part
        if is_russian:
            return russian_case(part, known, first and match.start() == 0)
        return part.lower() if lexicon.is_common(fold(part)) else part.capitalize()

    return PART.sub(plain, word)


def russian_case(word: str, known: bool, first: bool) -> str:
    if known and word.isupper() and readings.is_abbreviation(fold(word)):
        return word
    capital_is_telling = not first and not word.isupper()
    if known:
        found = readings.read(word.capitalize())[0]
        as_name = sum(reading.share for reading in found if reading.kind == Kind.NAME)
        is_name = as_name >= (LIKELY_NAME / 2 if capital_is_telling else LIKELY_NAME)
    else:
        is_name = capital_is_telling or not readings.looks_common(fold(word))
    return word.capitalize() if is_name else word.lower()
