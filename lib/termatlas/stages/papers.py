"""Stage `papers`: each paper's id, year and duplicates, and the tables that list the inputs."""

from collections import Counter
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
import pyarrow as pa
from upath import UPath

from termatlas.paper import Paper
from termatlas.sources.listing import InputFile, Listing
from termatlas.sources.load import with_line
from termatlas.sources.years import settle_year
from termatlas.stages import reuse
from termatlas.stages.read import ROWS
from termatlas.stages.stage import Output, Run, Summary
from termatlas.store import parquet
from termatlas.store.schemas import INT, TABLES, TEXT, TEXTS, schema

ROSTER = schema(paper_id=TEXT, year=INT, language=TEXT, digest=TEXT, row=INT)
# What `papers` shows that does not come from the paper's own content.
ENTRIES = pa.unify_schemas(
    [
        ROSTER,
        schema(source=TEXT, url=TEXT, year_source=TEXT, title=TEXT, authors=TEXTS),
        schema(duplicate_of=TEXT),
    ]
)

Entry = dict[str, Any]


def papers(run: Run, listing: Listing, read: Output, catalogued: dict[int, Entry]) -> Output:
    def build(folder: UPath) -> Summary:
        summary = run.cluster.call(partial(register, folder, read, listing.files, catalogued))
        run.cluster.map(partial(write_papers, folder, read.folder), summary["parts"])
        return summary

    return run.stage("papers", [read.key, sorted(catalogued.items())], build)


def register(
    folder: UPath, read: Output, files: list[InputFile], catalogued: dict[int, Entry]
) -> Summary:
    entries, rejected = [], []
    for part in read.summary["parts"]:
        light = [name for name in ROWS.names if name != "paper"]
        rows = parquet.read_file(reuse.part_file(read.folder, part), light).to_pylist()
        origins = parquet.read_file(read.folder / "origins" / f"part-{part}.parquet").to_pylist()
        for number, (row, origin) in enumerate(zip(rows, origins, strict=True)):
            file, line = files[origin["file"]], origin["line"]
            row |= {"part": part, "row": number, "source": with_line(file.source, line)}
            if row["reason"]:
                rejected.append(row)
            else:
                entries.append(identify(row, file, line, catalogued.get(origin["file"], {})))
    make_ids_unique(entries)
    mark_duplicates(entries)

    parts = []
    for part, group in groupby(entries, itemgetter("part")):
        parquet.write_part(pa.Table.from_pylist(list(group), ENTRIES), folder / "entries", part)
        parts.append(part)
    counted = [entry for entry in entries if not entry["duplicate_of"]]
    counts = Counter((entry["language"], entry["year"]) for entry in counted)
    count_rows = [
        {"language": language, "year": year, "papers": counts[language, year]}
        for language, year in sorted(counts, key=lambda pair: (pair[0], pair[1] or 0))
    ]
    for name, rows in (("rejected", rejected), ("paper_counts", count_rows)):
        parquet.write_part(pa.Table.from_pylist(rows, TABLES[name]), folder / name, "0")
    inventory = pa.Table.from_pylist(entries, schema(paper_id=TEXT, digest=TEXT))
    parquet.write_file(inventory, folder / "inventory.parquet")
    return {
        "parts": parts,
        "counted_parts": list(dict.fromkeys(entry["part"] for entry in counted)),
        "counts": count_rows,
        "papers": len(entries),
        "duplicates": len(entries) - len(counted),
        "rejected": dict(Counter(row["reason"] for row in rejected).most_common()),
    }


def identify(row: Entry, file: InputFile, line: int | None, catalogued: Entry) -> Entry:
    year, year_source = settle_year(
        file, is_record=line is not None, own=row["year"], catalogued=catalogued.get("year")
    )
    details = {key: value for key, value in catalogued.items() if value and line is None}
    paper_id = row["id"] or with_line(file.name, line)
    return row | details | {"paper_id": paper_id, "year": year, "year_source": year_source}


def make_ids_unique(entries: list[Entry]) -> None:
    """The second paper with the id "a" becomes "a#2"."""
    taken = {entry["paper_id"] for entry in entries}
    uses: Counter[str] = Counter()
    for entry in entries:
        name = entry["paper_id"]
        uses[name] += 1
        if uses[name] > 1:
            while f"{name}#{uses[name]}" in taken:
                uses[name] += 1
            entry["paper_id"] = f"{name}#{uses[name]}"


def mark_duplicates(entries: list[Entry]) -> None:
    """Of duplicates the earliest, then the longest, counts."""
    from termatlas.sources.duplicates import duplicate_groups

    for entry in entries:
        entry["duplicate_of"] = None
    for group in duplicate_groups([entry["signature"] for entry in entries]):
        kept, *others = sorted(
            (entries[index] for index in group),
            key=lambda e: (e["year"] is None, e["year"], -e["length"], e["paper_id"]),
        )
        for entry in others:
            entry["duplicate_of"] = kept["paper_id"]


def write_papers(folder: UPath, read_folder: UPath, part: str) -> None:
    entries = parquet.read_file(folder / "entries" / f"part-{part}.parquet")
    stored = parquet.read_file(reuse.part_file(read_folder, part), ["paper"])["paper"]
    rows = []
    for entry, data in zip(
        entries.to_pylist(), stored.take(entries["row"]).to_pylist(), strict=True
    ):
        paper = msgspec.json.decode(data, type=Paper)
        known = {key: value for key, value in entry.items() if value is not None}
        rows.append(vars(paper) | {"body": paper.body or None} | known)
    table = pa.Table.from_pylist(rows, TABLES["papers"])
    parquet.write_part(table, folder / "papers", part, by=["year"])
    roster = entries.filter(entries["duplicate_of"].is_null()).select(ROSTER.names)
    parquet.write_part(roster, folder / "roster", part)
