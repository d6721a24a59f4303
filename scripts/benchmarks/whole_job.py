"""Times `termatlas run` and its refreshes on a folder of YEAR/*.pdf, and the peer in turn."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

TERMATLAS = Path(sys.executable).with_name("termatlas")
HELD_BACK = 10  # the papers that a refresh adds
SAMPLE_SECONDS = 1.0


@dataclass
class Cost:
    seconds: float = 0
    all_bytes: int = 0  # proportional set size, so that pages shared by forks count once
    driver_bytes: int = 0
    worker_bytes: int = 0  # the most that any one Python worker has held
    printed: str = ""

    def __str__(self) -> str:
        memory = f"{self.all_bytes / 1e9:.2f} GB in all, {self.driver_bytes / 1e6:.0f} MB driver"
        return f"{self.seconds:.1f} s, {memory}, {self.worker_bytes / 1e6:.0f} MB largest task"


def peak_bytes(process: psutil.Process) -> int:
    """Linux's own high-water mark, which misses no peak between two samples."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            return int(peak[1]) * 1024
    return process.memory_info().rss


def measure(*command: object) -> Cost:
    cost, started = Cost(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(list(map(str, command)), stdout=output)
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                cost.all_bytes = max(cost.all_bytes, sum(p.memory_full_info().pss for p in family))
                cost.driver_bytes = max(cost.driver_bytes, peak_bytes(process))
                workers = (p for p in family[1:] if p.name() != "java")
                cost.worker_bytes = max([cost.worker_bytes, *map(peak_bytes, workers)])
            with suppress(subprocess.TimeoutExpired):
                child.wait(SAMPLE_SECONDS)
        cost.seconds = time.perf_counter() - started
        if child.returncode:
            sys.exit(f"{command[0]} failed")
        output.seek(0)
        cost.printed = output.read()
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--config", help="a settings file for the run")
    parser.add_argument("--peer", type=Path, default=Path(__file__).with_name("peer.py"))
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--refresh", action="store_true", help="also time two refreshes")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for a copy of the result")
    arguments = parser.parse_args()
    options = ["--config", arguments.config] if arguments.config else []

    with tempfile.TemporaryDirectory() as scratch:
        corpus, out = arguments.corpus, Path(scratch, "out")
        ours = measure(TERMATLAS, "run", corpus, "--out", out, *options)
        print(f"run: {ours}", flush=True)
        if arguments.keep:
            shutil.copytree(out, arguments.keep)
        if arguments.refresh:
            time_refreshes(corpus, Path(scratch), options, ours.seconds)
        if not arguments.no_peer:
            peer = measure(sys.executable, arguments.peer, corpus, Path(scratch, "peer"))
            without_keyphrases = peer.seconds - json.loads(peer.printed)["keyphrases"]
            print(f"peer: {peer}, {peer.printed.strip()}")
            print(f"times as fast as the peer: {peer.seconds / ours.seconds:.2f}")
            print(f"and as the peer without keyphrases: {without_keyphrases / ours.seconds:.2f}")


def time_refreshes(corpus: Path, scratch: Path, options: list[str], full: float) -> None:
    copy = Path(shutil.copytree(corpus, scratch / "copy"))
    run = [TERMATLAS, "run", copy, "--out", scratch / "out", *options]
    papers = sorted(copy.glob("*/*.pdf"))
    held_back = papers[:: len(papers) // HELD_BACK][:HELD_BACK]
    for path in held_back:
        path.unlink()
    measure(*run)
    for path in held_back:
        shutil.copy(corpus / path.relative_to(copy), path)
    for name in (f"{HELD_BACK} new papers", "no change"):
        cost = measure(*run)
        print(f"refresh with {name}: {cost}, {cost.seconds / full:.2f} of a run", flush=True)


if __name__ == "__main__":
    main()
