"""The learned ranker's inputs: a candidate's own features, and the evidence of other papers."""

import numpy as np

from termatlas.keyphrases.batch import CandidateBatch
from termatlas.keyphrases.candidates import TRAITS
from termatlas.keyphrases.features import FEATURES
from termatlas.keyphrases.tally import (
    CHOSEN,
    OFFERED,
    PAPERS,
    PHRASE,
    TRAIT_MARKS,
    WORDS,
    Sightings,
)

# A rate of choice starts at the usual one, as if so many candidates had been seen at it.
USUAL_RATE, PRIOR_CANDIDATES = 0.04, 15
# Below this many papers a corpus says little, and above the other it says no more.
SMALL_CORPUS, LARGE_CORPUS = 10, 300
INPUT_COUNT = len(FEATURES) + len(TRAITS) + 30


def ranker_inputs(batch: CandidateBatch, known: Sightings, corpus: Sightings) -> np.ndarray:
    """`known` comes from the ranker's training papers, `corpus` from the papers at hand."""
    has_corpus = corpus.totals[:, PAPERS] >= SMALL_CORPUS
    has_authors = corpus.totals[:, CHOSEN] >= SMALL_CORPUS
    columns = [
        *rarity(batch, known),
        *popularity(batch, known),
        *choice_rate(known.marks[:, TRAIT_MARKS]).T,
        *(np.log(np.minimum(corpus.totals[:, [PAPERS, CHOSEN]], LARGE_CORPUS) + 1) / 3).T,
        *(column * has_corpus for column in rarity(batch, corpus)),
        *(column * has_authors for column in popularity(batch, corpus)),
    ]
    return np.hstack([batch.features, np.array(columns, np.float32).T])


def commonness(seen: Sightings) -> np.ndarray:
    """0 for what no other paper has, and 6 for what all have, whatever the number of papers."""
    return np.log1p(400 * seen.marks[..., PAPERS] / (seen.totals[:, [PAPERS]] + 20))


def rarity(batch: CandidateBatch, seen: Sightings) -> list[np.ndarray]:
    common = commonness(seen)
    tfidf = batch["count"] + np.log(6.5 - common[:, PHRASE])
    return [common[:, PHRASE], tfidf - batch.paper_max(tfidf), *over_words(batch, common[:, WORDS])]


def popularity(batch: CandidateBatch, seen: Sightings) -> list[np.ndarray]:
    phrase = seen.marks[:, PHRASE]
    # In a very large corpus every common phrase has been some author's keyword.
    scale = 1000 / np.maximum(seen.totals[:, CHOSEN], 1000)
    return [
        np.log1p(phrase[:, CHOSEN] * scale),
        choice_rate(phrase),
        *over_words(batch, choice_rate(seen.marks[:, WORDS])),
    ]


def choice_rate(counts: np.ndarray) -> np.ndarray:
    """The logarithm of how much more often than usual authors chose such a candidate."""
    expected = USUAL_RATE * (counts[..., OFFERED] + PRIOR_CANDIDATES)
    return np.log((counts[..., CHOSEN] + USUAL_RATE * PRIOR_CANDIDATES) / expected)


def over_words(batch: CandidateBatch, values: np.ndarray) -> list[np.ndarray]:
    """The mean, least, greatest, first and last of the values of a phrase's words."""
    is_word = batch.words != 0
    values = np.where(is_word, values, values[:, :1])
    last = np.minimum(batch["words"].astype(int), values.shape[1]) - 1
    mean = (values * is_word).sum(1) / np.maximum(is_word.sum(1), 1)
    return [mean, values.min(1), values.max(1), values[:, 0], values[np.arange(len(last)), last]]
