"""The two alphabets, and the spelling under which words are compared."""

import re
import unicodedata

CYRILLIC = re.compile("[А-яЁё]")
LATIN = re.compile("[A-Za-z]")
UNUSUAL = re.compile("[^ -~а-я]")
STRESS_MARKS, SOFT_HYPHEN = "\u0301\u0300", "\u00ad"
VARIANTS = str.maketrans("’‐‑", "'--", STRESS_MARKS + SOFT_HYPHEN)


def is_russian(text: str) -> bool:
    return CYRILLIC.search(text) is not None


def lowered(text: str) -> str:
    """Lower case with е for ё, letter for letter, so that offsets in `text` still hold."""
    return text.replace("İ", "I").lower().replace("ё", "е")  # İ alone would become two


def fold(text: str) -> str:
    """As lemmas are spelt: lowered, with one kind of hyphen and apostrophe, and no stress marks."""
    lower = text.lower()
    if not UNUSUAL.search(lower):
        return lower
    return lowered(unicodedata.normalize("NFKC", lower)).translate(VARIANTS) or lower
