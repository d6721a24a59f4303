"""Counts as LDA sees them. Raw ones let common words, repetition and long papers rule the fit."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

REPEAT_POWER = 0.4
RARITY_POWER = 0.5
LENGTH_POWER = 0.25


@dataclass(frozen=True)
class Weighting:
    rarity: np.ndarray | None = None  # by term; with none, counts stay as they are
    mean_length: float = 1

    def __call__(self, counts: csr_array) -> csr_array:
        if self.rarity is None:
            return counts
        # NumPy's float32 powers differ in their last digit from one CPU to another.
        lengths = np.maximum(counts.sum(axis=1).astype(np.float64), 1)
        values = np.power(counts.data, REPEAT_POWER, dtype=np.float64)
        values *= self.rarity[counts.indices]
        values *= np.repeat((self.mean_length / lengths) ** LENGTH_POWER, np.diff(counts.indptr))
        return with_values(counts, values.astype(np.float32))


def choose_weighting(usage: np.ndarray, papers: int, method: str) -> Weighting:
    """`usage` holds each term's papers and its tokens."""
    if method == "plain":
        return Weighting()
    return Weighting(rarity(usage[0], papers), float(usage[1].sum() / max(papers, 1)))


def rarity(term_papers: np.ndarray, papers: int) -> np.ndarray:
    return (np.log((papers + 1) / np.maximum(term_papers, 1)) ** RARITY_POWER).astype(np.float32)


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
