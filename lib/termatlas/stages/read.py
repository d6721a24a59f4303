"""Stage `read`: each file or record becomes a Paper or a rejection, with its name and year."""

import hashlib
from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa
from upath import UPath

from termatlas.paper import Paper
from termatlas.reading.ocr import ocr_version
from termatlas.sources import load
from termatlas.sources.duplicates import signature
from termatlas.sources.fields import text_of
from termatlas.sources.kinds import CONTENT_FIELDS
from termatlas.sources.listing import InputFile
from termatlas.sources.years import settle_year
from termatlas.stages.reuse import Pool
from termatlas.stages.shards import (
    Documents,
    Records,
    document_shards,
    files_of_records,
    record_shards,
)
from termatlas.stages.stage import Run, Summary
from termatlas.stages.versions import digest, stage_version
from termatlas.store import parquet
from termatlas.store.schemas import FLAG, INT, LONG, TEXT, TEXTS, schema

BYTES = pa.binary()
OUTLINE = {"digest": TEXT, "language": TEXT, "year": INT, "length": LONG, "signature": BYTES}
OUTLINE |= {"has_text": FLAG, "paper_id": TEXT, "url": TEXT, "venue": TEXT}
OUTLINE |= {"reason": TEXT, "detail": TEXT}
# What the input's content alone decides. `paper` is JSON.
ROWS = schema(key=TEXT, paper=BYTES, **OUTLINE)
# The same rows, with what the input's place and the catalogue add.
INPUTS = schema(row=INT, source=TEXT, year_source=TEXT, title=TEXT, authors=TEXTS, **OUTLINE)

CONTENT = (
    *("language", "title", "authors", "year", "abstract", "author_keywords", "sections"),
    *("other_title", "other_abstract", "other_keywords", "tokens"),
)
DIGEST_CHARACTERS = 24

Row = dict[str, Any]


@dataclass(frozen=True)
class ReadShard:
    name: str
    rows_file: UPath  # ROWS
    inputs_file: UPath  # INPUTS


@dataclass(frozen=True)
class Reading:
    key: str  # changes with any input, and when another try at one has gone otherwise
    shards: list[ReadShard]


@dataclass(frozen=True)
class ReadOrder:
    shard: Documents | Records

    @property
    def part(self) -> str:
        return self.shard.part

    def keys(self) -> list[str]:
        return self.shard.keys()

    def compute(self, positions: list[int]) -> pa.Table:
        keys = self.keys()
        rows = [
            row_of(outcome) | {"key": None if load.may_pass(outcome) else keys[position]}
            for position, outcome in zip(positions, self.shard.outcomes(positions), strict=True)
        ]
        return pa.Table.from_pylist(rows, ROWS)


def read(run: Run, files: list[InputFile], catalogued: dict[int, Row]) -> Reading:
    """`catalogued` is by a file's position."""
    pool = Pool.of(run.out, [stage_version("read"), ocr_version()])
    known = {files[position]: details for position, details in catalogued.items()}

    def located(folder: UPath, parts: list[str]) -> list[ReadShard]:
        return [
            ReadShard(f"{number:06}", pool.file(part), folder / "inputs" / f"{number:06}.parquet")
            for number, part in enumerate(parts)
        ]

    def build(folder: UPath) -> Summary:
        scratch = folder / "records"
        of_records = files_of_records(run.cluster, files)
        records = record_shards(run.cluster, filter(of_records.__contains__, files), scratch)
        documents = document_shards(file for file in files if file not in of_records)
        shards: list[Documents | Records] = [*documents, *records]
        summary = pool.fill(run.cluster, [ReadOrder(shard) for shard in shards])
        jobs = [
            (shard, place, {file: known[file] for file in shard.files if file in known})
            for shard, place in zip(shards, located(folder, summary["parts"]), strict=True)
        ]
        run.cluster.map(lambda job: write_inputs(*job), jobs)
        if scratch.exists():
            scratch.fs.rm(scratch.path, recursive=True)
        return summary | {"columns": columns_used(records)}

    listed = [(file.source, file.name, file.size, file.fingerprint) for file in files]
    depends_on = [pool.folder.name, listed, sorted(catalogued.items())]
    output = run.stage("read", depends_on, build, still_holds=pool.holds)
    parts = output.summary["parts"]
    return Reading(digest([output.key, parts]), located(output.folder, parts))


def columns_used(shards: list[Records]) -> list[Row]:
    """For each group of files that have the same columns, the first one's name and their count."""
    first_shards = {shard.file: shard for shard in reversed(shards)}
    groups: dict[str, Row] = {}
    for file, shard in reversed(first_shards.items()):
        found = {"used": shard.columns.used(), "likely": shard.columns.likely()}
        if not found["used"].keys().isdisjoint(CONTENT_FIELDS):
            groups.setdefault(digest(found), found | {"file": file.name, "files": 0})["files"] += 1
    return list(groups.values())


def row_of(outcome: load.Loaded | load.Rejected) -> Row:
    if isinstance(outcome, load.Rejected):
        return {"reason": outcome.error.reason, "detail": outcome.error.detail}
    paper, fields = outcome.paper, outcome.fields
    return {
        "paper": msgspec.json.encode(paper),
        "digest": content_digest(paper),
        "language": paper.language,
        "year": paper.year,
        "length": len(paper.text) + len(paper.tokens or ()),
        "has_text": paper.has_text,
        "signature": signature(paper, (text_of(fields.get("doi")) or "") if fields else None),
        "paper_id": fields.get("id"),
        "url": fields.get("url"),
        "venue": fields.get("venue"),
    }


def content_digest(paper: Paper) -> str:
    """A refresh compares it with the last result's, which any earlier release may have made."""
    content = {name: getattr(paper, name) for name in CONTENT}
    return hashlib.sha1(msgspec.json.encode(content)).hexdigest()[:DIGEST_CHARACTERS]


def write_inputs(
    shard: Documents | Records, place: ReadShard, catalogued: dict[InputFile, Row]
) -> None:
    rows = parquet.read_file(place.rows_file, list(OUTLINE)).to_pylist()
    for number, (row, (file, line)) in enumerate(zip(rows, shard.origins(), strict=True)):
        details = catalogued.get(file, {})
        year, year_source = settle_year(
            file, is_record=line is not None, own=row["year"], catalogued=details.get("year")
        )
        if line is None:
            row |= {name: value for name, value in details.items() if value}
        row |= {"row": number, "year": year, "year_source": year_source}
        row["source"] = load.with_line(file.source, line)
        row["paper_id"] = row["paper_id"] or load.with_line(file.name, line)
    parquet.write_file(pa.Table.from_pylist(rows, INPUTS), place.inputs_file)
