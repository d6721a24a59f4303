import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termatlas.sources import load, pieces
from termatlas.sources.listing import list_inputs


def read_in_pieces(path, piece_bytes):
    """Checks that the pieces give what the whole file gives, and counts them."""
    (file,) = list_inputs([path]).files
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_BYTES", piece_bytes)
        cut = load.pieces(file)
    found, above = [], 0
    for piece in cut:
        found += [(line and above + line, data) for line, data in load.records(file, piece)]
        above += load.lines(file, piece)
    assert found == list(load.records(file))
    return len(cut)


LINES = st.sampled_from(['{"title": "Ёж и уж"}', '{"text": "%s"}' % ("слово " * 40), "", "{", "x"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(LINES, st.sampled_from(["\n", "\r\n", "\r", ""])).map("".join)),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1251"]),
    st.integers(50, 200),
)
def test_lines_are_the_same_wherever_a_file_is_cut(tmp_path_factory, lines, encoding, piece_bytes):
    path = tmp_path_factory.mktemp("cut") / "a.jsonl"
    path.write_bytes("".join(['{"title": "Словарь ударений"}\n'] * 7 + lines).encode(encoding))
    assert read_in_pieces(path, piece_bytes) > 1


def test_parquet_is_cut_between_row_groups(tmp_path):
    table = pa.table({"title": [f"Title {number}" for number in range(100)]})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=7)
    assert 1 < read_in_pieces(tmp_path / "a.parquet", 500) < 15


RECORDS = '{"title": "Queries"}\n' * 50


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", gzip.compress(RECORDS.encode(), mtime=0)),
        ("a.jsonl", RECORDS.encode("utf-16")),
        ("a.jsonl", RECORDS.replace("\n", "\r").encode()),
        ("a.jsonl", json.dumps([{"title": "Queries"}] * 50, indent=1).encode()),
        ("a.csv", b"title\n" + b'"Two\nlines"\n' * 50),
        ("a.parquet", b"PAR1 cut short" * 50),
    ],
    ids=["archive", "utf-16", "no line feeds", "one array", "csv", "damaged"],
)
def test_what_cannot_be_cut_is_one_piece(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_in_pieces(tmp_path / name, 30) == 1
