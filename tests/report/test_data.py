"""The files behind the page."""

import json
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyLDAvis
import pytest
from upath import UPath

from termatlas.report import words
from termatlas.report.ldavis import LAMBDA_STEP, ldavis_data
from termatlas.report.sources import file_name, link, without_folders
from termatlas.settings import Settings, TopicSettings
from termatlas.topics.ldavis import topic_map
from tests.report.made_up import build, made_up


def received(path):
    return json.loads(json.loads(re.fullmatch(r'receive\(".*?", (.*)\);\n', path.read_text())[1]))


@pytest.mark.parametrize(("count", "terms"), [(2, 12), (6, 400)])
def test_the_view_has_the_numbers_of_pyldavis(count, terms):
    random = np.random.default_rng(count)
    topics = random.dirichlet(np.full(terms, 0.3), count)
    mixes, lengths = random.dirichlet(np.ones(count), 40), random.integers(50, 900, 40)
    names = [f"term {number}" for number in range(terms)]
    options = {"mds": topic_map, "sort_topics": False, "n_jobs": 1, "lambda_step": LAMBDA_STEP}
    theirs = pyLDAvis.prepare(topics, mixes, lengths, names, np.ones(terms), **options).to_dict()

    ours = ldavis_data(topics, lengths @ mixes, lambda places: [names[p] for p in places])

    assert ours["tinfo"]["Term"][: ours["R"]] == theirs["tinfo"]["Term"][: theirs["R"]]
    orders = {"mdsDat": "topics", "tinfo": ["Category", "Term"], "token.table": ["Term", "Topic"]}
    for name, order in orders.items():
        tables = [
            pd.DataFrame(data.pop(name)).sort_values(order, ignore_index=True)
            for data in (ours, theirs)
        ]
        expected = tables[1][tables[0].columns]
        pd.testing.assert_frame_equal(tables[0], expected, check_dtype=False, atol=2e-4)
    assert ours == theirs


def test_the_index_holds_each_word_with_its_best_weight_in_each_paper(tmp_path, monkeypatch):
    monkeypatch.setattr(words, "POSTINGS_PER_PIECE", 7)
    monkeypatch.setattr(words, "PAPERS_PER_BATCH", 8)
    random = np.random.default_rng(0)
    choices = ["Ёж", "еж", "BERT-base", "word2vec,", "я", "(сеть)", "язык"]
    columns = {
        name: [" ".join(random.choice(choices, random.integers(3))) for _ in range(30)]
        for name in words.WEIGHTS
    }
    expected = {}
    for name, weight in sorted(words.WEIGHTS.items(), key=lambda item: item[1]):
        for place, text in enumerate(columns[name]):
            for word in re.findall(r"\w\w+", text.lower().replace("ё", "е")):
                expected.setdefault(word, {})[place] = weight

    firsts = words.write_words(pa.table(columns | {"paper_id": [""] * 30}), UPath(tmp_path))

    pieces = [received(tmp_path / "data" / f"words-{n}.js") for n in range(len(firsts))]
    assert len(pieces) > 1 and firsts == sorted(piece["words"][0] for piece in pieces)
    assert expected == {
        word: dict(divmod(posting, 4) for posting in postings)
        for piece in pieces
        for word, postings in zip(piece["words"], piece["postings"], strict=True)
    }


@pytest.mark.parametrize(
    ("url", "source", "site", "expected"),
    [
        ("https://a.org/1?x=@", "/in/1.pdf", "/out/report", "https://a.org/1?x=@"),
        (" HTTP://user:p@ss@a.org/1", "/in/1.pdf", "/out/report", "HTTP://a.org/1"),
        ("javascript:alert(1)//https://a.org", "/in/all.csv", "/out/report", None),
        ("data:text/html,x", "/in/all.jsonl:3", "/out/report", None),
        (None, "/me/in/a #1?.PDF", "/me/out/report", "./../../in/a%20%231%3F.PDF"),
        (None, "/out/report/javascript:x.pdf", "/out/report", "./javascript%3Ax.pdf"),
        (None, "s3://bucket/in/1.pdf", "s3://bucket/out/report", "./../../in/1.pdf"),
        (None, "s3://other/in/1.pdf", "s3://bucket/out/report", None),
        (None, "/in/1.pdf", "s3://bucket/out/report", None),
        (None, "s3://bucket/in/1.pdf", "/out/report", None),
    ],
)
def test_link_to_the_source(url, source, site, expected):
    assert link(url, source, UPath(site)) == expected


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/home/me/My papers/a.pdf", "a.pdf"),
        ("/home/me/year=2019/a.pdf", "year=2019/a.pdf"),
        ("s3://key:secret@bucket/stop.txt", "stop.txt"),
        ("C:\\Users\\me\\stop.txt", "stop.txt"),
        ("sentence-transformers/model", "sentence-transformers/model"),
    ],
)
def test_paths_lose_their_folders(path, shown):
    assert file_name(path) == shown


def test_messages_lose_their_folders():
    message = "/home/me/My papers/a.pdf: see '/tmp/x/b.txt', s3://bucket/c.txt and/or 1/2"
    shown = "a.pdf: see 'b.txt', c.txt and/or 1/2"
    assert without_folders(message, "/home/me/My papers/a.pdf") == shown


def test_no_file_of_the_report_names_a_local_folder(tmp_path):
    out = tmp_path / "private"
    tables = made_up(out)
    tables["rejected"] = [{"source": f"{out}/a.pdf", "reason": "empty", "detail": f"{out}/a.pdf"}]
    index = build(out, tables, settings=Settings(topics=TopicSettings(stop_list=f"{out}/stop.txt")))
    files = [path for path in index.parent.rglob("*") if path.is_file()]
    assert files and not [path for path in files if b"private" in path.read_bytes()]
