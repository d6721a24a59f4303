"""Subjects, areas and the map: fitted to a sample, and then able to place any paper."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from termatlas.similar.bridge import unit
from termatlas.similar.neighbours import as_matrix
from termatlas.similar.space import Space
from termatlas.similar.uses import Uses
from termatlas.subjects import groups, layout
from termatlas.subjects.graph import Points, ties
from termatlas.subjects.groups import NONE
from termatlas.subjects.lsa import Lsa, fit_lsa

# With fewer distinct words a paper is short: it shapes no subject, and joins one only if that is
# clear. In a corpus of bare titles the bound is a share of the median instead.
ENOUGH_WORDS, ENOUGH_OF_MEDIAN = 12, 0.5
LEAST_FIT = 0.25  # a paper's cosine to the centre, as a share of that of the median member
CLEAR_FIT, CLEAR_LEAD = 0.6, 1.2  # a short paper's fit, and its cosine over that to the runner-up
START_SCATTER = 0.05


class PaperFeatures(NamedTuple):
    ids: list[str]
    is_russian: np.ndarray
    vectors: np.ndarray  # the similar stage's
    words: np.ndarray  # the number of distinct ones
    uses: Uses

    @classmethod
    def of(cls, table: pa.Table) -> "PaperFeatures":
        """From rows that have the columns of the similar stage's `vectors` and `terms`."""
        vectors = as_matrix(table["vector"])
        is_russian = np.array(table["language"]) == "ru"
        ids, words = table["paper_id"].to_pylist(), table["words"].to_numpy()
        return cls(ids, is_russian, vectors, words, Uses.of(table))

    def points(self, lsa: Lsa) -> Points:
        return Points(unit(np.hstack([self.vectors, lsa.vectors(self.uses)])), self.is_russian)


class Places(NamedTuple):
    subjects: np.ndarray  # from 0, or NONE
    spots: np.ndarray  # x + iy


@dataclass(frozen=True)
class SubjectModel:
    lsa: Lsa
    enough_words: float
    centres: np.ndarray
    usual_cosines: np.ndarray  # of each subject's median member, to its centre
    bonds: np.ndarray  # between subjects
    # The papers that shaped it.
    ids: list[str]
    known: Points
    places: Places


def fit(papers: PaperFeatures, space: Space, count: int | None, seed: int) -> SubjectModel:
    lsa = fit_lsa(papers.uses, space, seed)
    enough = float(min(ENOUGH_WORDS, ENOUGH_OF_MEDIAN * np.median(papers.words)))
    points = papers.points(lsa)
    rows = np.flatnonzero((papers.words >= enough) & points.vectors.any(axis=1))
    known = points[rows]
    graph, sharp = ties(known, known).mutual()
    heard = groups.with_neighbours(known.vectors, sharp, known.vectors)
    centres = groups.find_subjects(graph, known.vectors, heard, count, seed)
    subjects, usual = np.full(len(known), NONE), np.zeros(0)
    start = np.random.default_rng(seed).normal(0, START_SCATTER, (len(known), 2))
    if len(centres):
        subjects, cosines, _ = closest(known.vectors, heard, centres)
        usual = np.array([np.median(cosines[subjects == s]) for s in range(len(centres))])
        start += principal_plane(centres)[subjects]
        subjects[cosines < LEAST_FIT * usual[subjects]] = NONE
    spots = layout.lay_out(graph, start @ [1, 1j])
    ids = [papers.ids[row] for row in rows]
    bonds = groups.bonds_between(subjects, len(centres), graph)
    return SubjectModel(lsa, enough, centres, usual, bonds, ids, known, Places(subjects, spots))


def place(papers: PaperFeatures, model: SubjectModel) -> Places:
    rows = {paper: row for row, paper in enumerate(model.ids)}
    row = np.array([rows.get(paper, NONE) for paper in papers.ids])
    places = Places(np.full(len(row), NONE), np.zeros(len(row), np.complex64))
    is_new = row == NONE
    for column, known in zip(places, model.places, strict=True):
        column[~is_new] = known[row[~is_new]]
    if is_new.any() and len(model.known):
        points, is_short = papers.points(model.lsa), papers.words < model.enough_words
        places.subjects[is_new], places.spots[is_new] = place_new(
            points[is_new], is_short[is_new], model
        )
    return places


def place_new(points: Points, is_short: np.ndarray, model: SubjectModel) -> Places:
    near, sharp = ties(points, model.known)
    others, weights = (cells.reshape(len(points), -1) for cells in (near.indices, near.data))
    spots = layout.among(model.places.spots[others], weights)
    has_words = points.vectors.any(axis=1)
    spots[~has_words] = layout.aside(model.places.spots)
    if not len(model.centres):
        return Places(np.full(len(points), NONE), spots)
    heard = groups.with_neighbours(points.vectors, sharp, model.known.vectors)
    subjects, cosines, rivals = closest(points.vectors, heard, model.centres)
    fits = cosines / model.usual_cosines[subjects]
    is_clear = (fits >= CLEAR_FIT) & (cosines >= CLEAR_LEAD * rivals)
    return Places(np.where(np.where(is_short, is_clear, fits >= LEAST_FIT), subjects, NONE), spots)


def closest(
    vectors: np.ndarray, heard: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each paper's subject, its own cosine to that, and its best to any other."""
    subjects, cosines = (heard @ centres.T).argmax(axis=1), vectors @ centres.T
    is_chosen = subjects[:, None] == np.arange(len(centres))
    return subjects, cosines[is_chosen], np.where(is_chosen, 0, cosines).max(axis=1)


def principal_plane(centres: np.ndarray) -> np.ndarray:
    """The map starts from this, so that kindred subjects end up side by side."""
    centred = centres - centres.mean(axis=0)
    plane = centred @ np.linalg.svd(centred)[2][:2].T
    return plane * np.where((plane**3).sum(axis=0) < 0, -1, 1)  # an axis has no sign of its own
