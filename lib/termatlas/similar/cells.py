"""Cells of alike papers, so that a task compares its papers with a bounded number of others."""

import math

import numpy as np

PAPERS_PER_CELL = 1000  # on average
PROBED_CELLS = 64  # of each language, by one cell's papers together
ROUNDS = 10


def fit_cells(sample: np.ndarray, papers: int, seed: int) -> np.ndarray:
    """Their centres, for a language with this many `papers`, by k-means on a sample."""
    # Not scikit-learn's: its import would cost each worker a second, and faiss is needed anyway.
    import faiss

    count = min(math.ceil(papers / PAPERS_PER_CELL), len(sample))
    if count <= 1:
        return np.zeros((1, sample.shape[1]), np.float32)
    means = faiss.Kmeans(
        sample.shape[1], count, niter=ROUNDS, seed=seed, spherical=True, min_points_per_centroid=1
    )
    means.train(sample)
    return np.asarray(means.centroids)


def home_cells(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """In double precision, so that no choice depends on which papers share a batch."""
    return (vectors @ centres.T.astype(float)).argmax(axis=1)


def probed_cells(vectors: np.ndarray, centres: np.ndarray) -> list[int]:
    """The cells that are highest in these papers' own lists of near cells."""
    ranks = np.argsort(np.argsort(-vectors @ centres.T, kind="stable")) + 1
    return sorted(np.argsort(-(1 / ranks).sum(axis=0), kind="stable")[:PROBED_CELLS].tolist())
