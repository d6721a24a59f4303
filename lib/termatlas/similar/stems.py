"""The keys by which papers are compared: stems of words, and sets of stems for phrases."""

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from importlib.resources import files

from termatlas.letters import is_russian, lowered
from termatlas.terms.stop_lists import built_in

WORD = re.compile(r"[^\W_]+[+#]*")
MIN_STEM = 3
MIN_COGNATE = 4  # shorter stems sound alike by chance: пол and pole, род and rod

# In order. English h is Russian г in loans (гипотеза), and c is к or ц.
ENGLISH_SOUNDS = {
    "ph": "f", "th": "t", "rh": "r", "ch": "k", "sh": "ш", "qu": "kv", "x": "ks", "ae": "e",
    "au": "av", "eu": "ei", "ou": "u", "oo": "u", "ee": "i", "ui": "vi", "h": "g", "c": "k",
    "w": "v", "y": "i", "z": "s",
}  # fmt: skip
RUSSIAN_SOUNDS = str.maketrans("абвгдежзийклмнопрстуфхцэюя", "abvgdejsiiklmnoprstufkkeua", "ьъ")
DOUBLED = re.compile(r"(.)(?=\1)")


def words_of(term: str) -> list[str]:
    """Hyphens part words too, as the languages disagree on where they stand."""
    words = WORD.findall(lowered(term))
    if len(words) == 1:
        return words
    return [word for word in words if len(word) > 1 and word not in built_in("general")]


@lru_cache(maxsize=500_000)
def key_of(term: str) -> str:
    """семантика and семантический have one key, and so have text analysis and analysis of text."""
    return joined(map(stem, words_of(term)))


def without_parts(terms: Collection[str]) -> list[str]:
    """Drops the words of the phrases among them."""
    inside = {stem for term in terms if " " in (key := key_of(term)) for stem in key.split()}
    return [term for term in terms if key_of(term) not in inside]


def joined(stems: Iterable[str]) -> str:
    return " ".join(sorted(stems))


def stem(lemma: str) -> str:
    known = suffixes("ru" if is_russian(lemma) else "en")
    # A long suffix must leave a long stem, or "sentence" and "station" would lose their roots.
    shortest = max(MIN_STEM, min(len(lemma) - 2, MIN_COGNATE))
    for length in range(shortest, len(lemma)):
        if lemma[length:] in known:
            return lemma[:length]
    return lemma


def sound(key: str) -> str | None:
    """A stem spelled as it sounds, which for Greek and Latin words is alike in both languages."""
    if len(key) < MIN_COGNATE or not key.isalpha():
        return None
    if is_russian(key):
        return DOUBLED.sub("", key.translate(RUSSIAN_SOUNDS))
    for letters, spoken in ENGLISH_SOUNDS.items():
        key = key.replace(letters, spoken)
    return DOUBLED.sub("", key)


@cache
def suffixes(language: str) -> frozenset[str]:
    listed = files(__package__) / f"suffixes_{language}.txt"
    return frozenset(listed.read_text("utf-8").split())
