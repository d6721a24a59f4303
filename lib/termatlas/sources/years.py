"""Years in paths and in fields. A wrong year is worse than none."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import PurePosixPath

from termatlas.sources.listing import InputFile

FIRST_YEAR = 1500
FIRST_YEAR_OF_FOLDER = 1900
# In a name, a lower number is more often a serial number or a subject: "orwell-1984".
FIRST_YEAR_IN_NAME = 1990

YEAR_FOLDER = re.compile(r"(?:year[=_ -]?)?(\d{4})(?: ?(?:г|год)\.?)?", re.IGNORECASE)
# Names in which four digits are something else.
NOT_A_YEAR = re.compile(
    r"""
      \d{4}\.\d{4,5}                            # arXiv: year and month, then a serial number
    | \b\d{4}-\d{3}[\dx]\b                      # an ISSN, a range of years or of pages
    | \b[a-z]\d\d-\d{4}\b                       # ACL Anthology: P19-2003
    | \b(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{6,}\b   # a hash
    | \b(?-i:(?=[A-Z\d]{8}\b)\d*[A-Z]+\d{4}[A-Z]\w*)  # a library's key: QW2024ZP
    | \b(?:id|no|nr|n|p|pp|page|submission|doc|file|scan|img|image|isbn|issn|iso|gost
         |гост|скан|стр|с)[ .-]*\d+
    | [№#]\ ?\d+
    """,
    re.IGNORECASE | re.VERBOSE,
)
# In a folder's name, a whole date says when it was filled.
DATE = re.compile(r"\d{4}[-._]\d\d[-._]\d\d|\d\d[-._]\d\d[-._]\d{4}")
GLUED_DATE = re.compile(r"(?<!\d)(\d{4})[01]\d[0-3]\d(?!\d)")
WORD = re.compile(r"[^\W\d_]{2}")
FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")


def settle_year(
    file: InputFile, *, is_record: bool, own: int | None, catalogued: int | None
) -> tuple[int | None, str | None]:
    """A paper's `year` and `year_source`. `own` is the year that it prints or states itself."""
    path = PurePosixPath(file.folder_and_name.replace("\\", "/"))
    around = {"catalogue": catalogued, "folder": year_folder(path.parent.parts)}
    if is_record:  # it knows its year better than the file that holds many
        years = {"record": own} | around
    else:
        years = around | {"name": year_in_name(path.stem), "front_matter": own}
    return next(((year, source) for source, year in years.items() if year), (None, None))


def year_in_folders(folders: Sequence[str]) -> int | None:
    """For a conference site, where "dialog2008" is sure to mean the year of the papers."""
    named = (year_in_name(DATE.sub("", name)) for name in reversed(folders))
    return year_folder(folders) or next(filter(None, named), None)


def year_folder(folders: Sequence[str]) -> int | None:
    """The innermost folder such as "2019" or "year=2019"."""
    years = (int(match[1]) for name in reversed(folders) if (match := YEAR_FOLDER.fullmatch(name)))
    return next((year for year in years if is_plausible(year, FIRST_YEAR_OF_FOLDER)), None)


def year_in_name(name: str) -> int | None:
    """The one year among words, as in "dialog2014" or "2019-ranlp". "2003" alone is a number."""
    name = NOT_A_YEAR.sub(" ", name.replace("_", " "))
    return only_year(name, FIRST_YEAR_IN_NAME) if WORD.search(name) else None


def year_in_field(value: object) -> int | None:
    """2019, 2019.0, "2019 г.", "2 019", 20190531 and "31.05.2019" are all 2019."""
    text = str(value).strip()
    if len(text) > len("2019"):
        text = GLUED_DATE.sub(r"\1", re.sub(r"^([12])[\s,.'](\d{3})(?!\d)", r"\1\2", text))
    return only_year(text, FIRST_YEAR)


def only_year(text: str, first: int) -> int | None:
    years = {year for year in map(int, FOUR_DIGITS.findall(text)) if is_plausible(year, first)}
    return years.pop() if len(years) == 1 else None


def is_plausible(year: int, first: int) -> bool:
    return first <= year <= date.today().year + 1
