"""A scope's model by MLlib's online LDA, with its papers spread over the cluster throughout."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from pyspark import RDD, StorageLevel
from pyspark.ml.clustering import LDA
from pyspark.ml.linalg import Matrix, SparseVector, Vector, VectorUDT
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from termatlas.stages.cluster import Cluster
from termatlas.stages.internals import fit_lda_from, tidily
from termatlas.topics import coherence, lda, tables
from termatlas.topics.copies import without_copies
from termatlas.topics.lda import Model
from termatlas.topics.modelling import Job
from termatlas.topics.papers import NumberedPapers, Sum
from termatlas.topics.restarts import Fit, windows
from termatlas.topics.scope import too_small
from termatlas.topics.weighting import Weighting, choose_weighting

CELLS_PER_BATCH = 1_000_000
LEAST_BATCHES = 2
SAMPLE_CELLS = 2_000_000
SAMPLE_PAPERS_PER_TOPIC = 4
DECAY = 0.51


@dataclass(frozen=True)
class Schedule:
    """MLlib's defaults make one pass in tiny steps, and stop far from any optimum."""

    steps: int
    step_papers: int
    offset: float

    def fraction(self, papers: int) -> float:
        """The part of the papers in each step: enough for a whole pass at least."""
        return min(1.0, max(self.step_papers / papers, 1 / self.steps))


FROM_CLUSTERS = Schedule(steps=12, step_papers=5000, offset=1)
FROM_RANDOM = Schedule(steps=100, step_papers=200, offset=10)


@dataclass(frozen=True)
class Spread:
    """Papers in batches on the executors."""

    batches: "RDD[NumberedPapers]"

    def total(self, measure: Callable[[NumberedPapers], Sum]) -> Sum:
        return self.batches.map(tidily(measure)).treeReduce(operator.add)


def make_model(cluster: Cluster, job: Job) -> str | None:
    """Writes the model's tables, or says why there is none."""
    scope, context = job.scope, cluster.session.sparkContext
    slices = min(len(scope.parts), max(LEAST_BATCHES, math.ceil(scope.cells / CELLS_PER_BATCH)))
    read = context.parallelize(range(slices), slices).map(
        lambda number: scope.slice(number, slices).batch(f"{number:05}")
    )
    read.persist(StorageLevel.MEMORY_AND_DISK)
    try:
        usage = Spread(read).total(NumberedPapers.usage)
        kept = scope.kept_terms(usage, job.settings)
        papers = Spread(read.map(lambda batch: batch.with_terms(kept)))
        size = papers.total(NumberedPapers.papers)
        if problem := too_small(size, int(kept.sum())):
            return problem
        job = replace(job, recipe=job.recipe.for_papers(size))
        weigh = choose_weighting(usage[:, kept], size, job.recipe.method)
        model = fit(cluster, job, papers, size, kept, weigh)
        described = tables.describe(papers, size, model, weigh, job.destination)
    finally:
        read.unpersist()
    cluster.call(lambda: job.write_topics(described, kept, "mllib"))
    return None


def fit(
    cluster: Cluster, job: Job, papers: Spread, size: int, kept: np.ndarray, weigh: Weighting
) -> Model:
    recipe, vectors = job.recipe, weighted_vectors(cluster.session, papers, weigh)

    def estimator(schedule: Schedule, restart: int) -> LDA:
        return LDA(
            k=recipe.count,
            seed=recipe.seed * len(recipe.restarts) + restart,
            maxIter=schedule.steps,
            subsamplingRate=schedule.fraction(size),
            learningOffset=schedule.offset,
            learningDecay=DECAY,
            topicConcentration=lda.TERM_PRIOR,
        )

    if not recipe.is_plain:
        start = choose_start(cluster, job, size, kept, weigh)
        fitted = fit_lda_from(start.model.topics, estimator(FROM_CLUSTERS, start.restart), vectors)
        return without_copies(as_model(*fitted))
    fits = (estimator(FROM_RANDOM, restart).fit(vectors) for restart in recipe.restarts)
    models = (as_model(one.topicsMatrix(), one.estimatedDocConcentration()) for one in fits)
    return max(models, key=lambda model: windows(papers, model, coherence.C_V_WINDOW).c_v())


def choose_start(cluster: Cluster, job: Job, size: int, kept: np.ndarray, weigh: Weighting) -> Fit:
    """Each restart's start is tried on a sample, and the best one is kept as it started.

    Its topics are given as counts, scaled to the whole scope.
    """
    recipe, scope = job.recipe, job.scope
    enough_papers = SAMPLE_PAPERS_PER_TOPIC * recipe.count * scope.cells // size
    sample = scope.sample(max(SAMPLE_CELLS, enough_papers))

    def attempt(restart: int) -> Fit:
        batch = sample.batch().with_terms(kept)
        matrix = weigh(batch.counts)
        start = recipe.start(matrix, restart)
        model, likelihood = recipe.train(matrix, start)
        weights = matrix.sum() * size / batch.papers() / recipe.count
        score = recipe.score(batch, without_copies(model), likelihood)
        return Fit(score, restart, Model(start * weights, model.prior))

    return max(cluster.map(attempt, recipe.restarts))


def weighted_vectors(session: SparkSession, papers: Spread, weigh: Weighting) -> DataFrame:
    def rows(batch: NumberedPapers) -> Iterator[tuple[SparseVector]]:
        matrix = weigh(batch.counts)
        for start, end in pairwise(matrix.indptr):
            if end > start:
                terms, weights = matrix.indices[start:end], matrix.data[start:end]
                yield (SparseVector(batch.terms, terms, weights),)

    schema = StructType().add("features", VectorUDT())
    return session.createDataFrame(papers.batches.flatMap(rows), schema, verifySchema=False)


def as_model(counts: Matrix, prior: Vector) -> Model:
    topics = counts.toArray() / counts.toArray().sum(axis=0)
    return Model(topics.astype(np.float32), prior.toArray().clip(lda.LEAST_PRIOR))
