"""The one loop that NumPy cannot do fast."""

import numba
import numpy as np


# Not fastmath, with which each CPU orders the sums in its own way.
@numba.njit(cache=True, error_model="numpy")
def spread_cells(
    starts: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
    mixtures: np.ndarray,
    topics: np.ndarray,
    fitted: np.ndarray,
    by_paper: np.ndarray,
    by_term: np.ndarray,
) -> None:
    """Fills `fitted` = mixtures @ topics.T at each cell of a CSR matrix.

    With ratios = values / fitted, also adds ratios @ topics to `by_paper`, and
    ratios.T @ mixtures to `by_term`.
    """
    count = topics.shape[1]
    for paper in range(len(starts) - 1):
        for cell in range(np.uint64(starts[paper]), np.uint64(starts[paper + 1])):
            term = np.uint64(terms[cell])
            chance = np.float32(0)
            for topic in range(count):
                chance += mixtures[paper, topic] * topics[term, topic]
            fitted[cell] = chance
            ratio = values[cell] / chance
            for topic in range(count):
                by_paper[paper, topic] += ratio * topics[term, topic]
                by_term[term, topic] += ratio * mixtures[paper, topic]
