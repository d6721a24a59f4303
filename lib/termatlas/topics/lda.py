"""LDA by variational EM (Blei, Ng and Jordan 2003), on counts that may be fractional."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

TERM_PRIOR = 0.05
INFERENCE_PASSES = 15
LEAST_PRIOR = 0.02
TINY = 1e-30  # stands for a zero divisor
LEAST_SHARE = 1e-12  # keeps float32 products away from the slow, denormal numbers


@dataclass(frozen=True)
class Model:
    topics: np.ndarray  # terms by topics; each column sums to 1
    prior: np.ndarray  # the Dirichlet prior on a paper's topics


@dataclass(frozen=True)
class Assignment:
    """How the cells of a papers-by-terms matrix divide among the topics."""

    by_paper: np.ndarray
    by_term: np.ndarray
    fitted: np.ndarray  # each cell's probability


def assign(matrix: csr_array, mixtures: np.ndarray, topics: np.ndarray) -> Assignment:
    from termatlas.topics.kernel import spread_cells

    mixtures = np.ascontiguousarray(mixtures, np.float32)
    topics = np.ascontiguousarray(topics, np.float32)
    by_paper, by_term = np.zeros_like(mixtures), np.zeros_like(topics)
    fitted = np.empty_like(matrix.data)
    cells = matrix.indptr, matrix.indices, matrix.data
    spread_cells(*cells, mixtures, topics, fitted, by_paper, by_term)
    return Assignment(by_paper * mixtures, by_term * topics, fitted)


def rows_to_one(matrix: np.ndarray) -> np.ndarray:
    return matrix / matrix.sum(axis=1, keepdims=True)


def to_topics(by_term: np.ndarray) -> np.ndarray:
    smoothed = by_term + np.float32(TERM_PRIOR)
    return smoothed / np.einsum("tk->k", smoothed, dtype=np.float64).astype(np.float32)


def to_mixtures(by_paper: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return np.maximum(rows_to_one(np.exp(digamma(by_paper + prior))), LEAST_SHARE)


def learn_prior(by_paper: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """A step of Minka's fixed point (Estimating a Dirichlet distribution, 2000)."""
    gain = (digamma(by_paper + prior) - digamma(prior)).sum(axis=0)
    cost = (digamma(by_paper.sum(axis=1) + prior.sum()) - digamma(prior.sum())).sum()
    return np.maximum(prior * gain / cost, LEAST_PRIOR)


def infer(matrix: csr_array, model: Model) -> np.ndarray:
    """Each paper's mixture of the model's topics."""
    mixtures = rows_to_one(np.ones((matrix.shape[0], len(model.prior))))
    for _ in range(INFERENCE_PASSES):
        mixtures = to_mixtures(assign(matrix, mixtures, model.topics).by_paper, model.prior)
    return mixtures


def fit(matrix: csr_array, topics: np.ndarray, passes: int) -> tuple[Model, float]:
    """The model that `topics` lead to, and its log-likelihood for each unit of `matrix`."""
    count = topics.shape[1]
    prior = np.full(count, 1 / count)
    mixtures = np.full((matrix.shape[0], count), 1 / count)
    for done in range(passes):
        assigned = assign(matrix, mixtures, topics)
        # While papers are still undecided, a learned prior would keep them so.
        if done > passes // 2:
            prior = learn_prior(assigned.by_paper, prior)
        topics, mixtures = to_topics(assigned.by_term), to_mixtures(assigned.by_paper, prior)
    likelihood = log_likelihood(matrix, assigned.fitted) / matrix.data.sum(dtype=np.float64)
    return Model(topics, prior), float(likelihood)


def log_likelihood(matrix: csr_array, fitted: np.ndarray) -> float:
    return float((matrix.data * np.log(fitted, dtype=np.float64)).sum())
