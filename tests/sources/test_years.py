import pytest

from termatlas.sources.kinds import is_document, is_records
from termatlas.sources.listing import InputFile
from termatlas.sources.years import settle_year, year_in_field


def settled(path, is_record=False, own=None, catalogued=None):
    """The first folder of `path` is INPUT."""
    file = InputFile(f"/1999/in/{path}", path.split("/", 1)[-1], 0, None)
    return settle_year(file, is_record=is_record, own=own, catalogued=catalogued)


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("2019/a.pdf", (2019, "folder")),
        ("corpus/year=2019/part/a.pdf", (2019, "folder")),
        ("2019 г./a.pdf", (2019, "folder")),
        ("2001/2019/semeval-2016.pdf", (2019, "folder")),
        ("export2024/smith2014.pdf", (2014, "name")),
        ("2019-ranlp_19454e.pdf", (2019, "name")),
        ("Иванов_2011.PDF", (2011, "name")),
        ("smith2014parsing.pdf", (2014, "name")),
        ("download 2024-05-31/smith2014.pdf", (2014, "name")),
    ],
)
def test_year_in_a_path(path, found):
    assert settled(path) == settled(path, own=2000) == found


@pytest.mark.parametrize(
    "path",
    [
        "2003.pdf",
        "002019.pdf",
        "arxiv-2004.12345v2.pdf",
        "P19-2003.pdf",
        "issn-2075-7182.pdf",
        "report-2010-2015.pdf",
        "talk_a2019f.pdf",
        "IMG_2014.pdf",
        "отчёт № 2007.pdf",
        "orwell-1984.pdf",
        "plan-2090.pdf",
        "4512/a.pdf",
        "review-2025/a.pdf",
        "zotero/QW2024ZP/a.pdf",
        "QW2024ZP.pdf",
        "corpus/dialog2008/a.pdf",
    ],
)
def test_digits_that_are_no_sure_year(path):
    assert settled(path) == (None, None)
    assert settled(path, own=2000) == (2000, "front_matter")


def test_only_a_catalogue_or_a_year_folder_dates_a_record_and_neither_overrules_it():
    assert settled("review-2025/export-2025.csv", is_record=True) == (None, None)
    assert settled("2019/export-2025.csv", is_record=True) == (2019, "folder")
    assert settled("2019/a.csv", is_record=True, catalogued=2018) == (2018, "catalogue")
    assert settled("2019/a.csv", is_record=True, own=2017, catalogued=2018) == (2017, "record")


@pytest.mark.parametrize(
    "value",
    [2019, 2019.0, " 2019", "2019 г.", "2\xa0019", "2019,0", "31.05.2019", "2019-05-31T10:00"],
)
def test_year_in_a_field(value):
    assert year_in_field(value) == 2019


@pytest.mark.parametrize("value", [None, "", float("nan"), 19, 20190, 9999, True, "2018-2019"])
def test_a_field_with_no_year(value):
    assert year_in_field(value) is None


def test_kinds_ignore_letter_case():
    assert all(map(is_document, ["a.PDF", "_б [1].Docx", "a.htm"]))
    assert all(map(is_records, ["a.CSV", "a.jsonl.GZ", "a.snappy.parquet"]))
    assert not any(is_document(name) or is_records(name) for name in ["pdf", "a.gz", "a.doc"])
