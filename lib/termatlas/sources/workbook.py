"""Excel workbooks: every sheet is a table."""

import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import IO, Any

import openpyxl

from termatlas.errors import RejectedError
from termatlas.reading import MAX_FILE_BYTES, OLE, check_packing, check_size
from termatlas.sources.columns import Columns
from termatlas.sources.fields import Rows, text_of
from termatlas.sources.streams import MAX_ROW_CHARACTERS, size_of
from termatlas.sources.tables import MAX_LINES_ABOVE_HEADER, header_among, no_columns, table_rows

MAX_SHEET_ROWS = 1 << 20  # Excel's own limit
MAX_COLUMNS = 256
# openpyxl has no error of its own for a damaged file.
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, ValueError, TypeError)
DAMAGED_PART = (LookupError, AttributeError, RuntimeError, ArithmeticError)


def workbook_rows(file: IO[bytes], wanted: Collection[str], columns: Columns) -> Rows:
    """A later sheet's rows are numbered on from those before it."""
    size = size_of(file)
    check_size(size, MAX_FILE_BYTES)
    if file.read(len(OLE)) == OLE:
        raise RejectedError("unsupported", "it is an .xls file or has a password; save it as .xlsx")
    try:
        weigh(size, sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and features that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        reader = SheetReader(size)
        for sheet in book.worksheets:
            yield from sheet_rows(reader.lines(sheet), wanted, columns)
    except (*DAMAGED, *DAMAGED_PART, OSError) as error:
        if getattr(error, "errno", None):  # the storage failed, not the file
            raise
        raise RejectedError("corrupt", f"it is not a sound .xlsx workbook: {error}") from None


def weigh(size: int, unpacked: int) -> None:
    check_packing(size, unpacked, harmless=MAX_ROW_CHARACTERS)


class SheetReader:
    """Counts rows and text across sheets: a workbook stores once what any number of cells show."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.number = self.weight = 0

    def lines(self, sheet: Any) -> Iterator[tuple[int, list[str]]]:
        sheet.reset_dimensions()  # some writers state too small a range
        above = self.number
        for number, values in enumerate(islice(sheet.values, MAX_SHEET_ROWS), above + 1):
            cells = ["" if v is None else text_of(v) or "" for v in values[:MAX_COLUMNS]]
            self.weight += 1 + len(values) + sum(map(len, cells))
            weigh(self.size, self.weight)
            if any(cells):
                self.number = number
                yield number, cells


def sheet_rows(
    lines: Iterator[tuple[int, list[str]]], wanted: Collection[str], columns: Columns
) -> Rows:
    top = list(islice(lines, MAX_LINES_ABOVE_HEADER))
    place = header_among([cells for _, cells in top], wanted)
    if place is not None:
        header = top[place][1]
        below = ((number, cells[: len(header)]) for number, cells in chain(top[place + 1 :], lines))
        yield from table_rows(header, below, columns)
    elif top:
        number, cells = top[0]
        yield number, no_columns(wanted, ", ".join(cells))
