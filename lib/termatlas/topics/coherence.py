"""C_v and NPMI (Röder, Both and Hinneburg 2015), to the same values as gensim's."""

from dataclasses import dataclass

import numpy as np

from termatlas.topics.papers import NumberedPapers

TOP_TERMS = 20
C_V_WINDOW = 110
NPMI_WINDOW = 10
EPSILON = 1e-12


@dataclass(frozen=True)
class Windows:
    """Of `total` sliding windows, how many hold each pair of each topic's top terms."""

    total: int
    pairs: np.ndarray  # topics, terms, terms; a term's own windows are on the diagonal

    def __add__(self, other: "Windows") -> "Windows":
        return Windows(self.total + other.total, self.pairs + other.pairs)

    def association(self) -> np.ndarray:
        joint = self.pairs / self.total
        alone = np.diagonal(joint, axis1=1, axis2=2)
        independent = alone[:, :, None] * alone[:, None, :]
        return np.log((joint + EPSILON) / independent) / -np.log(joint + EPSILON)

    def npmi(self) -> float:
        distinct_pairs = ~np.eye(self.pairs.shape[1], dtype=bool)
        return float(self.association()[:, distinct_pairs].mean())

    def c_v(self) -> float:
        terms = self.association()
        topic = terms.sum(axis=1, keepdims=True)
        norms = np.linalg.norm(terms, axis=2) * np.linalg.norm(topic, axis=2)
        return float(((terms * topic).sum(axis=2) / norms).mean())


def largest(values: np.ndarray, top: int) -> np.ndarray:
    """The places of the largest values, largest first; of equals, the earliest first."""
    if len(values) <= top:
        return np.argsort(-values, kind="stable")
    contenders = np.flatnonzero(values >= np.partition(values, -top)[-top])
    return contenders[np.argsort(-values[contenders], kind="stable")[:top]]


def top_terms(probabilities: np.ndarray, top: int = TOP_TERMS) -> np.ndarray:
    """For a terms-by-topics matrix, a row of term numbers for each topic."""
    return np.stack([largest(topic, top) for topic in probabilities.T])


def count_windows(batch: NumberedPapers, tops: np.ndarray, width: int) -> Windows:
    """A paper shorter than `width` is one window."""
    is_top = np.zeros(batch.terms + 1, bool)
    is_top[tops] = True
    places = np.flatnonzero(is_top[batch.tokens])
    terms = batch.tokens[places]
    papers = np.searchsorted(batch.offsets, places, side="right") - 1
    windows = np.maximum(np.diff(batch.offsets) - width + 1, 1)
    # A window is named by the place of its first token.
    first = np.maximum(places - width + 1, batch.offsets[papers])
    final = (batch.offsets[:-1] + windows - 1)[papers]
    starts, ends = stays(terms, places, first)
    spans = terms[starts], first[starts], np.minimum(ends, final[starts])
    pairs = [count_overlaps(top, batch.terms, *spans) for top in tops]
    return Windows(int(windows.sum()), np.stack(pairs))


def stays(
    terms: np.ndarray, places: np.ndarray, first: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens whose entry makes their term present, and the last window of each such stay.

    gensim drops a term as soon as any of its tokens leaves the window, even if another is still
    inside. Published figures include this, so we do the same.
    """
    stride = int(places.max(initial=0)) + 1
    token_of = np.argsort(terms, kind="stable")
    by_term = (terms * np.int64(stride) + places)[token_of]
    leaving = np.searchsorted(by_term, (terms * np.int64(stride) + first)[token_of])
    is_new = np.diff(leaving, prepend=-1) > 0
    ends = np.full(len(terms), -1)
    ends[token_of[is_new]] = by_term[leaving[is_new]] % stride
    starts = np.flatnonzero(ends >= 0)
    return starts, ends[starts]


def count_overlaps(
    top: np.ndarray, vocabulary: int, terms: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """The windows that each pair of `top` shares, from stays ordered by their first window."""
    size = len(top)
    rank_of = np.full(vocabulary, -1, np.int32)
    rank_of[top] = np.arange(size)
    chosen = np.flatnonzero(rank_of[terms] >= 0)
    ranks, first, last = rank_of[terms[chosen]], first[chosen], last[chosen]
    later = np.searchsorted(first, last, side="right") - np.arange(len(first)) - 1
    one = np.repeat(np.arange(len(first)), later)
    other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(later) - later, later)
    shared = np.minimum(last[one], last[other]) - first[other] + 1
    pairs = np.bincount(ranks[one] * size + ranks[other], shared, size * size).reshape(size, size)
    return pairs + pairs.T + np.diag(np.bincount(ranks, last - first + 1, size))
