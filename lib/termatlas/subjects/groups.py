"""Papers into subjects, and subjects into areas."""

import numpy as np
from graspologic_native import leiden_csr
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from termatlas.similar.bridge import unit

NONE = -1
MIN_PAPERS, MIN_PAPERS_PER_ROOT = 3, 1 / 3
RESOLUTION_PER_ROOT, LEAST_RESOLUTION = 0.085, 1.15
FINER, MOST_RESOLUTION = 1.3, 1000  # for a count that the user names
LEIDEN_TRIALS, LEIDEN_ITERATIONS = 3, 2
REFINEMENTS = 4
NEIGHBOURS_SAY = 2  # against the paper's own 1
AREAS_PER_ROOT = 1.4  # of the number of subjects
LEAST_BOND = 0.02


def find_subjects(
    graph: csr_array, vectors: np.ndarray, heard: np.ndarray, count: int | None, seed: int
) -> np.ndarray:
    """Each subject's centre: `count` of them if the papers allow, or as many as they hold."""
    if len(vectors) < MIN_PAPERS:
        return vectors[:0]
    resolution = own_resolution(graph, seed)
    least = MIN_PAPERS if count else max(MIN_PAPERS, MIN_PAPERS_PER_ROOT * len(vectors) ** 0.5)
    centres = vectors[:0]
    while len(centres) < (count or 1) and resolution < MOST_RESOLUTION:
        found = refined(communities(graph, resolution, seed)[1], vectors, heard, least)
        if not len(found):
            break
        centres, resolution = max(centres, found, key=len), resolution * FINER
    if count and len(centres) > count:
        subjects = (heard @ centres.T).argmax(axis=1)
        subjects = merged(bonds_between(subjects, len(centres), graph), count)[subjects]
        return refined(subjects, vectors, heard, least)
    return centres


def own_resolution(graph: csr_array, seed: int) -> float:
    """It grows as the root of the papers, as do the groups that modularity cannot see.

    Where borders are sharp, the fields are the subjects. Where they are not, the corpus is one
    field, and its readers want that cut finer.
    """
    modularity, _ = communities(graph, resolution=1, seed=seed)
    return max(LEAST_RESOLUTION, RESOLUTION_PER_ROOT * (graph.shape[0] * (1 - modularity)) ** 0.5)


def communities(graph: csr_array, resolution: float, seed: int) -> tuple[float, np.ndarray]:
    """The modularity and each paper's group, by the Leiden algorithm (Traag et al. 2019)."""
    size = graph.shape[0]
    modularity, found = leiden_csr(
        graph.indptr.astype(np.int64),
        graph.indices.astype(np.int32),
        graph.data,
        size,
        resolution=resolution,
        iterations=LEIDEN_ITERATIONS,
        trials=LEIDEN_TRIALS,
        seed=seed,
    )
    return modularity, np.array([found[paper] for paper in range(size)])


def with_neighbours(vectors: np.ndarray, ties: csr_array, known: np.ndarray) -> np.ndarray:
    """A paper on a border goes where its neighbours go, as its translation then does too."""
    totals = ties.sum(axis=1)[:, None]
    around = ties.astype(np.float32) @ known / np.where(totals, totals, 1).astype(np.float32)
    return vectors + NEIGHBOURS_SAY * around


def refined(
    subjects: np.ndarray, vectors: np.ndarray, heard: np.ndarray, least_papers: float
) -> np.ndarray:
    """The centres after a little k-means, whose borders a refresh moves less than Leiden's."""
    for _ in range(REFINEMENTS):
        members = membership(subjects, subjects.max() + 1)
        centres = unit(members @ vectors)[members.sum(axis=1) >= least_papers]
        if not len(centres):
            return centres
        subjects = (heard @ centres.T).argmax(axis=1)
    return centres[np.unique(subjects)]


def membership(groups: np.ndarray, count: int) -> csr_array:
    """Groups by members."""
    return csr_array(np.arange(count)[:, None] == groups, dtype=np.float32)


def bonds_between(subjects: np.ndarray, count: int, graph: csr_array) -> np.ndarray:
    """Subjects by subjects: their papers' ties, over what their sizes alone would give."""
    members = membership(subjects, count)
    tied = (members @ graph @ members.T).toarray()
    totals = tied.sum(axis=1)
    return tied * totals.sum() / np.outer(totals, totals).clip(np.finfo(float).eps)


def find_areas(bonds: np.ndarray) -> np.ndarray:
    return merged(bonds, round(AREAS_PER_ROOT * len(bonds) ** 0.5))


def merged(bonds: np.ndarray, count: int) -> np.ndarray:
    """Each subject's group, of `count`, by average linkage."""
    if len(bonds) <= count:
        return np.arange(len(bonds))
    closeness = np.log(squareform(bonds, checks=False) + LEAST_BOND)
    return cut_tree(linkage(closeness.max() - closeness, "average"), count).ravel()
