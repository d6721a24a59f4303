import csv
import io
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import psutil
import pytest

from termatlas.cli import main
from termatlas.store.result import open_result
from tests.runs import EXAMPLES, ROOT, command, tables
from tests.scraping.site import Site, add_dialogue

PAPER = min(EXAMPLES.glob("2021/*.pdf"))


def printed(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "nowhere", "--out", "out"], "nowhere does not exist"),
        (["run", "empty", "--out", "out"], "holds no papers"),
        (["run", "ftp://host/a", "--out", "out"], "only local paths"),
        (["run", EXAMPLES, "--out", "out", "--set", "topics.cuont=3"], "nearest is topics.count"),
        (["run", EXAMPLES, "--out", "out", "--config", "no.toml"], "There is no file"),
        (["run", EXAMPLES, "--out", "."], "holds other files"),
        (["export", "empty", "papers"], "holds no result"),
        (["search", "empty", "parsing"], "holds no result"),
        (["keyphrases", "no.pdf"], "does not exist"),
    ],
)
def test_mistake_gets_one_line_and_writes_nothing(arguments, said, tmp_path, monkeypatch, capsys):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    assert main(list(map(str, arguments))) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert [path.name for path in tmp_path.rglob("*")] == ["empty"]


def test_export_gives_the_same_rows_in_each_format(example_result, capsys):
    export = ("export", example_result.out, "topics", "--language", "ru", "--scope", "all")
    as_json = list(map(json.loads, printed(capsys, *export, "--format", "jsonl").splitlines()))
    as_csv = csv.DictReader(io.StringIO(printed(capsys, *export).removeprefix("\ufeff")))
    assert [row["label"] for row in as_csv] == [row["label"] for row in as_json]
    assert [row["topic"] for row in as_json] == [1, 2, 3, 4, 5]


def test_exported_matrix_has_a_distribution_for_each_topic(example_result, tmp_path, capsys):
    target = tmp_path / "matrix.jsonl"
    printed(capsys, "export", example_result.out, "matrix", "--language", "en", "-o", target)
    rows = list(map(json.loads, target.read_text("utf-8").splitlines()))
    topics = [name for name in rows[0] if name.startswith("topic")]
    assert [sum(row[name] for row in rows) for name in topics] == pytest.approx([1] * 5, abs=1e-3)


def test_one_file_commands_need_no_spark(example_result, tmp_path):
    broken_spark = os.environ | {"SPARK_HOME": str(tmp_path)}
    found = command("search", example_result.out, "машинного", "перевода", env=broken_spark)
    assert "/perevod-" in found.stdout.splitlines()[1]
    phrases = command("keyphrases", PAPER, "--top", "3", "--format", "jsonl", env=broken_spark)
    assert [json.loads(line)["rank"] for line in phrases.stdout.splitlines()] == [1, 2, 3]


def test_tuned_settings_go_into_a_run(cluster, tmp_path, capsys):
    out = tmp_path / "out"
    said = printed(capsys, "tune", EXAMPLES, "--out", out, "--counts", "3-6", "--repeats", "2")
    assert str(out / "tuned.toml") in said
    count = tomllib.loads((out / "tuned.toml").read_text("utf-8"))["topics"]["count"]
    printed(capsys, "run", EXAMPLES, "--out", out, "--config", out / "tuned.toml")
    result = open_result(out)
    assert len(result.table("topics", language="ru", scope="all")) == count
    assert set(result.table("tuning")["count"].to_pylist()) == {3, 4, 5, 6}

    said = printed(capsys, "run", EXAMPLES, "--out", out, "--set", "keyphrases.method=tfidf")
    assert open_result(out).settings.topics.count == count
    assert "Setting changed: keyphrases.method from learned to tfidf." in said
    change = {"setting": "keyphrases.method", "old": "learned", "new": "tfidf"}
    assert json.loads((out / "changes.json").read_bytes())["settings"] == [change]
    said = printed(capsys, "run", EXAMPLES, "--out", out)
    assert "Keeping the settings of" in said and "tfidf" in said and "changed" not in said


@pytest.mark.parametrize("kind", ["text", "csv", "jsonl"])
def test_no_control_code_reaches_the_terminal(tmp_path, capsys, monkeypatch, kind):
    codes = "\x1b]0;x\x07\x9b2J\N{RIGHT-TO-LEFT OVERRIDE}"
    (tmp_path / f"a{codes}.pdf").write_bytes(PAPER.read_bytes())
    (tmp_path / f"b{codes}.pdf").write_bytes(b"%PDF-1.4")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["keyphrases", str(tmp_path), "--format", kind]) == 2
    with pytest.raises(SystemExit):
        main(["search", "out", "query", f"--{codes}"])
    out, err = capsys.readouterr()
    assert "x1b]0;x" in out and err.count("x1b]0;x") == 2
    assert not set(out + err) & set("\x1b\x07\x9b\N{RIGHT-TO-LEFT OVERRIDE}")


def test_refresh_scrapes_and_then_runs(cluster, tmp_path, capsys):
    with Site() as site:
        add_dialogue(site, per_year=2)
        places = ("--corpus", tmp_path / "corpus", "--out", tmp_path / "out")
        assert "Report:" in printed(capsys, "refresh", site.url, *places, "--delay", "0")
    papers = open_result(tmp_path / "out").table("papers").to_pylist()
    assert len(papers) >= 6
    assert {(row["year_source"], row["url"][:16]) for row in papers} == {
        ("catalogue", "http://127.0.0.1")
    }


def test_spark_submit_on_one_core_is_quiet_and_gives_the_same_tables(example_result, tmp_path):
    scripts = Path(sys.executable).parent
    line = ["spark-submit", "--master", "local[1]", ROOT / "jobs" / "run.py", EXAMPLES]
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        [*line, "--out", tmp_path / "out"], env=environment, capture_output=True, text=True
    )
    assert "Papers read: 72. Set aside: 0." in done.stdout, done.stderr
    assert " INFO " not in done.stdout + done.stderr
    assert tables(tmp_path / "out") == tables(example_result.out)


def test_local_spark_listens_on_loopback_only(example_result):
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = [c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"]
    assert len(listening) > 2
    assert set(listening) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
