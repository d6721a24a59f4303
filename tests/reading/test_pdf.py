import contextlib
import random

import pytest

from scripts.benchmarks.reading import score_labelled
from termatlas.errors import RejectedError
from termatlas.reading import ocr, pdf, read_document
from termatlas.reading.legibility import is_garbled
from termatlas.reading.pdf import read_pdf
from termatlas.sources.load import Loaded, Rejected, may_pass
from tests.reading.typeset import (
    ENGLISH,
    RUSSIAN,
    Typesetter,
    plain_pdf,
    scanned,
    with_numbered_glyphs,
)

needs_tesseract = pytest.mark.skipif(not ocr.ocr_version(), reason=ocr.HOW_TO_INSTALL)
AS_LATIN = str.maketrans("абвгдежзиклмнопрстуфхцчшыья", "a6Brne*3HKnMHonpcTy$xu4mbbR")


@pytest.fixture
def without_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")


def rejection(data):
    with pytest.raises(RejectedError) as caught:
        read_document(data, "a.pdf")
    return caught.value


def test_mojibake_is_repaired_beside_a_sound_font(without_tesseract):
    broken = [text.encode("cp1251").decode("latin-1") for text in RUSSIAN[:2]]
    assert read_pdf(plain_pdf([*broken, RUSSIAN[2]])).body.split("\n") == RUSSIAN


def test_font_with_numbered_glyphs_is_read_a_second_way(without_tesseract):
    Typesetter()
    paper = read_pdf(with_numbered_glyphs(RUSSIAN))
    assert paper.body.split() == " ".join(RUSSIAN).split()


@needs_tesseract
@pytest.mark.parametrize("hidden_text", [[], [text.translate(AS_LATIN) for text in RUSSIAN]])
def test_scan_is_recognised(hidden_text):
    paper = read_pdf(scanned(plain_pdf(RUSSIAN), hidden_text))
    assert (paper.language, paper.title) == ("ru", "Словарь одной конференции")
    assert "отбрасываем слишком редкие и слишком частые слова" in paper.body


def test_scan_with_sound_hidden_text_needs_no_tesseract(without_tesseract):
    assert RUSSIAN[1] in read_pdf(scanned(plain_pdf(RUSSIAN), RUSSIAN)).body.replace("\n", " ")


@pytest.mark.parametrize("hidden_text", [[], [text.translate(AS_LATIN) for text in RUSSIAN]])
def test_scan_without_tesseract_says_what_to_install(without_tesseract, hidden_text):
    error = rejection(scanned(plain_pdf(RUSSIAN), hidden_text))
    assert error.reason == "needs_ocr"
    assert may_pass(Rejected("a.pdf", error))
    assert "tesseract-ocr-rus" in error.detail


def test_one_garbled_page_is_left_out_of_a_sound_paper(without_tesseract):
    page = Typesetter()
    for text in (RUSSIAN, [text.translate(AS_LATIN) for text in RUSSIAN], RUSSIAN[::-1]):
        page.write(*text)
        page.turn_page()
    paper = read_pdf(page.pdf())
    assert paper.body.split("\n") == RUSSIAN + RUSSIAN[::-1]
    assert may_pass(Loaded("a.pdf", paper))
    assert not may_pass(Loaded("b.pdf", read_pdf(plain_pdf(RUSSIAN))))


@pytest.mark.parametrize(
    ("script", "garbled_pages", "reason", "passes"),
    [
        ("kill -SEGV $$", 1, "crashed", True),
        ("echo level; exit 1", 1, "crashed", True),
        ("exit 0", 1, "crashed", True),
        ("exec sleep 30", 1, "timeout", True),
        ("echo level", 3, "no_text", False),
    ],
)
def test_failing_tesseract_gives_no_part_of_a_paper(
    tmp_path, monkeypatch, script, garbled_pages, reason, passes
):
    program = tmp_path / "tesseract"
    program.write_text(f'#!/bin/sh\n[ "$1" != stdin ] && echo eng rus && exit\n{script}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    if reason == "timeout":
        monkeypatch.setattr(ocr, "PAGE_SECONDS", 0.2)
    page = Typesetter()
    for text in [RUSSIAN] * 2 + [[text.translate(AS_LATIN) for text in RUSSIAN]] * garbled_pages:
        page.write(*text)
        page.turn_page()
    error = rejection(page.pdf())
    assert (error.reason, may_pass(Rejected("a.pdf", error))) == (reason, passes)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "".join(c if c == " " else chr(0x2700 + ord(c) % 90) for c in text),
        lambda text: "".join(c if c == " " else f"(cid:{ord(c) % 90})" for c in text),
        lambda text: "".join(chr(ord(c) % 94 + 3) for c in text),
        lambda text: text.encode("cp1251").decode("koi8-r"),
        lambda text: text.translate(AS_LATIN),
    ],
)
def test_text_that_is_no_language_is_garbled(spoil):
    assert is_garbled(spoil(" ".join(RUSSIAN)))


@pytest.mark.parametrize(
    "text",
    [
        "SVM 0.81 0.77 LSTM 0.84 0.80 BERT 0.91 0.88 Baseline 0.52 0.50 " * 9,
        "for item in self.items: total += item.getValue() return total / count " * 9,
        "Wir zählen für jedes Wort die Aufsätze, in denen es vorkommt. " * 9,
    ],
)
def test_tables_code_and_other_languages_are_not_garbled(text):
    assert not is_garbled(text)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<html><h1>404 Not Found</h1></html>", "wrong_format"),
        (lambda: plain_pdf(RUSSIAN)[:-400], "corrupt"),
        (lambda: b"%PDF-1.4\nnothing of the kind\n%%EOF", "corrupt"),
        (lambda: plain_pdf(RUSSIAN, encrypt="secret"), "encrypted"),
        (lambda: plain_pdf([], title="1"), "no_text"),
        (
            lambda: plain_pdf(["Wir zählen für jedes Wort die Aufsätze. " * 9], "Wörter"),
            "other_language",
        ),
    ],
)
def test_bad_file_is_rejected_with_its_reason(make, reason):
    assert rejection(make()).reason == reason


def test_pdf_past_the_limit_of_pages_is_refused_unread():
    page = Typesetter()
    for _ in range(pdf.MAX_PAGES + 1):
        page.turn_page()
    with pytest.raises(RejectedError, match="too_many_pages"):
        read_pdf(page.pdf(), progress=pytest.fail)


def test_damaged_pdf_is_read_or_rejected_but_never_a_crash(without_tesseract):
    chance = random.Random(0)
    sound = plain_pdf(ENGLISH, "A glossary", pageCompression=0)
    start = sound.index(b" Tf")
    assert read_pdf(sound).body.split("\n") == ENGLISH
    for _ in range(150):
        data = bytearray(sound)
        for _ in range(8):
            place = chance.choice([chance.randrange(len(data)), start + chance.randrange(1200)])
            data[place] = chance.choice(b"0-9( )/\\\0\xff")
        with contextlib.suppress(RejectedError):
            assert read_pdf(bytes(data)).text


def test_labelled_real_papers_are_read_well(shared, without_tesseract):
    figures = score_labelled(shared / "pdfs", shared / "pdfs-expected.jsonl")
    assert figures["all"] >= 92
    assert figures["language"] == 100
