"""What a model makes of the real, unweighted tokens, in sums that batches can add up."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from termatlas.topics import coherence, lda
from termatlas.topics.coherence import Windows, count_windows
from termatlas.topics.lda import TINY, Model
from termatlas.topics.papers import NumberedPapers
from termatlas.topics.weighting import with_values


@dataclass(frozen=True)
class TopicSums:
    """The last axis of each array is the topics. A topic's members have it as their largest."""

    tokens: np.ndarray  # by term
    squares: np.ndarray  # the same, with each paper's part squared
    paper_squares: np.ndarray  # the sum of each paper's squared tokens
    paper_tokens: np.ndarray  # by term: its tokens in each paper, times the paper's share
    members: np.ndarray
    term_members: np.ndarray  # by term: the members that use it
    year_members: np.ndarray
    year_shares: np.ndarray  # by year: the sum of its papers' shares
    wide: Windows
    narrow: Windows

    def __add__(self, other: "TopicSums") -> "TopicSums":
        return TopicSums(*(value + getattr(other, name) for name, value in vars(self).items()))

    def term_spread(self) -> np.ndarray:
        """Terms by topics: the effective number of papers that the tokens come from."""
        return self.tokens**2 / np.maximum(self.squares, TINY)

    def topic_spread(self) -> np.ndarray:
        return self.tokens.sum(axis=0) ** 2 / np.maximum(self.paper_squares, TINY)


def tally(batch: NumberedPapers, model: Model, mixtures: np.ndarray, years: list[int]) -> TopicSums:
    counts = batch.counts
    real = lda.assign(counts, mixtures, model.topics)
    by_paper = real.by_paper.astype(np.float64)
    shares = by_paper / np.maximum(by_paper.sum(axis=1, keepdims=True), TINY)
    is_member = memberships(shares).astype(np.float32)
    in_year = csr_array(np.array(years)[:, None] == batch.years)
    squared = with_values(counts, np.square(counts.data / real.fitted, dtype=np.float64))
    tops = coherence.top_terms(model.topics)
    return TopicSums(
        tokens=real.by_term.astype(np.float64),
        squares=(squared.T @ mixtures**2) * model.topics.astype(np.float64) ** 2,
        paper_squares=(by_paper**2).sum(axis=0),
        paper_tokens=counts.T @ shares,
        members=is_member.sum(axis=0),
        term_members=counts.sign().T @ is_member,
        year_members=in_year @ is_member,
        year_shares=in_year @ shares,
        wide=count_windows(batch, tops, coherence.C_V_WINDOW),
        narrow=count_windows(batch, tops, coherence.NPMI_WINDOW),
    )


def memberships(shares: np.ndarray) -> np.ndarray:
    """Papers by topics: marks each paper's largest share, if it has any."""
    return (np.arange(shares.shape[1]) == shares.argmax(axis=1)[:, None]) & (shares > 0)
