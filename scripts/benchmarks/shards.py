"""How the time and the shuffled bytes grow with the shards, when each shard is a single record."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

SHARDS = (400, 4000)
JOB = """
import sys, termatlas
from termatlas.stages import shards
shards.OF_RECORDS = shards.OF_RECORDS._replace(items=1)
result = termatlas.run(*sys.argv[1:])
print(len(result.stage_summary("read")["parts"]), "shards:", result.manifest["timings"])
"""


def measure(records: Path, count: int, scratch: Path) -> float:
    with records.open("rb") as file:
        (scratch / "in.jsonl").write_bytes(b"".join(islice(file, count)))
    (scratch / "events").mkdir()
    logging = {"enabled": "true", "compress": "false", "dir": scratch / "events"}
    options = " ".join(f"--conf spark.eventLog.{key}={value}" for key, value in logging.items())
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", JOB, scratch / "in.jsonl", scratch / "out"],
        env=os.environ | {"PYSPARK_SUBMIT_ARGS": f"{options} pyspark-shell"},
        check=True,
    )
    seconds = time.perf_counter() - started
    print(
        f"{seconds:.0f} s, {shuffled_bytes(scratch / 'events') / 1e6:.1f} MB shuffled", flush=True
    )
    return seconds


def shuffled_bytes(events: Path) -> int:
    """By Spark's own metrics of each task."""
    total = 0
    for log in events.rglob("*"):
        if log.is_file() and not log.name.startswith("."):
            with log.open() as file:
                for event in map(json.loads, file):
                    if metrics := event.get("Task Metrics"):
                        total += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"]
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, help="JSON Lines")
    records = parser.parse_args().records
    times = []
    for count in SHARDS:
        with tempfile.TemporaryDirectory() as scratch:
            times.append(measure(records, count, Path(scratch)))
    print(f"{SHARDS[1]} shards take {times[1] / times[0]:.1f} times as long as {SHARDS[0]}")


if __name__ == "__main__":
    main()
