"""What the first release stored must open whole."""

import json
import shutil

import pytest

import termatlas
from termatlas.errors import UserError
from termatlas.store.result import FORMAT_VERSION
from tests.runs import command, copy_examples, tables


def test_it_opens_and_exports(format_1_result):
    out = format_1_result.out
    assert format_1_result.manifest["format_version"] == 1
    sizes = {name: len(rows) for name, rows in tables(out).items()}
    assert [sizes[name] for name in ("papers", "topics", "keyphrases", "similar")] == [
        24,
        2 * 2 * 3,
        24 * 15,
        24 * 10,
    ]
    assert termatlas.pyldavis_inputs(out, "ru")["doc_topic_dists"].shape == (12, 3)
    exported = command("export", out, "papers", "--format", "jsonl").stdout.splitlines()
    assert sum(bool(json.loads(line)["body"]) for line in exported) == 24
    assert command("export", out, "matrix", "--language", "en").stdout.count("\n") > 30


def test_its_missing_table_is_an_error(format_1_result):
    shutil.rmtree(format_1_result.table_folder("keyphrases"))
    with pytest.raises(UserError, match="are missing"):
        termatlas.load_table(format_1_result.out, "keyphrases")


def test_it_refreshes_with_its_own_settings(cluster, format_1_result, tmp_path):
    before = tables(format_1_result.out)
    copy_examples(tmp_path / "papers")
    added = copy_examples(tmp_path / "papers", "2022/parsing-*.pdf")

    result = termatlas.run(tmp_path / "papers", format_1_result.out)

    changes = json.loads((result.out / "changes.json").read_bytes())
    assert changes["papers"] == {"added": added, "edited": [], "removed": []}
    assert all(row["previous_topic"] for row in changes["topics"])
    assert (result.manifest["format_version"], result.settings.topics.count) == (FORMAT_VERSION, 3)
    assert format_1_result.table("papers").to_pylist() == before["papers"]
