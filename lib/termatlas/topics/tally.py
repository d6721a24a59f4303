"""What a model makes of the real, unweighted tokens, in sums that batches can add up."""

from dataclasses import dataclass

import numpy as np

from termatlas.topics import coherence, lda
from termatlas.topics.coherence import Windows, count_windows
from termatlas.topics.lda import Model
from termatlas.topics.papers import NumberedPapers
from termatlas.topics.weighting import with_values


@dataclass(frozen=True)
class Tally:
    tokens: np.ndarray  # terms by topics
    squares: np.ndarray  # the same, with each paper's part squared
    paper_squares: np.ndarray  # by topic: the sum of each paper's squared tokens
    wide: Windows
    narrow: Windows

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(value + getattr(other, name) for name, value in vars(self).items()))

    def term_spread(self) -> np.ndarray:
        """Terms by topics: the effective number of papers that the tokens come from."""
        return self.tokens**2 / np.maximum(self.squares, 1e-30)

    def topic_spread(self) -> np.ndarray:
        return self.tokens.sum(axis=0) ** 2 / np.maximum(self.paper_squares, 1e-30)


def tally(batch: NumberedPapers, model: Model, mixtures: np.ndarray) -> Tally:
    counts = batch.counts
    real = lda.assign(counts, mixtures, model.topics)
    ratios = (counts.data / real.fitted).astype(np.float64)
    squared = with_values(counts, ratios**2)
    tops = coherence.top_terms(model.topics)
    return Tally(
        tokens=real.by_term.astype(np.float64),
        squares=(squared.T @ mixtures**2) * model.topics.astype(np.float64) ** 2,
        paper_squares=(real.by_paper.astype(np.float64) ** 2).sum(axis=0),
        wide=count_windows(batch, tops, coherence.C_V_WINDOW),
        narrow=count_windows(batch, tops, coherence.NPMI_WINDOW),
    )
