"""Subjects of made-up papers, with no Spark. Each paper is a draw from one theme's words."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from termatlas.letters import is_russian
from termatlas.similar.neighbours import vector_column
from termatlas.similar.space import fit_space
from termatlas.similar.uses import terms_table
from termatlas.subjects.atlas import fit_atlas
from termatlas.subjects.tables import subject_tables

THEMES = {
    "sea": "море/sea корабль/ship волна/wave остров/island рыба/fish кит/whale порт/port "
    "капитан/captain якорь/anchor океан/ocean берег/coast акула/shark",
    "clinic": "врач/doctor пациент/patient больница/hospital болезнь/disease кровь/blood "
    "диагноз/diagnosis вирус/virus вакцина/vaccine хирург/surgeon симптом/symptom "
    "терапия/therapy инфекция/infection",
    "market": "банк/bank цена/price налог/tax кредит/credit рынок/market инфляция/inflation "
    "бюджет/budget валюта/currency прибыль/profit инвестор/investor экспорт/export долг/debt",
    "music": "музыка/music песня/song оркестр/orchestra гитара/guitar мелодия/melody ритм/rhythm "
    "концерт/concert опера/opera композитор/composer джаз/jazz скрипка/violin хор/choir",
}
COMMON = "год/year человек/person время/time вопрос/question место/place день/day"


def words(pairs, language):
    return [pair.split("/")[language == "en"] for pair in pairs.split()]


def draw(theme, language, count=15):
    chance = np.random.default_rng([list(THEMES).index(theme), language == "en", count])
    pool = words(THEMES[theme], language) * 3 + words(COMMON, language)
    return [
        (f"{theme}-{language}-{n}", language, list(chance.choice(pool, 25))) for n in range(count)
    ]


def both(*themes):
    return [paper for theme in themes for name in ("ru", "en") for paper in draw(theme, name)]


def inputs(papers, glossary=()):
    ids, languages, texts = zip(*papers, strict=True)
    roster = pa.table({"paper_id": ids, "language": languages, "year": [2020] * len(ids)})
    table = terms_table(roster, [Counter(map(str, text)) for text in texts])
    space, vectors = fit_space(table)
    table = table.append_column("vector", vector_column(vectors))
    table = table.append_column("words", pa.array(len(set(text)) for text in texts))
    table = table.append_column("keyphrases", pa.array([[]] * len(ids), pa.list_(pa.string())))
    terms = sorted({str(word) for text in texts for word in text})
    vocabulary = pa.table([pa.array(terms, pa.string())] * 2, ["term", "written"])
    russian = np.array(list(map(is_russian, terms)), bool)
    vocabularies = {"ru": vocabulary.filter(russian), "en": vocabulary.filter(~russian)}
    return table, vocabularies, pa.Table.from_pylist(glossary), space


def mapped(papers, count=None, glossary=()):
    """The atlas, and each paper's row by its id."""
    table, *sources = inputs(papers, glossary)
    atlas = fit_atlas(table, *sources, count, seed=0)
    return atlas, {row["paper_id"]: row for row in atlas.place(table).to_pylist()}


def subjects_by_theme(placed):
    found = {}
    for name, row in placed.items():
        found.setdefault(name.partition("-")[0], set()).add(row["subject"])
    return found


@pytest.mark.parametrize("size", [2, 3, 4])
def test_each_theme_is_one_subject_named_in_both_languages(size):
    atlas, placed = mapped(both(*list(THEMES)[:size]))
    assert len(atlas.subject_labels) == size
    for theme, (subject,) in subjects_by_theme(placed).items():
        for language, label in atlas.subject_labels[subject].items():
            assert set(label.split(", ")) <= set(words(THEMES[theme], language))


def test_fields_of_different_languages_stay_apart_and_are_not_mistranslated():
    atlas, placed = mapped([*draw("sea", "ru", 8), *draw("market", "en"), *draw("music", "en")])
    (sea,), (market,), (music,) = subjects_by_theme(placed).values()
    assert len({sea, market, music}) == 3
    assert atlas.subject_labels[sea]["en"] is atlas.subject_labels[market]["ru"] is None


def test_a_subject_of_one_language_is_named_in_the_other_by_the_authors_translations():
    pairs = [pair.split("/") for pair in THEMES["sea"].split()[:4]]
    glossary = [{"ru": ru, "ru_term": ru, "en": en, "en_term": en} for ru, en in pairs]
    atlas, placed = mapped([*draw("sea", "ru"), *draw("music", "ru")], glossary=glossary)
    (sea,), (music,) = subjects_by_theme(placed).values()
    assert set(atlas.subject_labels[sea]["en"].split(", ")) <= {en for _, en in pairs}
    assert atlas.subject_labels[music]["en"] is None


def test_a_word_that_the_other_language_uses_of_something_else_is_no_translation():
    english = draw("market", "en", 24)
    for (_, _, text), word in zip(english, words(THEMES["sea"], "en") * 2, strict=True):
        text.append(word)
    atlas, placed = mapped([*draw("sea", "ru"), *english, *both("music")])
    assert atlas.subject_labels[placed["sea-ru-0"]["subject"]]["en"] is None


def test_titles_join_a_subject_only_if_that_is_clear_and_make_none_of_their_own():
    vague = [(f"vague-{n}", "ru", ["год", "вопрос"]) for n in range(20)]
    others = [("clear", "en", ["ship", "ocean"]), ("empty", "en", []), ("odd", "en", ["verb"])]
    atlas, placed = mapped([*both("sea", "clinic", "market"), *vague, *others])
    found = subjects_by_theme(placed)
    assert len(atlas.subject_labels) == 3
    assert found["clear"] == found["sea"]
    assert found["vague"] == found["empty"] == found["odd"] == {-1}


def test_a_long_paper_that_fits_nowhere_has_no_subject():
    text = "verb noun grammar syntax vowel dialect suffix pronoun clause tense adverb accent"
    _, placed = mapped([*both(*THEMES), ("odd", "en", text.split())])
    assert placed["odd"]["subject"] == -1


@pytest.mark.parametrize("count", [2, 3])
def test_a_lower_count_merges_subjects(count):
    _, placed = mapped(both(*THEMES), count)
    assert len({row["subject"] for row in placed.values()} - {-1}) == count


def test_papers_outside_the_sample_land_among_their_own():
    table, *sources = inputs(both(*THEMES))
    is_sampled = np.arange(len(table)) % 2 == 0
    placed = fit_atlas(table.filter(is_sampled), *sources, None, seed=0).place(table)
    themes = np.array([name.partition("-")[0] for name in placed["paper_id"].to_pylist()])
    assert len(set(zip(themes, placed["subject"].to_pylist(), strict=True))) == len(THEMES)
    spots = placed["x"].to_numpy() + 1j * placed["y"].to_numpy()
    nearest = np.abs(spots[:, None] - spots).argsort(axis=1)[:, :6]
    assert (themes[nearest] == themes[:, None]).all()


def test_the_order_of_the_papers_does_not_matter():
    papers = both("sea", "music", "market")
    assert mapped(papers)[1] == mapped(papers[::-1])[1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [None, 50])
@pytest.mark.parametrize(
    "papers",
    [
        [("empty", "en", [])],
        *(both("sea", "music")[::6][:size] for size in (1, 2, 3, 4, 10)),
        [(f"same-{n}", "en", ["ship", "sea"]) for n in range(50)],
        [(f"alone-{n}", "en", [word]) for n, word in enumerate(words(THEMES["sea"], "en"))],
    ],
)
def test_any_tiny_corpus_gets_whole_tables(papers, count):
    atlas, placed = mapped(papers, count)
    assert np.isfinite([[row["x"], row["y"]] for row in placed.values()]).all()
    sizes = Counter((row["subject"], row["band"]) for row in placed.values())
    tables, _ = subject_tables(atlas, counts([(s, None, b, n) for (s, b), n in sizes.items()]))
    with_subject = sum(row["subject"] >= 0 for row in placed.values())
    assert [sum(tables[name]["papers"].to_pylist()) for name in ("subjects", "areas")] == [
        with_subject
    ] * 2
    assert not len(tables["subject_trends"])


def counts(rows):
    columns = [pa.array(column, pa.int32()) for column in zip(*rows, strict=True)]
    return pa.table(columns, ["subject", "year", "band", "count"])


def test_courses_are_tested_and_years_of_bare_titles_make_no_trend():
    atlas, _ = mapped(both("sea", "music", "market"))
    rows = []
    for step, year in enumerate(range(2000, 2008)):
        rows += [(0, year, 6, 30), (1, year, 6, 5 + 5 * step), (2, year, 6, 60 - 5 * step)]
        rows += [(-1, year, 2, 200)] * (step < 3)
    tables, numbers = subject_tables(atlas, counts(rows))
    assert numbers.subject == [2, 3, 1]
    assert tables["subjects"]["trend"].to_pylist() == ["falling", "steady", "rising"]
    last = {"subject": 3, "year": 2007, "papers": 40, "share": 40 / 95}
    assert tables["subject_trends"].to_pylist()[-1] == last
