"""Judges whether the text of a page is language at all."""

import re
from collections.abc import Callable

from termatlas.morphology import is_russian_word
from termatlas.reading.language import NEIGHBOURS_LETTERS

SAMPLE_CHARACTERS = 600
MIN_CHARACTERS = 40
MIN_WORDS = 12
SMALL_WORDS = (" the ", " of ", " and ", " в ", " и ", " на ", " для ", " что ")
CHARACTERS_PER_SMALL_WORD = 250

# Control codes, dingbats, private and unknown glyphs: a font with no Unicode map.
NO_LETTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2580-\u27bf\ue000-\uf8ff\ufffd]")
MAX_NO_LETTERS = 0.1
MAX_NO_LETTERS_IN_PROSE = 0.25

# "cucreMa", "o6pa3oM", "оnис~ние": Russian that was recognised with the wrong alphabet.
MANGLED = re.compile(
    r"[a-z][A-Z](?![a-z]{3})|[A-Z]{2}[a-z]{2}|[A-Za-zа-я][~;!<>0-9]+[A-Za-zа-я]"
    r"|[а-я][А-Яb-df-nq-wz]|[b-df-nq-wz][а-я]"
)
# A font whose letters stand for others gives words with no vowel, or with signs inside.
CIPHER = re.compile(r"^[b-df-hj-np-tv-xz]+\W?$|[A-Za-z][#-&*+@\[-^`{-~][A-Za-z]|\(cid:")
GLUED = re.compile("[a-zа-я]{25}")
LONGEST_WORD = 35
IDEOGRAPH = re.compile("[\u3040-\u9fff]")
MAX_BAD_WORDS = 0.25
MAX_MANGLED_IN_SCAN = 0.06
RUSSIAN_WORD = re.compile("[А-яё]{4,}")
MIN_KNOWN = 0.15
# What is left of «на», «по», «для» and «при» when letters go missing.
STUMPS = frozenset(["н", "п", "д", "дл", "пр", "чт", "эт", "ка", "ил", "з"])
MAX_STUMPS = 0.015
HAS_LETTERS = re.compile(r"[^\W\d_]{2}")


def is_blank(text: str) -> bool:
    return len(text) < MIN_CHARACTERS


def is_garbled(text: str) -> bool:
    """Spares tables, formulas and program code, which cost much to read again."""
    start = max(len(text) - SAMPLE_CHARACTERS, 0) // 2
    sample = text[start : start + SAMPLE_CHARACTERS]
    if reads_as_prose(sample):
        return False
    no_letters = len(NO_LETTER.findall(text)) / max(len(text), 1)
    if reads_as_prose(text):
        return no_letters > MAX_NO_LETTERS_IN_PROSE
    if no_letters > MAX_NO_LETTERS:
        return True
    if len(text) > SAMPLE_CHARACTERS / 2 and text.count(" ") < len(text) / LONGEST_WORD:
        return text.count("\n") < len(text) / LONGEST_WORD and not IDEOGRAPH.search(text)
    words = [word for word in text.split() if len(word) > 3 and HAS_LETTERS.search(word)]
    if len(words) < MIN_WORDS:
        return False
    has_bad_words = any(
        share(bad.search, words) > MAX_BAD_WORDS for bad in (MANGLED, CIPHER, GLUED)
    )
    return has_bad_words or is_scrambled_russian(text, len(words))


def reads_as_prose(text: str) -> bool:
    return sum(map(text.count, SMALL_WORDS)) > len(text) / CHARACTERS_PER_SMALL_WORD


def is_scrambled_russian(text: str, word_count: int) -> bool:
    words = RUSSIAN_WORD.findall(text.lower())
    if 2 * len(words) < word_count or not NEIGHBOURS_LETTERS.isdisjoint(text):
        return False
    return share(is_russian_word, words[:100]) < MIN_KNOWN


def is_misrecognised(text: str) -> bool:
    """A scan's hidden text is held to more: Tesseract may well do better."""
    words = text.split()
    is_mangled = share(MANGLED.search, words) > MAX_MANGLED_IN_SCAN
    return is_mangled or share(STUMPS.__contains__, words) > MAX_STUMPS


def share(test: Callable[[str], object], words: list[str]) -> float:
    return sum(1 for word in words if test(word)) / max(len(words), 1)
