"""Stage `topics`: a model for each language, of each year and of all years."""

from typing import TYPE_CHECKING

from upath import UPath

from termatlas.stages.cluster import Cluster
from termatlas.stages.corpus import Corpus
from termatlas.stages.stage import Output, Run, Summary
from termatlas.stages.tuning import best_counts, scopes_of
from termatlas.topics.schemas import ALL_YEARS

if TYPE_CHECKING:
    from termatlas.topics.modelling import Job

# A cell is a term or a topic of a paper. A full paper has about 700, and an abstract 50.
MAX_TASK_CELLS = 8_000_000
# Above this a restart can be worth a task of its own, though each task reads the scope anew.
SPLIT_CELLS = 250_000


def topics(run: Run, corpus: Corpus, counted: Output) -> Output:
    def build(folder: UPath) -> Summary:
        jobs = plan(run, corpus, counted, folder)
        in_tasks = [job for job in jobs if not needs_mllib(job)]
        outcomes = list(zip(in_tasks, model_in_tasks(run.cluster, in_tasks), strict=True))
        for job in filter(needs_mllib, jobs):
            from termatlas.stages import mllib

            outcomes.append((job, mllib.make_model(run.cluster, job)))
        outcomes.sort(key=lambda outcome: (outcome[0].scope.language, outcome[0].scope.name))
        return {"skipped": [job.scope.skipped(problem) for job, problem in outcomes if problem]}

    depends_on = [corpus.key, counted.key, run.settings.topics, run.settings.seed]
    return run.stage("topics", depends_on, build)


def plan(run: Run, corpus: Corpus, counted: Output, folder: UPath) -> list["Job"]:
    """Largest first, so that the small ones fill the gaps."""
    from termatlas.topics.modelling import Job
    from termatlas.topics.restarts import Recipe
    from termatlas.topics.scope import within_years

    settings = run.settings.topics
    wholes = scopes_of(corpus, counted)
    chosen = best_counts(run, wholes) if settings.count == "auto" else {}
    jobs = []
    for whole in wholes:
        by_year = corpus.counts[whole.language].items()
        years = [within_years(whole, str(y), {y: papers}) for y, papers in by_year if y is not None]
        count = chosen[whole.language] if settings.count == "auto" else settings.count
        recipe = Recipe(count, settings.method, run.settings.seed)
        jobs += [Job(scope, recipe, settings, folder) for scope in [whole, *years]]
    return sorted(jobs, key=lambda job: -job.scope.cells)


def needs_mllib(job: "Job") -> bool:
    engine, scope = job.settings.engine, job.scope
    if engine == "mllib" and scope.name == ALL_YEARS:
        return scope.cells > 0
    return engine != "task" and scope.cells + scope.papers * job.recipe.count > MAX_TASK_CELLS


def model_in_tasks(cluster: Cluster, jobs: list["Job"]) -> list[str | None]:
    """For each job, why it has no model, if it has none."""
    from termatlas.topics.modelling import make_model, score_restart

    # Where a model is more than one core's share of the work, its restarts are tried side by side.
    # Only scores come back, and the best is fitted once more.
    cores = cluster.session.sparkContext.defaultParallelism
    most_cells = max(SPLIT_CELLS, sum(job.scope.cells for job in jobs) / cores)
    large = [job for job in jobs if job.scope.cells > most_cells]
    tries = [(job, restart) for job in large for restart in job.recipe.restarts]
    scores = iter(cluster.map(lambda attempt: score_restart(*attempt), tries))
    work = []
    for job in jobs:
        restarts = list(job.recipe.restarts)
        if job.scope.cells > most_cells:
            _, best = max((next(scores), restart) for restart in restarts)
            restarts = [best]
        work.append((job, restarts))
    return cluster.map(lambda item: make_model(*item), work)
