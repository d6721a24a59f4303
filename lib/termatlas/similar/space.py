"""The one space in which terms, papers and queries of both languages are vectors."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain

import msgspec
import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas.letters import is_russian
from termatlas.paper import LANGUAGES
from termatlas.paths import write_bytes
from termatlas.similar import bridge
from termatlas.similar.bridge import WIDTH, unit, words_of
from termatlas.similar.centring import centred, fit_centres
from termatlas.similar.dictionary import TermPair
from termatlas.similar.uses import Uses, in_batches

SPACE_FILE = "space.json"  # in the stage's folder
COUNT_POWER, RARITY_POWER = 0.7, 0.5  # TF-IDF, with both parts damped
MIN_ALIGNED_COSINE = 0.5
UNLIKE_TRANSLATION = 0.2  # added to its cosine, so that one that the bridge lacks counts too
KEY_TERMS = 40

Translations = dict[str, dict[str, float]]  # a Russian word's English ones, with their weights


class Space(msgspec.Struct, frozen=True):
    """What a corpus adds to the bridge. With no arguments, it is the bridge alone."""

    translations: Translations = {}
    rarity: dict[str, float] = {}
    unseen_rarity: float = 1.0
    centres: dict[str, list[float]] = {}  # by language

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """A word that the user's dictionary or the authors translate moves toward that."""
        vectors = bridge.word_vectors(words)
        moved = [place for place, word in enumerate(words) if word in self.translations]
        for place in moved:
            english = self.translations[words[place]]
            pull = np.array(list(english.values())) @ bridge.word_vectors(list(english))
            vectors[place] = unit(vectors[place] + pull)
        return vectors

    def term_vectors(self, terms: Sequence[str]) -> np.ndarray:
        """A unit vector for each lemma or phrase of lemmas."""
        split = [words_of(term) or [term] for term in terms]
        places = {word: place for place, word in enumerate(dict.fromkeys(chain(*split)))}
        vectors, sums = self.word_vectors(list(places)), np.zeros((len(terms), WIDTH), np.float32)
        for position in range(max(map(len, split), default=0)):
            rows = [row for row, words in enumerate(split) if position < len(words)]
            sums[rows] += vectors[[places[split[row][position]] for row in rows]]
        return unit(sums)

    def term_rarity(self, term: str) -> float:
        """A phrase is as telling as its words together."""
        if term in self.rarity:
            return self.rarity[term]
        return sum(self.rarity.get(word, self.unseen_rarity) for word in words_of(term))

    def weights(self, uses: Uses) -> np.ndarray:
        rarity = np.fromiter(map(self.term_rarity, uses.terms), np.float32)
        return uses.times.astype(np.float32) ** COUNT_POWER * rarity[uses.term]

    def paper_vectors(self, papers: pa.Table) -> np.ndarray:
        """A unit vector for each row of PAPER_TERMS, or zeros if it has no word."""
        return centred(self.uncentred(papers), papers["language"].to_pylist(), self.centres)

    def uncentred(self, papers: pa.Table) -> np.ndarray:
        batches = (uses.words() for uses in in_batches(papers))
        sums = [weighted_sums(b, self.weights(b), self.word_vectors(b.terms)) for b in batches]
        return np.vstack(sums)

    def key_terms(self, papers: pa.Table) -> Iterator[dict[str, float]]:
        """Each paper's weightiest words and phrases."""
        for uses in in_batches(papers):
            weights = self.weights(uses)
            for own in uses.by_paper():
                best = own.start + np.argsort(-weights[own], kind="stable")[:KEY_TERMS]
                terms = [uses.terms[term] for term in uses.term[best].tolist()]
                yield dict(zip(terms, weights[best].tolist(), strict=True))


def weighted_sums(uses: Uses, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Paper by paper, so that no digit depends on which papers share a batch."""
    sums = [weights[own] @ vectors[uses.term[own]] for own in uses.by_paper()]
    return unit(np.array(sums, np.float32).reshape(uses.papers, vectors.shape[1]))


def fit_space(papers: pa.Table, pairs: Iterable[TermPair] = ()) -> tuple[Space, np.ndarray]:
    """From rows of PAPER_TERMS, and `pairs` in lemmas. Also gives those papers' vectors."""
    words = Uses.of(papers).words()
    language = np.array([LANGUAGES.index(name) for name in papers["language"].to_pylist()], int)
    totals = np.bincount(language, minlength=len(LANGUAGES))
    cells = words.term * len(LANGUAGES) + language[words.paper]
    users = np.bincount(cells, minlength=len(words.terms) * len(LANGUAGES))
    users = users.reshape(-1, len(LANGUAGES))
    # Over the whole corpus, every word of the smaller language would pass for rare.
    in_own_language = ((users - 1) / np.maximum(totals, 1)).max(axis=1)
    share = np.maximum(users.sum(axis=1) / (len(papers) + 1), in_own_language)
    rarity = dict(zip(words.terms, rarity_of(share).tolist(), strict=True))
    space = Space(word_translations(pairs, rarity), rarity, float(rarity_of(1 / (len(papers) + 2))))
    vectors, languages = space.uncentred(papers), papers["language"].to_pylist()
    centres = {name: centre.tolist() for name, centre in fit_centres(vectors, languages).items()}
    return msgspec.structs.replace(space, centres=centres), centred(vectors, languages, centres)


def rarity_of(share: np.ndarray | float) -> np.ndarray:
    return np.round((-np.log(share)) ** RARITY_POWER, 3)


def word_translations(pairs: Iterable[TermPair], used: Container[str]) -> Translations:
    """Of a dictionary's many senses, those count that are in use and close to the word."""
    found: Translations = defaultdict(lambda: defaultdict(float))
    for pair in pairs:
        russian = [word for word in words_of(pair.ru) if is_russian(word)]
        english = [word for word in words_of(pair.en) if not is_russian(word)]
        if len(russian) == len(english) > 0 and all(word in used for word in english):
            cosines = bridge.word_vectors(russian) @ bridge.word_vectors(english).T
            for ru, en in aligned(cosines):
                likeness = max(float(cosines[ru, en]), 0) + UNLIKE_TRANSLATION
                found[russian[ru]][english[en]] += pair.weight * likeness
    return {
        ru: {en: round(weight / sum(english.values()), 3) for en, weight in english.items()}
        for ru, english in found.items()
    }


def aligned(cosines: np.ndarray) -> Iterator[tuple[int, int]]:
    """Pairs the words of a term and its translation, the last two by elimination."""
    left = cosines.copy()
    for remaining in range(len(left), 0, -1):
        row, column = divmod(int(left.argmax()), len(left))
        if remaining > 1 and left[row, column] < MIN_ALIGNED_COSINE:
            return
        yield row, column
        left[row] = left[:, column] = -np.inf


def save_space(space: Space, folder: UPath) -> None:
    write_bytes(folder / SPACE_FILE, msgspec.json.encode(space))


def load_space(folder: UPath) -> Space:
    return msgspec.json.decode((folder / SPACE_FILE).read_bytes(), type=Space)
