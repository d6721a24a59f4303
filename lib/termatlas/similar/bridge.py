"""From Russian keys to English ones, by dictionaries and by the sound of cognates.

A word is shared out among its translations before it is weighted, as in Darwish and Oard's
probabilistic structured queries (2003).
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from termatlas.letters import is_russian
from termatlas.similar.census import Census
from termatlas.similar.dictionary import Entry
from termatlas.similar.profiles import PHRASE_WEIGHT, Lexicon, sound_key
from termatlas.similar.stems import joined, key_of, sound
from termatlas.similar.uses import numbering

Links = dict[tuple[str, str], float]  # a Russian key and an English one, and the evidence for them

# Evidence is measured in first senses of a dictionary.
SAME_SOUND, SAME_FIRST_SOUNDS = 2.0, 0.6
UNTRANSLATED = 0.1  # for leaving a word as it is, so that a poor link takes little of it
MIN_SHARE = 0.05
MAX_PHRASE_READINGS = 100


def links_of(entries: Iterable[Entry]) -> Links:
    """Entries must be in lemmas. Two phrases also hint that their words belong together."""
    links: Links = defaultdict(float)
    for entry in entries:
        ru, en = key_of(entry.ru), key_of(entry.en)
        if not is_russian(ru) or is_russian(en) or not en:
            continue
        links[ru, en] += entry.weight
        if " " in ru and " " in en:
            for pair, share in word_links(ru.split(), en.split()):
                links[pair] += entry.weight * share
    return links


def word_links(russian: list[str], english: list[str]) -> list[tuple[tuple[str, str], float]]:
    """Cognates pair off, and each of the other words may be any of the others."""
    shared = set(map(likeness, russian)) & set(map(likeness, english))
    russian = [word for word in russian if likeness(word) not in shared and is_russian(word)]
    english = [word for word in english if likeness(word) not in shared]
    pairs = list(itertools.product(russian, english))
    return [(pair, 1 / len(pairs)) for pair in pairs]


def likeness(stem: str) -> str:
    """Equal for cognates, and for a Latin-script word that stands in both languages."""
    return sound_key(stem, russian=False) or stem


def build_lexicon(census: Census, links: Links) -> Lexicon:
    number = {key: place for place, key in enumerate(census.keys)}
    sounding = defaultdict(list)
    for key in census.keys:
        if name := sound_key(key, is_russian(key)):
            sounding[name].append(key)
    inside: Links = defaultdict(float, cognate_links(sounding))
    outside = {(name, key): 1.0 for name, keys in sounding.items() for key in keys}
    for (ru, en), weight in links.items():
        if ru in number and en in number:
            inside[ru, en] += weight
        elif ru in number or en in number:
            outside[(en, ru) if ru in number else (ru, en)] = weight
    inside |= phrase_links(number, inside)

    meanings = shared_out(matrix(inside, number, number), census.commonness(census.papers))
    papers = np.minimum(meanings.T @ census.papers, census.totals)
    rarity = -np.log(np.maximum(census.commonness(papers), 1 / (census.totals.sum() + 1)))
    rarity *= [PHRASE_WEIGHT if " " in key else 1 for key in census.keys]
    others = numbering()
    rows = sparse.vstack([meanings, rows_to_one(matrix(outside, others, number)) @ meanings], "csr")
    share, rarity = rows.data.astype(np.float32), rarity.astype(np.float32)
    return Lexicon([*census.keys, *others], rows.indptr, rows.indices, share, rarity)


def cognate_links(sounding: Mapping[str, list[str]]) -> Links:
    return {
        (ru, en): SAME_SOUND if sound(ru) == sound(en) else SAME_FIRST_SOUNDS
        for keys in sounding.values()
        if is_russian(keys[0])
        for en in sounding.get(sound_key(keys[0], russian=False), [])
        for ru in keys
    }


def phrase_links(keys: Mapping[str, int], links: Links) -> Links:
    """The phrases of the corpus that are word-for-word translations of each other."""
    translations = defaultdict(list)
    for ru, en in sorted(links, key=links.__getitem__, reverse=True):
        translations[ru].append(en)
    found: Links = {}
    for phrase in keys:
        if " " in phrase and is_russian(phrase):
            choices = [translations.get(word, [word]) for word in phrase.split()]
            for reading in itertools.islice(itertools.product(*choices), MAX_PHRASE_READINGS):
                english = joined(" ".join(reading).split())
                if english in keys and not is_russian(english):
                    found[phrase, english] = links.get((phrase, english), 0) + SAME_SOUND
    return found


def shared_out(links: sparse.csr_array, commonness: np.ndarray) -> sparse.csr_array:
    """Rows that sum to 1. A true translation is about as common as the word itself."""
    cells = links.tocoo()
    ratio = commonness[cells.row] / commonness[cells.col]
    cells.data = cells.data * np.minimum(ratio, 1 / ratio)
    shares = rows_to_one(cells + UNTRANSLATED * sparse.eye_array(len(commonness)))
    shares.data[shares.data < MIN_SHARE] = 0
    shares.eliminate_zeros()
    return (shares + sparse.diags_array(1.0 * (shares.sum(axis=1) == 0))).tocsr()


def matrix(links: Links, rows: Mapping[str, int], columns: Mapping[str, int]) -> sparse.csr_array:
    cells = np.array([(rows[a], columns[b]) for a, b in links], np.int32).reshape(-1, 2)
    return sparse.csr_array((list(links.values()), cells.T), (len(rows), len(columns)), float)


def rows_to_one(weights: sparse.csr_array) -> sparse.csr_array:
    return (sparse.diags_array(1 / weights.sum(axis=1)) @ weights).tocsr()
