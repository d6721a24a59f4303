"""Several fits of one model, and the choice among them."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from termatlas.topics import coherence, lda, starts
from termatlas.topics.copies import without_copies
from termatlas.topics.lda import Model
from termatlas.topics.papers import NumberedPapers, Papers
from termatlas.topics.scope import most_topics

# Each restart clusters the papers along this many axes a topic, so they differ by more than luck.
AXES_PER_TOPIC = (2, 1, 1.5, 3)
PASSES = 30
PLAIN_RESTARTS = 3
PLAIN_PASSES = 100


@dataclass(frozen=True, order=True)
class Fit:
    """The greatest is the best."""

    score: float
    restart: int
    model: Model = field(compare=False)


@dataclass(frozen=True)
class Recipe:
    count: int
    method: str
    seed: int

    @property
    def is_plain(self) -> bool:
        return self.method == "plain"

    @property
    def restarts(self) -> range:
        return range(PLAIN_RESTARTS if self.is_plain else len(AXES_PER_TOPIC))

    def for_papers(self, papers: int) -> "Recipe":
        return replace(self, count=min(self.count, most_topics(papers)))

    def start(self, matrix: csr_array, restart: int) -> np.ndarray:
        random = np.random.default_rng([self.seed, restart])
        if self.is_plain:
            return starts.random_start(matrix.shape[1], self.count, random)
        axes = int(AXES_PER_TOPIC[restart] * self.count) + 1
        return starts.clustered_start(matrix, self.count, axes, random)

    def train(self, matrix: csr_array, start: np.ndarray) -> tuple[Model, float]:
        return lda.fit(matrix, start, PLAIN_PASSES if self.is_plain else PASSES)

    def score(self, papers: Papers, model: Model, likelihood: float) -> float:
        """Likelihood alone prefers dull topics, and coherence alone narrow ones."""
        if self.is_plain:
            return windows(papers, model, coherence.C_V_WINDOW).c_v()
        return likelihood + windows(papers, model, coherence.NPMI_WINDOW).npmi()

    def fit(self, batch: NumberedPapers, matrix: csr_array, restart: int) -> Fit:
        model, likelihood = self.train(matrix, self.start(matrix, restart))
        model = model if self.is_plain else without_copies(model)
        return Fit(self.score(batch, model, likelihood), restart, model)


def windows(papers: Papers, model: Model, width: int) -> coherence.Windows:
    tops = coherence.top_terms(model.topics)
    return papers.total(lambda batch: coherence.count_windows(batch, tops, width))
