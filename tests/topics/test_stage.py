"""Real runs, on Spark."""

import json
from collections import Counter, defaultdict

import numpy as np
import pyLDAvis
import pytest
from pyspark import SparkContext

from termatlas.errors import UserError
from termatlas.paths import locate
from termatlas.settings import TopicSettings
from termatlas.stages import mllib
from termatlas.stages import topics as stage
from termatlas.store import parquet, schemas
from termatlas.terms.schemas import DOCUMENTS
from termatlas.topics import continuity, ldavis, matrices
from termatlas.topics.modelling import Job
from termatlas.topics.restarts import Recipe
from termatlas.topics.scope import Scope, language_scope
from tests.topics.corpora import planted, subject_of

MODEL = {"language": "en", "scope": "all"}
COUNT = {"topics.count": 3}
TABLES = ("models", "topics", "topic_terms", "paper_topics")


@pytest.fixture(scope="module")
def records():
    papers = planted(50, 3)
    years = [2020] * 45 + [2021] * 2 + [None] * 3
    rare = {"id": "9-rare", "language": "en", "year": 2020, "tokens": ["unheard", "of"]}
    return [*(paper | {"year": year} for paper, year in zip(papers, years, strict=True)), rare]


@pytest.fixture(scope="module")
def in_task(run_records, records):
    return run_records(records, COUNT)


@pytest.fixture(scope="module")
def by_mllib(run_records, records):
    return run_records(records, COUNT | {"topics.engine": "mllib"})


@pytest.fixture(params=["in_task", "by_mllib"])
def result(request):
    return request.getfixturevalue(request.param)


def rows(result, table):
    return result.table(table, **MODEL).to_pylist()


def main_topics(result, model=MODEL):
    by_share = sorted(
        result.table("paper_topics", **model).to_pylist(), key=lambda row: row["share"]
    )
    return {row["paper_id"]: row["topic"] for row in by_share}


def test_each_subject_is_a_topic_with_its_own_typical_papers(result):
    main = main_topics(result)
    assert len({(subject_of(paper), topic) for paper, topic in main.items()}) == 3
    for topic in rows(result, "topics"):
        assert [main[paper] for paper in topic["typical_papers"]] == [topic["topic"]] * 5


def test_shares_and_counts_are_of_real_tokens(result, records):
    uses = Counter(token for record in records for token in record["tokens"])
    terms, _ = matrices.model_terms(result, **MODEL)
    assert terms["count"].to_pylist() == [uses[term] for term in terms["term"].to_pylist()]
    known = set(terms["term"].to_pylist())
    lengths = {r["id"]: sum(token in known for token in r["tokens"]) for r in records}
    tokens = defaultdict(float)
    for row in rows(result, "paper_topics"):
        tokens[row["topic"]] += row["share"] * lengths[row["paper_id"]] / sum(lengths.values())
    shares = [topic["share"] for topic in rows(result, "topics")]
    assert shares == pytest.approx([tokens[1], tokens[2], tokens[3]], abs=1e-5)
    assert shares == sorted(shares, reverse=True)


def test_a_small_year_is_named_and_a_paper_without_terms_has_no_shares(result):
    (skipped,) = result.stage_summary("topics")["skipped"]
    assert (skipped["scope"], skipped["papers"]) == ("2021", 2)
    assert "9-rare" not in main_topics(result)


def test_engines_agree_and_only_all_years_go_to_mllib(in_task, by_mllib):
    engines = {row["scope"]: row["engine"] for row in by_mllib.table("models").to_pylist()}
    assert engines == {"all": "mllib", "2020": "task"}
    (ours,), (theirs,) = rows(in_task, "models"), rows(by_mllib, "models")
    for score in ("papers", "c_v", "perplexity"):
        assert theirs[score] == pytest.approx(ours[score], rel=0.05)
    continued = continuity.continued_topics(in_task, by_mllib)
    assert sorted(row["previous_topic"] for row in continued) == [1, 2, 3]
    assert min(row["similarity"] for row in continued) > 0.95


def test_mllib_finds_the_subjects_from_random_starts_too(cluster, in_task, tmp_path, monkeypatch):
    monkeypatch.setattr(mllib, "FROM_RANDOM", mllib.Schedule(steps=10, step_papers=50, offset=1))
    scope = language_scope(in_task.stage_folder("count"), "en", {2020: 46, 2021: 2, None: 3})
    job = Job(scope, Recipe(3, "plain", 0), TopicSettings(), locate(tmp_path))
    assert mllib.make_model(cluster, job) is None
    topics = parquet.read_table(job.folder / "topics", schemas.TABLES["topics"]).to_pylist()
    subjects = [set(map(subject_of, topic["typical_papers"])) for topic in topics]
    assert sorted(subjects, key=min) == [{0}, {1}, {2}]


def test_tables_depend_on_neither_the_tasks_nor_the_papers_order(
    in_task, run_records, records, monkeypatch
):
    monkeypatch.setattr(stage, "SPLIT_CELLS", 500)
    monkeypatch.setattr(SparkContext, "defaultParallelism", 8)
    split = run_records(records[::-1], COUNT)
    assert all(split.table(name).equals(in_task.table(name)) for name in TABLES)


@pytest.mark.parametrize(
    ("engine", "name", "extra_cells", "expected"),
    [
        ("auto", "all", 0, False),
        ("auto", "all", 1, True),
        ("auto", "2020", 1, True),
        ("mllib", "2020", 0, False),
        ("mllib", "2020", 1, True),
        ("task", "all", 1, False),
    ],
)
def test_a_scope_that_outgrows_a_task_goes_to_mllib(engine, name, extra_cells, expected):
    scope = Scope("en", name, None, [], [], 20_000, stage.MAX_TASK_CELLS - 5 * 20_000 + extra_cells)
    assert (
        stage.needs_mllib(Job(scope, Recipe(5, "weighted", 0), TopicSettings(engine=engine), None))
        == expected
    )


@pytest.mark.parametrize("weight", [0, 0.6, 1])
def test_relevance_order_is_that_of_pyldavis(example_result, weight):
    model = {"language": "ru", "scope": "all"}
    prepared = pyLDAvis.prepare(**ldavis.pyldavis_inputs(example_result, **model), lambda_step=0.2)
    table = example_result.table("topic_terms", **model).to_pandas()
    table["relevance"] = weight * np.log(table.probability) + (1 - weight) * np.log(table.lift)
    for topic, ours in table.groupby("topic"):
        theirs = prepared.sorted_terms(topic, weight).head(30)
        by_name = dict(zip([*ours.display, *ours.term], [*ours.relevance] * 2, strict=True))
        # pyLDAvis rounds to four places, and equal terms may come in any order.
        expected = ours.relevance.nlargest(30).tolist()
        assert [by_name.get(name, expected[-1]) for name in theirs.Term] == pytest.approx(
            expected, abs=2e-4
        )


def test_pyldavis_keeps_our_numbers_and_shares(result):
    prepared = pyLDAvis.prepare(**ldavis.pyldavis_inputs(result, **MODEL), lambda_step=0.5)
    circles = json.loads(prepared.to_json())["mdsDat"]
    assert circles["topics"] == [1, 2, 3]
    shares = [100 * topic["share"] for topic in rows(result, "topics")]
    assert circles["Freq"] == pytest.approx(shares, abs=1e-3)


def test_topic_map_has_the_distances_of_pyldavis():
    topics = np.random.default_rng(0).dirichlet(np.ones(30), 6)
    ours, theirs = ldavis.topic_map(topics), np.real(pyLDAvis.js_PCoA(topics))
    assert np.abs(ours) == pytest.approx(np.abs(theirs), abs=1e-9)


def test_matrix_holds_the_probabilities_of_topic_terms(in_task):
    matrix = matrices.topic_term_matrix(in_task, **MODEL).to_pandas().set_index("term")
    assert matrix.sum().tolist() == pytest.approx([1, 1, 1])
    for row in rows(in_task, "topic_terms"):
        assert matrix.loc[row["term"], f"topic_{row['topic']}"] == pytest.approx(
            row["probability"], rel=1e-4
        )


@pytest.mark.parametrize(
    ("language", "scope", "present"), [("ru", "all", "en"), ("en", 2021, "2020, all")]
)
def test_asking_for_an_absent_model_lists_those_present(in_task, language, scope, present):
    with pytest.raises(UserError, match=f"It has: {present}"):
        matrices.topic_term_matrix(in_task, language, scope)


def test_no_model_has_more_than_a_topic_for_three_papers(example_result):
    topics = Counter(
        (r["language"], r["scope"]) for r in example_result.table("topics").to_pylist()
    )
    models = example_result.table("models").to_pylist()
    found = {(model["papers"], topics[model["language"], model["scope"]]) for model in models}
    assert found == {(12, 4), (36, 5)}


def test_typical_papers_and_labels_are_true_of_each_topics_own_papers(example_result):
    folder = example_result.stage_folder("count") / "documents"
    documents = parquet.read_table(folder, DOCUMENTS).to_pylist()
    terms = {paper["paper_id"]: paper["terms"] for paper in documents}
    for topic in example_result.table("topics").to_pylist():
        model = {"language": topic["language"], "scope": topic["scope"]}
        main = main_topics(example_result, model)
        own = [paper for paper in main if main[paper] == topic["topic"]]
        assert len(set(topic["typical_papers"]) & set(own)) == len(topic["typical_papers"]) > 0
        listed = example_result.table("topic_terms", **model).to_pylist()
        first = {row["term"] for row in listed if row["display"] == topic["label"].split(", ")[0]}
        assert sum(not first.isdisjoint(terms[paper]) for paper in own) >= len(own) / 5


@pytest.mark.parametrize("language", ["ru", "en"])
def test_example_subjects_are_the_topics_and_every_year_has_a_model(example_result, language):
    assert len(example_result.table("models", language=language)) == 4
    topics = example_result.table("topics", language=language, scope="all").to_pylist()
    subjects = [
        {paper.rpartition("/")[2].partition("-")[0] for paper in topic["typical_papers"]}
        for topic in topics
    ]
    assert [len(found) for found in subjects] == [1] * 5
    assert len(set.union(*subjects)) == 5
    for topic in topics:
        words = [set(term.split()) for term in topic["top_terms"]]
        assert len(words) == 10
        assert not any(one < other for one in words for other in words)
