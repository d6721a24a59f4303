"""Stage `tuning`: the scores of many settings of the topic model, and a recommendation."""

from collections import defaultdict
from typing import TYPE_CHECKING

import pyarrow as pa
from upath import UPath

from termatlas.errors import UserError
from termatlas.stages.corpus import Corpus
from termatlas.stages.stage import Output, Run, Summary
from termatlas.store import parquet
from termatlas.store.schemas import TABLES
from termatlas.topics.grid import Grid, Setting, choose_count, choose_thresholds, reason

if TYPE_CHECKING:
    from termatlas.topics.scope import Scope
    from termatlas.topics.trials import Scores

# A larger grid is searched in two steps: the counts, and then the thresholds at the best count.
MAX_FULL_GRID = 60
SAMPLE_CELLS = 3_000_000
AUTO_SAMPLE_CELLS = 1_000_000
TASKS_PER_CORE = 3

Trials = dict[tuple[str, Setting], "Scores"]


def tuning(run: Run, corpus: Corpus, counted: Output, grid: Grid) -> Output:
    in_use, settings, repeats, years = (
        run.settings.topics,
        grid.settings(),
        grid.repeats,
        grid.years,
    )
    thresholds = grid.nearest_thresholds(in_use.no_below, in_use.no_above)

    def build(folder: UPath) -> Summary:
        wholes = scopes_of(corpus, counted, years)
        scopes = [scope.sample(SAMPLE_CELLS) for scope in wholes]
        first = settings
        if len(settings) > MAX_FULL_GRID:
            first = [s for s in settings if (s.no_below, s.no_above) == thresholds]
        trials = try_settings(run, scopes, first, repeats)
        if not trials:
            raise UserError(
                f"The papers are too few or too short to tune {min(grid.counts)} topics."
            )
        incumbent = Setting(choose_count(merits(trials, wholes)), *thresholds)
        rest = [s for s in settings if s.count == incumbent.count and s not in first]
        trials |= try_settings(run, scopes, rest, repeats)
        found = merits(trials, wholes)
        chosen = choose_thresholds(found, incumbent)
        write_trials(trials, chosen, folder)
        return {
            "recommended": chosen.overrides(),
            "reason": reason(chosen, incumbent, found),
            "papers": {scope.language: scope.papers for scope in scopes},
            "years": [years[0], years[-1]] if years else None,
        }

    asked = [settings, thresholds, repeats, years and [years.start, years.stop]]
    depends_on = [corpus.key, counted.key, asked, in_use.method, run.settings.seed]
    return run.stage("tuning", depends_on, build)


def scopes_of(corpus: Corpus, counted: Output, years: range | None = None) -> list["Scope"]:
    """Each language's papers: all, or those of `years`."""
    from termatlas.topics.scope import language_scope, within_years

    scopes = []
    for language, by_year in corpus.counts.items():
        whole = language_scope(counted.folder, language, by_year)
        if years is None:
            scopes.append(whole)
        elif chosen := {y: n for y, n in by_year.items() if y is not None and y in years}:
            scopes.append(within_years(whole, f"{years[0]}-{years[-1]}", chosen))
    if years is not None and not scopes:
        known = [year for by_year in corpus.counts.values() for year in by_year if year is not None]
        held = f"The papers are of {min(known)}-{max(known)}." if known else "No paper has a year."
        raise UserError(f"No paper is of {years.start}-{years.stop - 1}. {held}")
    return scopes


def best_counts(run: Run, scopes: list["Scope"]) -> dict[str, int]:
    """For topics.count = "auto". A language too small to score gets the least count."""
    topics = run.settings.topics
    grid = Grid(no_below=[topics.no_below], no_above=[topics.no_above])
    samples = [scope.sample(AUTO_SAMPLE_CELLS) for scope in scopes]
    trials = try_settings(run, samples, grid.settings(), grid.repeats)
    found = {scope.language: merits(trials, [scope]) for scope in scopes}
    return {name: choose_count(own) if own else grid.counts[0] for name, own in found.items()}


def try_settings(run: Run, scopes: list["Scope"], settings: list[Setting], repeats: int) -> Trials:
    """Leaves out the settings that a scope is too small for."""
    from termatlas.topics.trials import score_settings

    method, seed = run.settings.topics.method, run.settings.seed
    # Each task reads its scope anew. The grouping changes no score.
    groups = min(
        len(settings), TASKS_PER_CORE * run.cluster.session.sparkContext.defaultParallelism
    )
    tasks = [(scope, settings[group::groups]) for scope in scopes for group in range(groups)]
    found = run.cluster.map(lambda task: score_settings(*task, method, seed, repeats), tasks)
    return {
        (scope.language, setting): scores
        for (scope, _), by_setting in zip(tasks, found, strict=True)
        for setting, scores in by_setting.items()
    }


def merits(trials: Trials, scopes: list["Scope"]) -> dict[Setting, float]:
    """One setting serves all languages, so each has a say in proportion to its papers."""
    papers = {scope.language: scope.papers for scope in scopes}
    total: dict[Setting, float] = defaultdict(float)
    for (language, setting), scores in sorted(trials.items()):
        if language in papers:
            total[setting] += scores.merit * papers[language]
    return dict(total)


def write_trials(trials: Trials, chosen: Setting, folder: UPath) -> None:
    rows = [
        {"language": language, **vars(setting), **vars(scores), "recommended": setting == chosen}
        for (language, setting), scores in sorted(trials.items())
    ]
    parquet.write_part(pa.Table.from_pylist(rows, TABLES["tuning"]), folder / "tuning", "0")
