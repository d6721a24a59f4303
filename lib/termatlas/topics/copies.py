"""Asked for more topics than a corpus has subjects, LDA gives one subject twice."""

import numpy as np

from termatlas.topics.coherence import TOP_TERMS, top_terms
from termatlas.topics.lda import Model

ROUNDS = 50
# In a tiny vocabulary any two long lists overlap, so shorter ones are compared.
TERMS_PER_TOP_TERM = 4


def without_copies(model: Model) -> Model:
    """Two topics that share half their top terms divide those between them.

    Each keeps the terms that are likelier in it, so each is left with what sets it apart.
    """
    topics = model.topics.copy()
    top = min(TOP_TERMS, len(topics) // TERMS_PER_TOP_TERM)
    for _ in range(ROUNDS):
        tops = top_terms(topics, top)
        pairs = copies(tops)
        if not len(pairs):
            break
        for one, other in pairs:
            divide(topics[:, one], topics[:, other], np.intersect1d(tops[one], tops[other]))
        topics /= topics.sum(axis=0, dtype=np.float64)
    return Model(topics, model.prior)


def copies(tops: np.ndarray) -> np.ndarray:
    """The pairs of topics that have half or more of their `tops` in common."""
    terms, columns = np.unique(tops, return_inverse=True)
    holds = np.zeros((len(tops), len(terms)), np.float32)
    np.put_along_axis(holds, columns.reshape(tops.shape), 1, axis=1)
    return np.argwhere(np.triu(holds @ holds.T, 1) >= tops.shape[1] / 2)


def diversity(tops: np.ndarray) -> float:
    """The share of distinct terms in the topics' `tops`. A copy of an earlier topic adds none."""
    return len(np.unique(np.delete(tops, copies(tops)[:, 1], axis=0))) / tops.size


def divide(one: np.ndarray, other: np.ndarray, shared: np.ndarray) -> None:
    """Changes both topics in place. Each gets half of the terms, however alike they are."""
    leaning = shared[np.argsort(one[shared] / other[shared], kind="stable")]
    for loser, lost in zip((one, other), np.array_split(leaning, 2), strict=True):
        loser[lost] = loser.min()
