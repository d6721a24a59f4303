"""The fast reading of a page: PDFium's text, measured at the ends of each line."""

import ctypes
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from termatlas.reading.layout.line import CELL_GAP, Line, join_fragments
from termatlas.reading.repair import repair_encoding

PDFIUM_HYPHEN = "\ufffe"  # stands for a hyphen and the line break after it
PDFIUM_HYPHEN_CODE = 2
FILLER = "\u200b"  # keeps later characters at their indexes
# One or two digits just after a word.
POSSIBLE_MARK = re.compile(
    r"[0-9](?:(?<=[^\s\d(\[–-].)(?<!\d[.,].)|(?<=[a-zа-я.,»)] .))\d?(?:,\d\d?)*(?!\w)"
)
MARK_HEIGHT = 0.85
SPARSE_EMS = 0.62  # a character; prose has about a half
GUTTER_PROBES = 4
FULL_LINE_CHARACTERS = 70
TWO_COLUMN_CHARACTERS = 55

Span = tuple[int, int]  # the indexes of a first and a last character


class TextLayer:
    """One page's text. A call into PDFium costs a microsecond, so a line gets only a few."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.textpage = page.get_textpage()
        self.handle = self.textpage.raw
        self.top = page.get_bbox()[3]
        self.box = pdfium.FS_RECTF()
        self.matrix = pdfium.FS_MATRIX()
        self.x, self.y = ctypes.c_double(), ctypes.c_double()
        self.name = ctypes.create_string_buffer(128)
        self.text = self.read_text()

    def read_text(self) -> str:
        """The text, with each character at the index by which PDFium knows it."""
        count = max(pdfium.FPDFText_CountChars(self.handle), 0)
        buffer = bytearray(4 * count + 2)  # room for surrogate pairs and a closing zero
        units = pdfium.FPDFText_GetText(self.handle, 0, count, ctypes.c_ushort.from_buffer(buffer))
        text = buffer[: 2 * max(units - 1, 0)].decode("utf-16-le", "replace")
        if len(text) != count:
            # It has left out, or doubled, signs such as those of mathematics.
            codes = [pdfium.FPDFText_GetUnicode(self.handle, index) for index in range(count)]
            text = "".join(map(character, codes))
        return repair_encoding(text)

    def is_invisible(self) -> bool:
        """A scanner's own recognition lies unseen over the image of the page."""
        middle = pdfium.FPDFText_GetTextObject(self.handle, self.letter_near(len(self.text) // 2))
        mode = pdfium.FPDFTextObj_GetTextRenderMode(middle)
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def lines(self) -> list[Line]:
        """The upright lines, in the order in which the file draws them."""
        self.text = POSSIBLE_MARK.sub(self.without_mark, self.text)
        spans = list(self.spans())
        if (gutter := self.gutter(spans)) is None:
            return join_fragments(self.measure(spans))
        lines = self.measure([half for span in spans for half in self.split(*span, gutter)])
        return join_fragments(sorted(lines, key=lambda line: line.left >= gutter))

    def without_mark(self, match: re.Match[str]) -> str:
        """Footnote marks are raised digits in smaller type than the word before them."""
        start = match.start()
        before = start - 2 if self.text[start - 1] == " " else start - 1
        height, bottom = self.height(before), self.box.bottom
        is_mark = (
            self.height(start) < MARK_HEIGHT * height and self.box.bottom > bottom + height / 8
        )
        return FILLER * len(match[0]) if is_mark else match[0]

    def spans(self) -> Iterator[Span]:
        start = 0
        rows = self.text.replace("\r\n", " \n").replace(PDFIUM_HYPHEN, PDFIUM_HYPHEN + "\n")
        for row in rows.split("\n"):
            if trimmed := row.strip(" "):
                first = start + row.index(trimmed[0])
                yield first, first + len(trimmed) - 1
            start += len(row) + (row[-1:] != PDFIUM_HYPHEN)

    def measure(self, spans: list[Span]) -> list[Line]:
        lines = []
        handle, box, x, y = self.handle, self.box, self.x, self.y
        size, font, last_height, last_left = 0.0, "", 0.0, 0.0
        for first, last in spans:
            text = self.text[first : last + 1]
            pdfium.FPDFText_GetCharOrigin(handle, first, x, y)
            pdfium.FPDFText_GetLooseCharBox(handle, last, box)
            left, right, baseline, height = x.value, box.right, y.value, box.top - box.bottom
            if box.top < baseline - height / 5 and len(rows := self.rows(first, last)) > 1:
                lines += self.measure(rows)
                continue
            # Most lines go on with a paragraph, in the type of the line above.
            goes_on = left == last_left and len(text) > FULL_LINE_CHARACTERS
            if not (goes_on and abs(height - last_height) < 0.01):
                size, font, baseline = self.style(first, last)
            last_height, last_left = height, left
            if size:
                is_sparse = right - left > SPARSE_EMS * size * len(text)
                gapped = is_sparse and self.has_gaps(first, last, size)
                text = text.replace(PDFIUM_HYPHEN, "-").replace(FILLER, "").strip()
                if text:
                    lines.append(Line(text, left, right, self.top - baseline, size, font, gapped))
        return lines

    def style(self, first: int, last: int) -> tuple[float, str, float]:
        """Size, font and baseline, by three letters. Text that is not upright has no size."""
        probes = sorted(
            self.type_at(self.letter_near(index, last))
            for index in (first, (first + last) // 2, max(first, last - 3))
        )
        size, font, index = probes[1]
        pdfium.FPDFText_GetCharOrigin(self.handle, index, self.x, self.y)
        return size, font if probes[0][1] == font == probes[2][1] else "", self.y.value

    def type_at(self, index: int) -> tuple[float, str, int]:
        matrix = self.matrix
        pdfium.FPDFText_GetMatrix(self.handle, index, matrix)
        if abs(matrix.b) > 0.1 * abs(matrix.a):
            return 0.0, "", index
        size = abs(pdfium.FPDFText_GetFontSize(self.handle, index) * matrix.d)
        named = pdfium.FPDFText_GetFontInfo(self.handle, index, self.name, len(self.name), None)
        return round(size, 1), self.name.value.decode("latin-1") if named else "", index

    def letter_near(self, index: int, last: int | None = None) -> int:
        last = len(self.text) - 1 if last is None else last
        for place in range(index, min(index + 8, last + 1)):
            if self.text[place].isalpha():
                return place
        return last

    def height(self, index: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self.handle, index, self.box)
        return float(self.box.top - self.box.bottom)

    def edges(self, index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetLooseCharBox(self.handle, index, self.box)
        return self.box.left, self.box.right

    def words(self, first: int, last: int) -> list[Span]:
        found = re.finditer(r"\S+", self.text[first : last + 1])
        return [(first + word.start(), first + word.end() - 1) for word in found]

    def rows(self, first: int, last: int) -> list[Span]:
        """The lines of a span in which PDFium saw no line break."""
        rows, level = [], float("inf")
        for start, end in self.words(first, last):
            height = self.height(start)
            if self.box.bottom < level - height / 2:
                rows.append((start, end))
                level = self.box.bottom
            rows[-1] = (rows[-1][0], end)
        return rows

    def gaps(self, words: list[Span]) -> Iterator[tuple[float, float]]:
        """The width of each space, and where it ends."""
        for before, after in pairwise(words):
            start = self.edges(after[0])[0]
            yield start - self.edges(before[1])[1], start

    def has_gaps(self, first: int, last: int, size: float) -> bool:
        """Justification stretches all spaces alike, and a list has a gap after its bullet."""
        words = self.words(first, last)
        if words and words[0][1] - first < 5 and not self.text[first : first + 2].isalpha():
            del words[0]
        gaps = [width for width, _ in self.gaps(words)]
        is_justified = len(gaps) > 1 and max(gaps) < min(1.1 * min(gaps), 4 * size)
        return bool(gaps) and max(gaps) > CELL_GAP * size and not is_justified

    def gutter(self, spans: list[Span]) -> float | None:
        """Where the second column starts, if the file draws two columns row by row, as one."""
        long = [span for span in spans if span[1] - span[0] > TWO_COLUMN_CHARACTERS]
        if 2 * len(long) < len(spans) or len(long) < 2 * GUTTER_PROBES:
            return None
        starts = []
        for first, last in long[len(long) // 2 :][:GUTTER_PROBES]:
            if pdfium.FPDFText_CountRects(self.handle, first, last - first) < 2:
                return None
            gap, start = max(self.gaps(self.words(first, last)), default=(0, 0))
            if gap < self.height(first):
                return None
            starts.append(round(start))
        return min(starts) - 1 if starts.count(min(starts)) > 1 else None

    def split(self, first: int, last: int, gutter: float) -> list[Span]:
        for before, after in pairwise(self.words(first, last)):
            end, start = self.edges(before[1])[1], self.edges(after[0])[0]
            if end < gutter <= start and start - end > 0.7 * self.height(first):
                return [(first, before[1]), (after[0], last)]
        return [(first, last)]


@lru_cache(maxsize=4096)
def character(code: int) -> str:
    if code == PDFIUM_HYPHEN_CODE:
        return PDFIUM_HYPHEN
    return chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= sys.maxunicode else FILLER
