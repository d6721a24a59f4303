import json

import pytest

from termatlas.errors import UserError
from termatlas.pipeline import run_pipeline
from termatlas.settings import load_settings
from termatlas.stages import tuning
from termatlas.topics.grid import Grid, Setting, choose_count, choose_thresholds
from termatlas.topics.trials import score
from tests.topics.corpora import planted, planted_batch


def test_scores_peak_at_the_true_count():
    batch, _ = planted_batch(80, 4)
    scores = {count: score(batch, count, "weighted", 0, 3) for count in (2, 4, 8)}
    assert max(scores, key=lambda count: scores[count].merit) == 4
    assert scores[4].perplexity < scores[2].perplexity
    assert scores[4].stability > scores[8].stability


def test_one_repeat_has_no_stability_and_too_few_papers_no_scores():
    batch, _ = planted_batch(8, 2)
    assert score(batch, 2, "weighted", 0, 1).stability is None
    assert score(batch, 8, "weighted", 0, 1) is None


def test_copies_of_a_topic_lower_the_diversity():
    batch, _ = planted_batch(80, 4)
    assert score(batch, 4, "weighted", 0, 1).diversity > 0.9
    assert score(batch, 12, "weighted", 0, 1).diversity < 0.6


def test_a_coarse_map_wins_only_where_it_is_far_better():
    fading = {
        Setting(n, 2, 0.75): merit for n, merit in [(2, 0.42), (4, 0.27), (9, 0.22), (15, 0.15)]
    }
    assert choose_count(fading) == 9
    assert choose_count(fading | {Setting(4, 2, 0.75): 0.8}) == 4


def test_the_finest_count_that_is_about_as_good_wins():
    merits = {Setting(n, 2, 0.75): merit for n, merit in [(8, 0.5), (10, 0.49), (12, 0.4)]}
    assert choose_count(merits) == 10


@pytest.mark.parametrize(("rival", "no_below"), [(0.51, 2), (0.6, 3)])
def test_thresholds_change_only_for_a_clear_gain(rival, no_below):
    current = Setting(5, 2, 0.75)
    merits = {current: 0.5, Setting(5, 3, 0.75): rival, Setting(2, 1, 0.75): 0.9}
    assert choose_thresholds(merits, current) == Setting(5, no_below, 0.75)


@pytest.mark.parametrize(
    "wrong",
    [
        {"counts": [1, 2]},
        {"counts": []},
        {"counts": range(2, 10**9)},
        {"no_below": [0]},
        {"no_above": [75]},
        {"no_above": [float("nan")]},
        {"repeats": 0},
    ],
)
def test_an_impossible_grid_is_refused(wrong):
    with pytest.raises(UserError):
        Grid(**wrong)


def test_tuning_a_range_of_years_in_two_steps(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "MAX_FULL_GRID", 4)
    early = [paper | {"year": 2001, "id": f"early{n}"} for n, paper in enumerate(planted(60, 6))]
    late = [paper | {"year": 2020} for paper in planted(45, 3, seed=1)]
    source = tmp_path / "papers.jsonl"
    source.write_text("\n".join(map(json.dumps, early + late)))

    def tune(years):
        grid = Grid(counts=[2, 3, 6], no_below=[1, 2], no_above=[0.75], years=years)
        return run_pipeline([source], tmp_path / "out", load_settings(), lambda *_: None, grid)

    result = tune(range(2010, 2021))
    rows = result.table("tuning").to_pylist()
    assert [(row["count"], row["no_below"]) for row in rows] == [(2, 2), (3, 1), (3, 2), (6, 2)]
    assert [row["count"] for row in rows if row["recommended"]] == [3]
    assert result.stage_summary("tuning")["reason"].startswith("3 topics")
    with pytest.raises(UserError, match="The papers are of 2001-2020"):
        tune(range(1990, 1995))


def test_auto_finds_the_count_and_gives_a_small_year_fewer(run_records):
    papers = [p | {"year": 2020 if n < 9 else None} for n, p in enumerate(planted(60, 4))]
    topics = run_records(papers, {"topics.count": "auto"}).table("topics")
    scopes = topics["scope"].to_pylist()
    assert (scopes.count("all"), scopes.count("2020")) == (4, 3)
