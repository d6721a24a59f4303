"""A scope's model by MLlib's online LDA, with its papers spread over the cluster throughout."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from pyspark import RDD, StorageLevel
from pyspark.ml.linalg import SparseVector, VectorUDT
from pyspark.mllib.common import _java2py, _py2java
from pyspark.mllib.linalg import DenseMatrix
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

from termatlas.stages.cluster import Cluster
from termatlas.topics import coherence, lda, tables
from termatlas.topics.copies import without_copies
from termatlas.topics.lda import Model
from termatlas.topics.modelling import Job
from termatlas.topics.papers import NumberedPapers
from termatlas.topics.restarts import Fit, windows
from termatlas.topics.scope import too_small
from termatlas.topics.weighting import Weighting, choose_weighting

Sum = TypeVar("Sum")

CELLS_PER_BATCH = 1_000_000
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
        return self.batches.map(measure).treeReduce(operator.add)


def make_model(cluster: Cluster, job: Job) -> str | None:
    """Writes the model's tables, or says why there is none."""
    scope, context = job.scope, cluster.session.sparkContext
    slices = min(len(scope.parts), max(2, math.ceil(scope.cells / CELLS_PER_BATCH)))
    read = context.parallelize(range(slices), slices).map(
        lambda number: scope.slice(number, slices).batch(f"{number:05}")
    )
    read.persist(StorageLevel.MEMORY_AND_DISK)
    try:
        usage = Spread(read).total(NumberedPapers.usage)
        kept = scope.kept_terms(usage, job.settings)
        papers = Spread(read.map(lambda batch: batch.with_terms(kept)))
        size = papers.total(NumberedPapers.papers)
        if problem := too_small(size, int(kept.sum()), job.recipe.count):
            return problem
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
    recipe, session = job.recipe, cluster.session
    vectors = weighted_vectors(session, papers, weigh)

    def run(schedule: Schedule, restart: int, start: np.ndarray | None = None) -> Model:
        seed = recipe.seed * len(recipe.restarts) + restart
        return online_lda(session, vectors, size, recipe.count, seed, schedule, start)

    try:
        if not recipe.is_plain:
            start = choose_start(cluster, job, size, kept, weigh)
            return without_copies(run(FROM_CLUSTERS, start.restart, start.model.topics))
        models = [run(FROM_RANDOM, restart) for restart in recipe.restarts]
        return max(models, key=lambda model: windows(papers, model, coherence.C_V_WINDOW).c_v())
    finally:
        vectors.unpersist(False)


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
        score = recipe.score(batch, model, likelihood)
        return Fit(score, restart, Model(start * weights, model.prior))

    return max(cluster.map(attempt, recipe.restarts))


def weighted_vectors(session: SparkSession, papers: Spread, weigh: Weighting) -> Any:
    """The JVM's cached RDD of numbered vectors."""

    def rows(batch: NumberedPapers) -> Iterator[tuple[SparseVector]]:
        matrix = weigh(batch.counts)
        for start, end in zip(matrix.indptr, matrix.indptr[1:], strict=False):
            if end > start:
                yield (
                    SparseVector(batch.terms, matrix.indices[start:end], matrix.data[start:end]),
                )

    schema = StructType().add("features", VectorUDT())
    frame = session.createDataFrame(papers.batches.flatMap(rows), schema, verifySchema=False)
    jvm: Any = session._jvm
    companion = getattr(getattr(jvm.org.apache.spark.ml.clustering, "LDA$"), "MODULE$")
    vectors = companion.getOldDataset(frame._jdf, "features")
    return vectors.persist(jvm.org.apache.spark.storage.StorageLevel.MEMORY_AND_DISK())


def online_lda(
    session: SparkSession,
    vectors: Any,
    size: int,
    count: int,
    seed: int,
    schedule: Schedule,
    start: np.ndarray | None,
) -> Model:
    """Steps MLlib's optimiser as LDA.fit does, because LDA.fit can only start at random.

    setLambda and its neighbours are package-private in Scala, and the same in Spark 3.5 and 4.1.
    """
    context = session.sparkContext
    jvm: Any = session._jvm
    clustering = jvm.org.apache.spark.mllib.clustering
    optimiser = (
        clustering.OnlineLDAOptimizer()
        .setTau0(float(schedule.offset))
        .setKappa(DECAY)
        .setMiniBatchFraction(schedule.fraction(size))
        .setSampleWithReplacement(False)
        .setOptimizeDocConcentration(True)
    )
    settings = clustering.LDA().setK(count).setSeed(seed).setTopicConcentration(lda.TERM_PRIOR)
    optimiser.initialize(vectors, settings)
    if start is not None:
        by_topic = DenseMatrix(count, len(start), start.astype(np.float64).ravel())
        optimiser.setLambda(_py2java(context, by_topic).asBreeze())
    for _ in range(schedule.steps):
        optimiser.next()
    fitted = optimiser.getLDAModel(None)
    counts = _java2py(context, fitted.topicsMatrix()).toArray()
    prior = np.array(list(fitted.docConcentration().toArray()))
    return Model((counts / counts.sum(axis=0)).astype(np.float32), prior.clip(lda.LEAST_PRIOR))
