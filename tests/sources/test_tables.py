import csv
import datetime
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from upath import UPath

from termatlas.errors import RejectedError
from termatlas.sources import json_records
from termatlas.sources.records import iter_rows

ROWS = [
    {"id": "a", "title": "Словарь ударений", "text": "Мы собрали слова, которых нет в словаре."},
    {"id": "b", "title": 'Слово "ёж"; и другие', "text": "Первая строка\nи вторая строка."},
]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def as_csv(rows=ROWS, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = UPath(tmp_path_factory.mktemp("tables"))

    def read(name, data):
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return {n: getattr(row, "reason", row) for n, row in iter_rows(folder / name)}

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", JSON_LINES),
        ("a.csv", as_csv()),
        ("a.CSV", as_csv(delimiter=";")),
        ("a.tsv", as_csv(delimiter="\t")),
    ],
)
def test_encodings_and_separators(read, name, text, encoding):
    assert list(read(name, text.encode(encoding)).values()) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\n" + as_csv(delimiter=";"),
        "Статьи за год, выгрузка\n\n" + as_csv() + ",,\n\n",
        as_csv().replace("id,title,text", " ID , Название ,Full Text"),
        "Название,Отчёт за год,\n" + as_csv(),
        as_csv(ROWS[:1]) + as_csv(ROWS[1:]),
        as_csv().replace("\r\n", "\r"),
    ],
)
def test_tables_as_people_save_them(read, text):
    assert list(read("a.csv", text).values()) == ROWS


def test_the_encoding_may_show_only_far_into_the_file(read):
    text = as_csv([{"id": "x", "title": "plain", "text": "word " * 60_000}, *ROWS])
    assert list(read("a.csv", text.encode("cp1251")).values())[1:] == ROWS


def test_a_bad_line_costs_one_row(read):
    first, second = JSON_LINES.encode().splitlines(keepends=True)
    data = first + b'{"id": \n\n[1]\n\xff\xfe\x00\xc1\n' + b"[" * 10**5 + b"\n" + second
    bad = dict.fromkeys([2, 4, 5, 6], "bad_record")
    assert read("a.jsonl", data) == {1: ROWS[0], **bad, 7: ROWS[1]}


def test_a_line_of_countless_lists_is_not_parsed(read):
    assert read("a.jsonl", '{"text": [' + "[]," * 1_000_000 + "1]}") == {1: "too_large"}


def test_an_unclosed_quote_or_a_stray_comma_costs_one_row(read):
    rows = read("a.csv", 'id,title\n1,"Open\n2,Two\n3,"Three"\n4,Four, more\n5,"Ёж" и уж\n6,"End')
    titles = {n: row if isinstance(row, str) else row["title"] for n, row in rows.items()}
    assert titles == dict.fromkeys([2, 5, 7], "bad_record") | {3: "Two", 4: "Three", 6: "Ёж и уж"}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "text",
    [
        JSON_LINES,
        json.dumps(ROWS),
        json.dumps(ROWS, indent=1),
        json.dumps({"meta": {"count": 2}, "results": ROWS}, indent=1),
        json.dumps([{"message": {"items": [row]}} for row in ROWS]),
    ],
)
def test_json_in_any_form(read, name, text):
    assert list(read(name, text).values()) == ROWS


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('я{}[]",\\\n'), min_size=1), st.sampled_from([None, 1]), st.integers(1, 40))
def test_an_array_is_the_same_wherever_its_chunks_end(read, texts, indent, chunk):
    rows = [{"text": text, "more": {text: [{}]}} for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "CHUNK_BYTES", chunk)
        assert list(read("a.json", json.dumps(rows, indent=indent)).values()) == rows


def test_a_bad_item_of_an_array_costs_one_row(read):
    text = '[{"title": "a"}, 7,\n{"title": "5" disks"\n},\n{"title": "b"}, {"title": "cut'
    bad = dict.fromkeys([2, 3, 5], "bad_record")
    assert read("a.json", text) == {1: {"title": "a"}, 4: {"title": "b"}} | bad


def test_quotes_in_a_tab_separated_file_are_text_unless_they_enclose_a_cell(read):
    titles = ['"Open', "Two", 'Disks of 5"', '"Ёж" и уж']
    lines = [f"{n}\t{title}\tWords" for n, title in enumerate([*titles, '"A ""b"""'])]
    rows = read("a.tsv", "\n".join(["id\ttitle\tabstract", *lines]))
    assert [row["title"] for row in rows.values()] == [*titles, 'A "b"']


def test_names_and_ids(read):
    line = '{"ID": 7.0, "url": NaN, "Body": "a", "text": "b\\ud800", "keyphrases": [], "split": 1}'
    assert read("a.jsonl", line)[1] == {
        "id": "7",
        "body": "a",
        "text": "b?",
        "keywords": [],
        "split": 1,
    }


def test_parquet_and_gzip(read):
    data = io.BytesIO()
    columns = {"Id": [1], "text": ["Ёж".encode()], "year": [datetime.date(2019, 5, 1)]}
    pq.write_table(pa.table(columns | {"tokens": [["a", "b"]]}), data)
    assert read("a.parquet", data.getvalue()) == {
        1: {"id": "1", "text": "Ёж", "year": "2019-05-01", "tokens": ["a", "b"]}
    }
    assert list(read("a.csv.gz", gzip.compress(as_csv().encode("cp1251"))).values()) == ROWS


def test_an_archive_that_is_cut_short_gives_its_rows_first(tmp_path):
    lines = "".join(f'{{"title": "{n}"}}\n' for n in range(50_000))
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode())[:-100])
    rows = []
    with pytest.raises(RejectedError, match="corrupt"):
        rows.extend(iter_rows(UPath(tmp_path / "a.jsonl.gz")))
    assert len(rows) > 40_000


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,text\n", "empty"),
        ("a.csv", "id,content\n1,words\n", "no column is named text.*id,content"),
        ("a.csv", b"PK\x03\x04 workbook", "name it .xlsx"),
        ("a.xlsx", b"PK\x03\x04 cut short", "corrupt"),
        ("a.ris", "Nothing was found", "empty"),
        ("a.parquet", b"PAR1 cut short", "corrupt"),
    ],
)
def test_an_unusable_file_names_its_fault(read, name, data, message):
    with pytest.raises(RejectedError, match=message):
        read(name, data)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('аб ,;"\n\r\t', min_size=1), min_size=1), st.sampled_from(",;\t"))
def test_any_cells_survive(read, texts, delimiter):
    rows = [{"id": f"p{n}", "text": f"я{text}"} for n, text in enumerate(texts)]
    assert list(read("a.csv", as_csv(rows, delimiter)).values()) == rows


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from(["a.csv", "a.jsonl", "a.json", "a.parquet", "a.xlsx"]),
    st.booleans(),
    st.binary(max_size=60),
)
def test_any_bytes_are_rows_or_a_rejection(read, name, has_header, data):
    try:
        json.dumps(read(name, b"id,text\n" * has_header + data), ensure_ascii=False).encode()
    except RejectedError as error:
        assert error.detail
