"""What the corpus itself says of its words: latent semantic analysis, over both languages at once.

The shipped vectors know what a word means anywhere. They do not know that here "option" goes with
"volatility", and fields are told apart mostly by that.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from termatlas.letters import is_russian
from termatlas.similar.bridge import unit, words_of
from termatlas.similar.centring import CENTRE_PRIOR
from termatlas.similar.space import RARITY_POWER as STORED_RARITY_POWER
from termatlas.similar.space import Space
from termatlas.similar.uses import Uses
from termatlas.subjects.graph import nearest
from termatlas.topics.coherence import largest

MAX_TERMS = 5000  # the commonest, of each language
MIN_PAPERS = 2
PAPERS_PER_DIRECTION, LEAST_DIRECTIONS, MOST_DIRECTIONS = 13, 10, 150
POWER_ITERATIONS = 3
# That a paper uses a rare term says more of its field than how often it does.
COUNT_POWER, RARITY_POWER = 0.5, 1.4
# A Russian term is shared among its likeliest translations and itself, by softmax of the cosines.
TRANSLATIONS, SHARPNESS, OWN_COSINE = 3, 10, 0.4


@dataclass(frozen=True)
class Lsa:
    terms: list[str]
    directions: np.ndarray  # a row for each term
    centre: np.ndarray  # one for both languages: more would join fields that really differ

    def vectors(self, uses: Uses) -> np.ndarray:
        vectors = unit(damped_counts(uses, self.terms) @ self.directions)
        return unit(vectors - self.centre) * vectors.any(axis=1, keepdims=True)


def fit_lsa(uses: Uses, space: Space, seed: int) -> Lsa:
    from sklearn.utils.extmath import randomized_svd

    papers = np.bincount(uses.term, minlength=len(uses.terms))
    russian = np.array(list(map(is_russian, uses.terms)), bool)
    ru, en = (commonest(uses.terms, papers * own) for own in (russian, ~russian))
    if not ru + en:
        return Lsa([], np.zeros((0, 1), np.float32), np.zeros(1, np.float32))
    counts = damped_counts(uses, ru + en)
    rarity = np.array([max(map(space.term_rarity, words_of(term) or [term])) for term in ru + en])
    weighting = diags_array(rarity ** (RARITY_POWER / STORED_RARITY_POWER)) @ translation_shares(
        ru, en, space
    )
    count = min(max(uses.papers // PAPERS_PER_DIRECTION, LEAST_DIRECTIONS), MOST_DIRECTIONS)
    _, strengths, axes = randomized_svd(
        unit_rows(counts @ weighting), count, n_iter=POWER_ITERATIONS, random_state=seed
    )
    # The strongest directions are the fields, and the weak ones mostly single papers.
    directions = (weighting @ (axes.T * np.sqrt(strengths))).astype(np.float32)
    centre = unit(counts @ directions).sum(axis=0) / (uses.papers + CENTRE_PRIOR)
    return Lsa(ru + en, directions, centre)


def commonest(terms: list[str], papers: np.ndarray) -> list[str]:
    return [terms[term] for term in largest(papers, MAX_TERMS) if papers[term] >= MIN_PAPERS]


def damped_counts(uses: Uses, terms: list[str]) -> csr_array:
    """Papers by `terms`."""
    places = {term: place for place, term in enumerate(terms)}
    column = np.array([places.get(term, -1) for term in uses.terms], int)[uses.term]
    kept = column >= 0
    cells = uses.times[kept].astype(np.float32) ** COUNT_POWER, (uses.paper[kept], column[kept])
    return csr_array(cells, (uses.papers, len(terms)))


def translation_shares(ru: list[str], en: list[str], space: Space) -> csr_array:
    """Terms by terms, the Russian ones first."""
    size = len(ru) + len(en)
    odds = diags_array(np.ones(size, np.float32)).tocsr()
    if ru and en:
        english, cosines = nearest(space.term_vectors(ru), space.term_vectors(en), TRANSLATIONS)
        cells = np.indices(english.shape)[0].ravel(), len(ru) + english.ravel()
        odds += csr_array((np.exp(SHARPNESS * (cosines.ravel() - OWN_COSINE)), cells), odds.shape)
    return diags_array(1 / odds.sum(axis=1)) @ odds


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return diags_array(1 / np.where(lengths, lengths, 1)) @ matrix
