import json
import shutil

import pytest

from termatlas.errors import UserError
from termatlas.paths import locate
from termatlas.settings import Settings
from termatlas.sources import pieces
from termatlas.sources.listing import list_inputs
from termatlas.stages import shards
from termatlas.stages.read import read
from termatlas.stages.stage import Run
from termatlas.store import parquet
from termatlas.store.result import open_result
from tests.runs import command, copy_examples


def read_into(out, cluster, files):
    run = Run(locate(out), Settings(), cluster)
    reading = read(run, files, {})
    inputs = [row for s in reading.shards for row in parquet.read_file(s.inputs_file).to_pylist()]
    return reading, inputs, run.stages["read"]


@pytest.mark.parametrize("mishap", [lambda f: f.unlink(), lambda f: f.write_bytes(b"%PDF-1.4")])
def test_file_that_failed_for_a_moment_is_read_at_the_next_run(cluster, tmp_path, mishap):
    file = tmp_path / "in" / copy_examples(tmp_path / "in", "2021/parsing-*.pdf")[0]
    whole, listed = file.read_bytes(), list_inputs([tmp_path / "in"]).files
    mishap(file)
    failed, inputs, _ = read_into(tmp_path / "out", cluster, listed)
    assert [row["reason"] for row in inputs] == ["unreadable", None, None, None]
    assert read_into(tmp_path / "out", cluster, listed)[0].key == failed.key

    file.write_bytes(whole)
    listed = list_inputs([tmp_path / "in"]).files
    mended, inputs, stage = read_into(tmp_path / "out", cluster, listed)
    assert [row["reason"] for row in inputs] == [None] * 4
    assert (stage["summary"]["computed"], mended.key == failed.key) == (1, False)
    assert read_into(tmp_path / "out", cluster, listed)[2]["reused"]


def test_new_record_leaves_the_other_parts_untouched(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "OF_RECORDS", shards.Size(items=10, bytes=10**6))
    monkeypatch.setattr(pieces, "PIECE_BYTES", 4000)
    records = [{"title": f"Notes on parsing, part {n}", "language": "en"} for n in range(120)]

    def refresh():
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
        reading, *rest = read_into(
            tmp_path / "out", cluster, list_inputs([tmp_path / "in.jsonl"]).files
        )
        return {(s.rows_file, s.rows_file.stat().st_ino) for s in reading.shards}, *rest

    before, _, _ = refresh()
    records.insert(20, {"title": "One more note", "language": "en"})
    after, inputs, stage = refresh()
    assert [row["paper_id"] for row in inputs] == [f"in.jsonl:{n}" for n in range(1, 122)]
    assert stage["summary"]["computed"] == 1
    assert len(after & before) > len(after) / 2


@pytest.mark.parametrize("table", ["papers", "keyphrases", "topic_terms"])
def test_table_that_lost_a_file_is_an_error(example_result, tmp_path, table):
    result = open_result(shutil.copytree(example_result.out, tmp_path / "out"))
    parquet.list_parts(result.table_folder(table))[0].unlink()
    with pytest.raises(UserError, match="are missing"):
        result.table(table)
    exported = command("export", result.out, table)
    assert (exported.returncode, exported.stdout, exported.stderr.count("\n")) == (2, "", 1)
