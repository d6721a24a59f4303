"""Where a fit starts. EM stays near its start, so this decides most of a model's quality."""

import warnings

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from termatlas.topics.lda import to_topics
from termatlas.topics.weighting import rarity, with_values

MAX_AXES = 200
POWER_ITERATIONS = 5
CLUSTERINGS = 10
CLUSTERING_PASSES = 30
# The part of a starting topic that is the whole corpus, so that any term can still join it.
BACKGROUND = 0.3
GAMMA_SHAPE = 100
SEEDS = 2**32  # that scikit-learn takes


def random_start(terms: int, count: int, random: Generator) -> np.ndarray:
    """Nearly uniform topics, as gensim and MLlib draw them."""
    return to_topics(random.gamma(GAMMA_SHAPE, 1 / GAMMA_SHAPE, (terms, count)))


def clustered_start(matrix: csr_array, count: int, axes: int, random: Generator) -> np.ndarray:
    """A topic for each cluster of papers, found along the corpus's main `axes`."""
    matrix = matrix[np.flatnonzero(np.diff(matrix.indptr))]
    clusters = cluster_papers(matrix, count, min(axes, MAX_AXES), int(random.integers(SEEDS)))
    members = np.eye(count, dtype=np.float32)[clusters]
    return to_topics(matrix.T @ ((1 - BACKGROUND) * members + BACKGROUND * members.mean(axis=0)))


def cluster_papers(matrix: csr_array, count: int, axes: int, seed: int) -> np.ndarray:
    """Each paper's cluster. Rare terms count once more, because they tell fields apart."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    term_papers = np.bincount(matrix.indices, minlength=matrix.shape[1])
    values = matrix.data * rarity(term_papers, matrix.shape[0])[matrix.indices]
    vectors, lengths, _ = randomized_svd(
        normalize(with_values(matrix, values)), axes, n_iter=POWER_ITERATIONS, random_state=seed
    )
    places = vectors * lengths
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # identical papers leave clusters empty
        k_means = KMeans(count, n_init=CLUSTERINGS, max_iter=CLUSTERING_PASSES, random_state=seed)
        clusters = k_means.fit_predict(normalize(places - places.mean(axis=0)))
    # Several tries find the same clusters under other numbers, and BLAS's rounding picks among
    # them. Numbering by first paper keeps that from reordering the fit's sums.
    _, first_paper, cluster = np.unique(clusters, return_index=True, return_inverse=True)
    return first_paper.argsort().argsort()[cluster]
