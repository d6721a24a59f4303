import unicodedata

import pytest
from upath import UPath

from termatlas.errors import UserError
from termatlas.sources.catalogue import CatalogueEntry, find_entry, read_catalogue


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
