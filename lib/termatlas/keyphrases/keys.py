"""Integer keys, equal for the variants of one phrase.

A phrase's key is the sum of its stems' hashes. So "number of sensors" is "sensor number",
"agent's goal" is "goal of the agent" and "real-time" is "real time".
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from termatlas.morphology import Tokens, analyse, stem

KEY = np.uint32  # sums wrap around

LINKING_WORDS = frozenset(["of", "the", "a", "an", "s"])
WORD_PART = re.compile(r"[^\W_]+[+#]*")
# Spelt both ways: "multi-agent" and "multiagent".
HYPHENATED_PREFIX = re.compile(r"\b(multi|non|semi|pre|re|co|sub|inter|meta|anti|auto|bi)-")


def text_key(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


@lru_cache(200_000)
def word_key(lemma: str) -> int:
    """Zero for punctuation and linking words, which do not tell phrases apart."""
    parts = WORD_PART.findall(joined_prefixes(lemma))
    stems = (stem(part) for part in parts if part not in LINKING_WORDS)
    return sum(map(text_key, stems)) % 2**32


def joined_prefixes(text: str) -> str:
    return HYPHENATED_PREFIX.sub(r"\1", text)


def token_keys(tokens: Tokens) -> np.ndarray:
    return np.fromiter(map(word_key, tokens.lemmas), KEY, len(tokens.lemmas))[tokens.lemma]


def span_sums(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(values) + 1, values.dtype)
    np.cumsum(values, out=totals[1:])
    return totals[ends] - totals[starts]


def phrase_keys(phrases: Sequence[str], language: str) -> np.ndarray:
    """The keys of phrases that stand alone, such as an author's keywords."""
    if not phrases:
        return np.empty(0, KEY)
    tokens = analyse("\n".join(phrases), language)
    bounds = np.searchsorted(tokens.start, np.cumsum([0, *(len(text) + 1 for text in phrases)]))
    return span_sums(token_keys(tokens), bounds[:-1], bounds[1:])


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each of `keys` is in `sorted_keys`, which is not empty, and whether it is there."""
    places = np.minimum(np.searchsorted(sorted_keys, keys), len(sorted_keys) - 1)
    return places, sorted_keys[places] == keys
