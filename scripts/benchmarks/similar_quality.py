"""Measures `similar` by real runs on labelled sets.

    similar_quality.py SET.jsonl.gz... [--set similar.method=encoder]... [--work FOLDER]

Each record has `id`, `language` and text, and either `pair_id` (a paper and its translation share
one) or `domain`. The run sees neither label, nor the ids or the order of the rows.
"""

import argparse
import gzip
import hashlib
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

import termatlas
from termatlas.settings import load_settings, parse_overrides
from termatlas.stages.cluster import Cluster

SHOWN_FIELDS = ("language", "title", "abstract", "text")


def measure(labelled: Path, settings: dict[str, Any], work: Path) -> dict[str, Any]:
    with gzip.open(labelled) as lines:
        rows = {
            hashlib.sha256(r["id"].encode()).hexdigest()[:12]: r for r in map(json.loads, lines)
        }
    blind = [{"id": key} | {f: rows[key].get(f) for f in SHOWN_FIELDS} for key in sorted(rows)]
    work.mkdir(parents=True, exist_ok=True)
    (work / "in.jsonl").write_text("\n".join(map(json.dumps, blind)))
    result = termatlas.run(work / "in.jsonl", work / "out", settings=settings, keep_settings=False)

    label = {key: row.get("pair_id") or row["domain"] for key, row in rows.items()}
    right = defaultdict(list)
    for row in result.table("similar").sort_by("rank").to_pylist():
        right[row["paper_id"]].append(label[row["paper_id"]] == label[row["similar_id"]])
    if all("pair_id" in row for row in rows.values()):
        shares = {f"recall@{n}": mean(any(right[key][:n]) for key in rows) for n in (1, 5, 10)}
    else:
        shares = {"own_field@5": mean(sum(right[key][:5]) / 5 for key in rows)}
    figures = {name: round(100 * share, 1) for name, share in shares.items()}
    return figures | result.stage_summary("similar")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--set", action="append", default=[], dest="settings")
    parser.add_argument("--work", type=Path, help="keeps the results, so that runs reuse them")
    args = parser.parse_args()
    settings = parse_overrides(args.settings)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Cluster(load_settings(None, settings)) as cluster,
    ):
        assert cluster.session  # one JVM for all the runs
        for labelled in args.sets:
            work = (args.work or Path(scratch)) / labelled.name.partition(".")[0]
            print(labelled.name, json.dumps(measure(labelled, settings, work)), flush=True)


if __name__ == "__main__":
    main()
