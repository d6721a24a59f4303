"""Stage `read`: each file or record becomes a Paper or a rejection."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
from upath import UPath

from termatlas.paper import Paper
from termatlas.reading.ocr import ocr_available
from termatlas.sources import load
from termatlas.sources.kinds import is_records
from termatlas.sources.listing import InputFile
from termatlas.stages import reuse
from termatlas.stages.stage import Output, Run, Summary, code_version, digest
from termatlas.store import parquet
from termatlas.store.schemas import INT, LONG, TEXT, schema

ROWS = schema(
    key=TEXT,
    paper=pa.binary(),  # as JSON
    digest=TEXT,
    language=TEXT,
    year=INT,
    length=LONG,
    signature=pa.binary(),
    id=TEXT,
    url=TEXT,
    reason=TEXT,
    detail=TEXT,
)
# Where each row came from: the file's position in the listing, and a record's line.
ORIGINS = schema(file=INT, line=LONG)

# A shard is a second or two of work, whatever it holds.
SHARD_FILES, SHARD_FILE_BYTES = 32, 4_000_000
SHARD_RECORDS, SHARD_RECORD_BYTES = 1000, 2_000_000

Item = TypeVar("Item")
Row = dict[str, Any]


@dataclass(frozen=True)
class Batch:
    name: str
    keys: list[str | None]
    files: list[tuple[int, InputFile]]  # empty for a batch of unpacked records


def read(run: Run, files: Sequence[InputFile]) -> Output:
    version = digest([code_version("reading", "sources", "paper.py", "paths.py"), ocr_available()])

    def build(folder: UPath) -> Summary:
        records = [(n, file) for n, file in enumerate(files) if is_records(file.name)]
        documents = [(n, file) for n, file in enumerate(files) if not is_records(file.name)]
        groups = batched(documents, lambda item: item[1].size, SHARD_FILES, SHARD_FILE_BYTES)
        batches = [
            Batch(f"{number:06}", [file_key(file, version) for _, file in group], group)
            for number, group in enumerate(groups)
        ]
        for unpacked in run.cluster.map(partial(unpack, folder, version), records):
            batches += unpacked
        keys = {batch.name: batch.keys for batch in batches}
        earlier = reuse.earlier_files(run.previous, "read", keys)
        jobs = [(batch, earlier[batch.name]) for batch in batches]
        computed = run.cluster.map(lambda job: read_batch(folder, *job), jobs)
        reuse.write_index(folder, keys)
        if records:
            folder.fs.rm((folder / "records").path, recursive=True)
        return {"parts": list(keys), "computed": sum(computed)}

    listed = [(file.source, file.name, file.size, file.fingerprint) for file in files]
    return run.stage("read", [version, listed], build)


def batched(
    items: Iterable[Item], size: Callable[[Item], int], most_items: int, most_bytes: int
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if len(batch) >= most_items or filled >= most_bytes:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def file_key(file: InputFile, version: str) -> str | None:
    suffix = file.name.rpartition(".")[2].lower()
    return file.fingerprint and digest([version, file.fingerprint, suffix])


def unpack(folder: UPath, version: str, numbered: tuple[int, InputFile]) -> list[Batch]:
    """Splits a file of records, so that many tasks can read them."""
    number, file = numbered
    batches = []
    groups = batched(load.records(file), lambda r: len(r[1]), SHARD_RECORDS, SHARD_RECORD_BYTES)
    for index, group in enumerate(groups):
        name = f"r{number:05}-{index:06}"
        lines, records = zip(*group, strict=True)
        parquet.write_part(pa.table({"record": records}), folder / "records", name)
        origins = pa.table({"file": [number] * len(lines), "line": lines}, schema=ORIGINS)
        parquet.write_part(origins, folder / "origins", name)
        keys: list[str | None] = [sha1(version.encode() + record) for record in records]
        batches.append(Batch(name, keys, []))
    return batches


def read_batch(folder: UPath, batch: Batch, earlier: list[UPath]) -> int:
    def compute(positions: list[int]) -> pa.Table:
        if batch.files:
            loaded = [load.load_document(batch.files[position][1]) for position in positions]
        else:
            unpacked = parquet.read_file(folder / "records" / f"part-{batch.name}.parquet")
            loaded = list(map(load.load_record, unpacked["record"].take(positions).to_pylist()))
        rows = [
            row_of(outcome) | {"key": None if load.may_pass(outcome) else batch.keys[position]}
            for position, outcome in zip(positions, loaded, strict=True)
        ]
        return pa.Table.from_pylist(rows, ROWS)

    if batch.files:
        origins = pa.Table.from_pylist([{"file": number} for number, _ in batch.files], ORIGINS)
        parquet.write_part(origins, folder / "origins", batch.name)
    return reuse.fill_part(reuse.part_file(folder, batch.name), batch.keys, earlier, compute)


def row_of(outcome: load.Loaded | load.Rejected) -> Row:
    if isinstance(outcome, load.Rejected):
        return {"reason": outcome.error.reason, "detail": outcome.error.detail}
    return paper_row(outcome.paper) | {name: outcome.fields.get(name) for name in ("id", "url")}


def paper_row(paper: Paper) -> Row:
    from termatlas.sources.duplicates import signature

    encoded = msgspec.json.encode(paper)
    return {
        "paper": encoded,
        "digest": sha1(encoded),
        "language": paper.language,
        "year": paper.year,
        "length": len(paper.text) + len(paper.tokens or ()),
        "signature": signature(paper),
    }


def sha1(data: bytes) -> str:
    return hashlib.sha1(data).hexdigest()[:24]
