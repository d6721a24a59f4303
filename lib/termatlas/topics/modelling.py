"""A scope's model, made within one task."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from upath import UPath

from termatlas.settings import TopicSettings
from termatlas.topics import tables
from termatlas.topics.papers import NumberedPapers
from termatlas.topics.restarts import Fit, Recipe
from termatlas.topics.scope import Scope, too_small
from termatlas.topics.weighting import Weighting, choose_weighting


@dataclass(frozen=True)
class Job:
    """One model to make."""

    scope: Scope
    recipe: Recipe
    settings: TopicSettings
    folder: UPath

    @property
    def destination(self) -> tables.Destination:
        return tables.Destination(self.folder, self.scope)

    def write_topics(self, model: tables.Description, kept: np.ndarray, engine: str) -> None:
        tables.write_topics(model, self.scope.vocabulary().filter(kept), engine, self.destination)


@dataclass(frozen=True)
class Loaded:
    batch: NumberedPapers
    kept: np.ndarray  # which of the language's terms the scope keeps
    weigh: Weighting
    problem: str | None


def load(job: Job) -> Loaded:
    batch = job.scope.batch()
    usage = batch.usage()
    kept = job.scope.kept_terms(usage, job.settings)
    batch = batch.with_terms(kept)
    weigh = choose_weighting(usage[:, kept], batch.papers(), job.recipe.method)
    return Loaded(batch, kept, weigh, too_small(batch.papers(), batch.terms))


def best_fit(job: Job, loaded: Loaded, restarts: Iterable[int]) -> Fit:
    batch, recipe = loaded.batch, job.recipe.for_papers(loaded.batch.papers())
    matrix = loaded.weigh(batch.counts)
    return max(recipe.fit(batch, matrix, restart) for restart in restarts)


def score_restart(job: Job, restart: int) -> float:
    loaded = load(job)
    return -np.inf if loaded.problem else best_fit(job, loaded, [restart]).score


def make_model(job: Job, restarts: Iterable[int]) -> str | None:
    """Writes the tables of the best of `restarts`, or says why there is no model."""
    loaded = load(job)
    if loaded.problem:
        return loaded.problem
    batch, model = loaded.batch, best_fit(job, loaded, restarts).model
    described = tables.describe(batch, batch.papers(), model, loaded.weigh, job.destination)
    job.write_topics(described, loaded.kept, "task")
    return None
