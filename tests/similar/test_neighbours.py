import numpy as np
import pyarrow as pa
import pytest
from upath import UPath

from termatlas.paper import Paper, Section
from termatlas.settings import Settings
from termatlas.similar import cells
from termatlas.similar.bridge import unit
from termatlas.stages import similar as stage
from termatlas.stages.similar_methods import Method
from termatlas.store import parquet
from termatlas.store.schemas import NEIGHBOURS

FIELDS = {
    "ru": ["кислота раствор катализатор", "глагол падеж суффикс", "налог бюджет кредит"],
    "en": ["acid solution catalyst", "verb case suffix", "tax budget credit"],
}


class Shard:
    """Stands for the stages before this one."""

    def __init__(self, name, rows):
        self.name, self.rows = name, rows

    def roster(self):
        return pa.Table.from_pylist(self.rows)

    def papers(self):
        return [Paper(row["language"], sections=[Section(None, "")]) for row in self.rows]


def rows_of(papers):
    return [
        {"paper_id": f"{number:04}", "language": language, "year": 2020, "terms": terms}
        for number, (language, terms) in enumerate(papers)
    ]


def run_stage(cluster, folder, papers, shards=1):
    folder, rows = UPath(folder), rows_of(papers)
    cut = [Shard(str(number), rows[number::shards]) for number in range(shards)]
    for shard in cut:
        terms = shard.roster().cast(shard.roster().schema.set(3, stage.SAMPLE.field("terms")))
        parquet.write_part(terms, folder / "documents", shard.name)
    languages = [language for language, _ in papers]
    job = stage.Job(
        folder, folder, Settings(), Method(), {n: languages.count(n) for n in languages}
    )
    stage.fill_cells(cluster, job, cut)
    for cell in parquet.list_parts(job.cells_folder):
        job.write_neighbours(cell)
    table = parquet.read_table(folder / "similar", NEIGHBOURS)
    return table.sort_by([("paper_id", "ascending"), ("rank", "ascending")]).to_pylist()


class InProcess:
    def map(self, work, items):
        return list(map(work, items))

    def call(self, work):
        return work()


def test_a_translation_beats_a_related_paper_and_an_unrelated_one_is_no_neighbour(tmp_path):
    papers = [
        ("ru", ["кит", "морфология", "полярный море"]),
        ("en", ["whale", "morphology", "polar sea"]),
        ("ru", ["кит", "промысел", "гарпун"]),
        ("en", ["tax", "budget"]),
    ]
    first = [row for row in run_stage(InProcess(), tmp_path, papers) if row["paper_id"] == "0000"]
    assert [row["similar_id"] for row in first] == ["0001", "0002"]
    shared = {"морфология / morphology", "кит / whale", "полярное море / polar sea"}
    assert [set(row["shared_terms"]) for row in first] == [shared, {"кит"}]


def test_fields_that_differ_by_language_stay_apart(tmp_path):
    chance = np.random.default_rng(0)
    chemistry = [("ru", chance.choice(FIELDS["ru"][0].split(), 4).tolist()) for _ in range(15)]
    grammar = [("en", chance.choice(FIELDS["en"][1].split(), 4).tolist()) for _ in range(15)]
    found = run_stage(InProcess(), tmp_path, chemistry + grammar)
    assert len({row["paper_id"] for row in found}) == 30
    assert all((row["paper_id"] < "0015") == (row["similar_id"] < "0015") for row in found)


@pytest.mark.parametrize("seed", range(20))
def test_any_small_corpus_gives_a_symmetric_order(tmp_path, seed):
    chance = np.random.default_rng(seed)
    words = ["кит", "whale", "морфология", "morphology", "синий кит", "of the", "c++", "-", "x"]
    papers = [
        (str(chance.choice(["ru", "en"])), chance.choice(words, chance.integers(0, 4)).tolist())
        for _ in range(chance.integers(1, 8))
    ]
    found = run_stage(InProcess(), tmp_path, papers)
    scores = {(row["paper_id"], row["similar_id"]): row["score"] for row in found}
    for (a, b), score in scores.items():
        assert a != b
        assert 0 < score <= 1
        assert scores[b, a] == pytest.approx(score, abs=1e-4)
    for paper in {a for a, _ in scores}:
        own = [row["score"] for row in found if row["paper_id"] == paper]
        assert own == sorted(own, reverse=True)


def test_a_few_cells_hold_nearly_all_true_neighbours(monkeypatch):
    monkeypatch.setattr(cells, "PAPERS_PER_CELL", 20)
    monkeypatch.setattr(cells, "PROBED_CELLS", 10)
    chance = np.random.default_rng(0)
    subjects = chance.normal(size=(30, 40))[chance.integers(0, 30, 1000)]
    vectors = unit(subjects + chance.normal(size=(1000, 40))).astype(np.float32)
    centres = cells.fit_cells(vectors[::2].copy(), len(vectors), seed=0)
    homes = cells.home_cells(vectors, centres)
    exact = np.argsort(-vectors @ vectors.T)[:, 1:11]
    reached = [
        np.isin(homes[exact[homes == cell]], cells.probed_cells(vectors[homes == cell], centres))
        for cell in set(homes.tolist())
    ]
    assert len(centres) == 50
    assert np.vstack(reached).mean() > 0.95
