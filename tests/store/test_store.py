import json
import time

import pyarrow as pa
import pytest

from termatlas.errors import BusyError, UserError
from termatlas.paths import write_bytes
from termatlas.store import lock, parquet
from termatlas.store.publish import claim
from termatlas.store.result import open_result


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setattr(lock, "RENEW_SECONDS", 0.3)


def test_partitioned_table_comes_back_whole(place):
    table = pa.table({"year": pa.array([2019, None, 2020, 2019], pa.int32()), "id": list("abcd")})
    parquet.write_part(table, place / "year=1 [t]" / "t", "0", by=["year"])
    folder = place / "year=1 [t]" / "t"
    assert parquet.read_table(folder, table.schema).sort_by("id") == table
    assert parquet.read_table(folder, table.schema, year=None)["id"].to_pylist() == ["b"]
    assert len(parquet.read_table(folder, table.schema, year=1)) == 0
    newer = table.schema.append(pa.field("added", pa.string()))
    assert parquet.read_table(folder, newer, ["added"])["added"].to_pylist() == [None] * 4


@pytest.mark.parametrize("name", ["thesis.docx", "data/mine.csv", "manifest.json"])
def test_folder_that_holds_something_else_is_not_claimed(place, name):
    write_bytes(place / "out" / name, b'{"name": "my app"}')
    with pytest.raises(UserError, match=r"holds other files|not the manifest"):
        claim(place / "out")
    assert len(place.fs.find((place / "out").path)) == 1


def test_newer_format_is_refused_by_name(place):
    manifest = {"product": "termatlas", "format_version": 99}
    write_bytes(place / "out" / "manifest.json", json.dumps(manifest).encode())
    for opener in (claim, open_result):
        with pytest.raises(UserError, match="format version 99"):
            opener(place / "out")


def test_second_holder_is_refused_until_the_first_is_done(place):
    claim(place / "out")
    with lock.exclusive(place / "out"), pytest.raises(BusyError), lock.exclusive(place / "out"):
        pass
    with lock.exclusive(place / "out") as confirm:
        confirm()


def test_dead_runs_lease_is_taken_over(bucket, monkeypatch):
    monkeypatch.setattr(lock, "EXPIRY_SECONDS", 1)
    lock.write(bucket / "out" / ".lease" / "7", time.time())
    with lock.exclusive(bucket / "out"):
        assert lock.leases(bucket / "out" / ".lease") == [8]


def test_run_that_lost_its_lease_cannot_publish(bucket):
    with lock.exclusive(bucket / "out") as confirm:
        lock.write(bucket / "out" / ".lease" / "2", time.time())
        with pytest.raises(BusyError):
            confirm()
