"""Reads the image of a page with Tesseract, where it is installed."""

import io
import math
import os
import shutil
import subprocess
from statistics import mean, median
from string import punctuation
from typing import TYPE_CHECKING, NamedTuple

from termatlas.errors import RejectedError
from termatlas.letters import LATIN
from termatlas.morphology import is_russian_word
from termatlas.reading.layout.line import Line, guess_size, with_even_sizes

if TYPE_CHECKING:
    from pypdfium2 import PdfPage

MODELS = ("rus", "eng")
HOW_TO_INSTALL = (
    "install Tesseract with its Russian and English models "
    "(apt install tesseract-ocr tesseract-ocr-rus, or brew install tesseract tesseract-lang)"
)
PIXELS_PER_POINT = 300 / 72
MAX_PIXELS = 9_000_000  # an A4 sheet at that resolution
PAGE_SECONDS = 90
MIN_CONFIDENCE = 45
MIN_WORD_CONFIDENCE = 5
LONG_WORD = 6
RUSSIAN_ODDS = 15
MAX_GAP_PIXELS = 140
SAME_PLACE_PIXELS = 30


class Word(NamedTuple):
    line: tuple[str, ...]
    left: int
    right: int
    bottom: int
    confidence: float
    text: str


def ocr_version() -> str | None:
    """Tesseract's, if it is installed with both languages."""
    if not shutil.which("tesseract"):
        return None
    languages, version = (
        subprocess.run(["tesseract", option], capture_output=True, text=True).stdout
        for option in ("--list-langs", "--version")
    )
    if not set(MODELS) <= set(languages.split()):
        return None
    return version.partition("\n")[0]


def recognise(page: "PdfPage") -> list[Line]:
    """The lines that Tesseract is fairly sure of. Stamps, specks and drawings give the others."""
    width, height = page.get_size()
    scale = min(PIXELS_PER_POINT, math.sqrt(MAX_PIXELS / max(width * height, 1)))
    image = io.BytesIO()
    page.render(scale=scale, grayscale=True).to_pil().save(image, "ppm")
    words = parse_words(run_tesseract(image.getvalue(), "+".join(MODELS)))
    if has_stray_latin(words):
        words = with_russian(words, parse_words(run_tesseract(image.getvalue(), "rus")))
    legible = [[word for word in row if is_legible(word)] for row in rows(words) if is_text(row)]
    return with_even_sizes([as_line(row, scale) for row in legible if row])


def is_text(row: list[Word]) -> bool:
    if len(row) == 1 and len(row[0].text) == 1:
        return False
    is_confident = mean(word.confidence for word in row) >= MIN_CONFIDENCE
    return is_confident or any(len(word.text) > LONG_WORD and is_known(word) for word in row)


def is_legible(word: Word) -> bool:
    return word.confidence >= MIN_WORD_CONFIDENCE or word.text[-1] == "-" or is_known(word)


def is_known(word: Word) -> bool:
    return is_russian_word(word.text.lower().strip(punctuation + "«»“”"))


def as_line(row: list[Word], scale: float) -> Line:
    texts = [word.text for word in row]
    size = guess_size("".join(texts), sum(word.right - word.left for word in row) / scale)
    baseline = median(word.bottom for word in row) / scale
    return Line(" ".join(texts), row[0].left / scale, row[-1].right / scale, baseline, size)


def rows(words: list[Word]) -> list[list[Word]]:
    """Tesseract's lines, cut where one runs across both pages of an open book."""
    found: list[list[Word]] = []
    for word in words:
        last = found[-1][-1] if found else None
        if last and last.line == word.line and word.left - last.right < MAX_GAP_PIXELS:
            found[-1].append(word)
        else:
            found.append([word])
    return found


def has_stray_latin(words: list[Word]) -> bool:
    """With both models, Tesseract takes some Russian words for English: «no» for «по»."""
    latin = sum(bool(LATIN.search(word.text)) for word in words)
    return 0 < latin < len(words) / 2


def with_russian(words: list[Word], russian: list[Word]) -> list[Word]:
    """Latin words as the Russian model alone reads them, where it is nearly as sure."""

    def better(word: Word) -> Word:
        for other in russian if LATIN.search(word.text) else ():
            offset = abs(other.left - word.left) + abs(other.right - word.right)
            is_same = offset + abs(other.bottom - word.bottom) < SAME_PLACE_PIXELS
            if is_same and other.confidence > word.confidence - RUSSIAN_ODDS:
                return word._replace(text=other.text)
        return word

    return [better(word) for word in words]


def run_tesseract(image: bytes, models: str) -> str:
    """Tesseract's table of words, which has its header even for a blank page."""
    command = ["tesseract", "stdin", "stdout", "-l", models, "--dpi", "300"]
    command += ["-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, input=image, capture_output=True, env=one_thread, timeout=PAGE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise RejectedError("timeout", f"Tesseract took over {PAGE_SECONDS} s on a page") from None
    if done.returncode or not done.stdout:
        raise RejectedError("crashed", f"Tesseract failed on a page (exit code {done.returncode})")
    return done.stdout.decode(errors="replace")


def parse_words(table: str) -> list[Word]:
    words = []
    for row in table.split("\n")[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := cells[11].strip()):
            left, top, width, height = map(int, cells[6:10])
            line = tuple(cells[2:5])
            words.append(Word(line, left, left + width, top + height, float(cells[10]), text))
    return words
