import unicodedata

import pytest
from upath import UPath

from termatlas.errors import UserError
from termatlas.sources.catalogue import (
    CatalogueEntry,
    catalogue_entries,
    find_entry,
    read_catalogue,
)
from termatlas.sources.listing import list_inputs
from tests.sources.test_listing import make


@pytest.fixture
def catalogue(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "catalogue.csv").write_text(text, encoding)
        return read_catalogue(UPath(tmp_path / "catalogue.csv"))

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,year,title\n2019/Новый ёж.pdf,2018,Словарь ударений\n", "utf-8"),
        ("Title\tFILE\tYear\nСловарь  ударений\0\t./2019/НОВЫЙ ЁЖ.PDF\t2018.0\n", "utf-16"),
        ("Мои статьи;;\nФайл;Год;Название\n2019\\Новый ёж.pdf;2018;Словарь ударений\n;;", "cp1251"),
        ("file, year, title, url\nНовый ёж.pdf, 2018, Словарь ударений\n", "utf-8-sig"),
    ],
)
def test_a_file_is_found_however_it_was_typed(catalogue, text, encoding):
    entries = catalogue(text, encoding)
    on_a_mac = unicodedata.normalize("NFD", "2019/Новый ёж.pdf")
    assert find_entry(entries, on_a_mac) == CatalogueEntry(2018, "Словарь ударений")
    assert find_entry(entries, "2019/other.pdf") is None


def test_an_empty_catalogue_says_nothing(catalogue):
    assert catalogue("") == catalogue("file,year\n") == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,year\na.pdf,2019\n", "no column is named file"),
        ("file,year\na.pdf,2019\nb.pdf,19\n", "line 3: '19' is not a year"),
        ("file,title\na.pdf,One, two\n", "line 2: .*more cells"),
    ],
)
def test_a_mistake_is_named(catalogue, text, message):
    with pytest.raises(UserError, match=message):
        catalogue(text)


def test_rows_that_name_no_file_are_reported(tmp_path):
    make(tmp_path, "2019/a.pdf", "2019/b.pdf", "c.txt")
    rows = "file,authors\n2019/a.pdf,Ann Lee <ann@example.org>\nB.pdf,\n2020/a.pdf,\nc.txt,\n"
    (tmp_path / "catalogue.csv").write_text(rows)
    for given in (tmp_path, f"{tmp_path}/*/*.pdf"):
        entries, unmatched = catalogue_entries(list_inputs([given]))
        assert entries[0]["authors"] == ["Ann Lee"]
        assert [(row["source"], row["reason"]) for row in unmatched] == [
            (f"{tmp_path}/catalogue.csv:4", "no_such_file")
        ]


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("product,price\ntea,3\n", None),
        ("file,year\nsong.mp3,the eighties\nx,y,z\n", None),
        ("PK\x03\x04", None),
        ("file,year\nbeside.pdf,2001\n", None),
        ("file,year\nin/beside.pdf,2002\nother/b.pdf,2003\n", 2002),
    ],
)
def test_a_catalogue_above_the_input_counts_only_if_it_names_its_files(tmp_path, text, year):
    make(tmp_path, "in/beside.pdf", "beside.pdf")
    (tmp_path / "catalogue.csv").write_text(text)
    entries, unmatched = catalogue_entries(list_inputs([tmp_path / "in"]))
    assert (entries.get(0, {}).get("year"), unmatched) == (year, [])
