import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from termatlas.paper import Paper, Section
from termatlas.reading import read_document
from termatlas.sources import duplicates
from termatlas.sources.duplicates import BINS, SIGNATURE, signature


def prose(seed, words=2000):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("абвгдеклмнопрст", k=6)) for _ in range(words))


def paper(text, title=None):
    return Paper("ru", title, sections=[Section(None, text)])


def groups(*papers, dois=None):
    dois = dois or [None] * len(papers)
    signed = duplicates.parsed(list(map(signature, papers, dois)))
    first, second = np.triu_indices(len(papers), 1)
    bands = duplicates.bands(signed)
    meet = ((bands[first] == bands[second]) & (bands[first] != duplicates.NO_BAND)).any(axis=1)
    are_versions = meet & duplicates.are_versions(signed[first], signed[second])
    members, group = duplicates.groups(first[are_versions], second[are_versions])
    return [members[group == label].tolist() for label in sorted(set(group))]


@pytest.mark.parametrize("seed", range(5))
def test_versions_of_one_paper(seed):
    text = prose(seed)
    assert groups(
        paper(text),
        paper(prose("other")),
        paper(text.upper().replace("а", "а-\n").replace(" Б", "Б")),
        paper(f"{text} {prose('more', 3000)}", "A longer version"),
        paper(text[:10_000] + prose("new ending", 500)),
    ) == [[0, 2, 3, 4]]


def test_shared_passages_make_no_duplicates():
    chance = random.Random(0)
    pool = [prose(n, 100) for n in range(400)]
    papers = [paper(" ".join(chance.sample(pool, 20))) for _ in range(100)]
    assert groups(*papers, paper(pool[0])) == []


def test_short_records_must_agree_closely():
    template = "We study {} and report results on three corpora. " + prose(0, 60)
    papers = [paper(template.format(n), f"Notes on parsing, part {n}") for n in range(50)]
    papers += [Paper("en", f"Proceedings of the conference, volume {n}") for n in (1, 2)]
    assert groups(*papers) == []
    assert groups(*papers, papers[7], paper(template.format("it"), papers[9].title)) == [
        [7, 52],
        [9, 53],
    ]


def test_a_bare_heading_is_no_ones_copy():
    assert groups(Paper("en", "Editorial"), Paper("en", "Editorial")) == []


TITLE = "Frost maps for apple orchards"
RECORD = Paper("en", TITLE, ["Example, Ann"], 2019, prose(0, 150))
BARE = {"abstract": None}
OTHERS = {"authors": ["Sample B."], "abstract": prose(1, 150)}


@pytest.mark.parametrize(
    ("changes", "dois", "is_one"),
    [
        (BARE | {"title": TITLE.upper() + "."}, ("", ""), True),
        (BARE | {"authors": ["EXAMPLE A"], "year": 2020}, ("10.1000/a", ""), True),
        (BARE | {"authors": [], "year": None}, ("", ""), True),
        ({"abstract": prose(1, 150), "authors": ["A. Example"]}, ("", ""), True),
        (BARE | {"title": "Frost maps"}, ("10.1000/a", "https://doi.org/10.1000/A"), True),
        (
            {"language": "ru", "title": "Карты заморозков", "abstract": prose(1, 150)},
            ("10.1000/a", "doi:10.1000/a"),
            True,
        ),
        (BARE, (None, ""), True),
        (BARE, (None, None), False),
        (BARE, ("10.1000/a", "10.1000/b"), False),
        (BARE | {"year": 2012}, ("", ""), False),
        (BARE | {"authors": ["Sample B."]}, ("", ""), False),
        (OTHERS | {"authors": []}, ("", ""), False),
        (OTHERS | {"title": "Another chapter"}, ("10.1000/book", "10.1000/book"), False),
        (OTHERS | {"title": "Another chapter"}, ("n/a", "n/a"), False),
    ],
)
def test_one_paper_in_two_exports(changes, dois, is_one):
    assert groups(RECORD, replace(RECORD, **changes), dois=dois) == [[0, 1]] * is_one


@pytest.mark.parametrize(
    "title",
    [
        "Editorial",
        "Introduction to the special issue",
        "Message from the general chairs",
        "От редакции",
    ],
)
def test_a_generic_title_names_no_paper(title):
    record = replace(RECORD, title=title, abstract=None)
    assert groups(record, record, dois=["", ""]) == []
    assert groups(record, record, dois=["10.1000/a"] * 2) == [[0, 1]]


def test_tokens_are_compared_where_there_is_no_text():
    records = [Paper("ru", tokens=prose(seed).split()) for seed in (1, 2, 1)]
    assert groups(*records) == [[0, 2]]


@pytest.mark.parametrize("shared_words", [400, 1000, 1600])
def test_agreement_of_signatures_estimates_jaccard(shared_words):
    common, rest = prose("common", shared_words), 2000 - shared_words
    first, second = (
        np.frombuffer(signature(paper(common + prose(seed, rest))), SIGNATURE)["minima"]
        for seed in (1, 2)
    )
    jaccard = shared_words / (2000 + rest)
    assert (first == second).mean() == pytest.approx(jaccard, abs=1.5 / BINS**0.5)


def test_every_process_signs_alike():
    script = (
        "from termatlas.paper import Paper; from termatlas.sources.duplicates import signature\n"
        "print(signature(Paper('en', 'Parsing')).hex())"
    )
    env = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert bytes.fromhex(printed) == signature(Paper("en", "Parsing"))


def test_two_typesettings_of_a_real_paper(shared):
    files = sorted((shared / "pdfs").glob("201[12]-*.pdf"))
    assert groups(*(read_document(file.read_bytes(), file.name) for file in files)) == [[0, 1]]
