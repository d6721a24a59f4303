"""Reads a PDF."""

from dataclasses import replace

import pypdfium2
import pypdfium2.raw as pdfium

from termatlas.errors import RejectedError
from termatlas.paper import Paper
from termatlas.reading import NEEDS_PASSWORD, ocr
from termatlas.reading.layout.blocks import page_blocks
from termatlas.reading.pages import Pages, Progress, read_again, read_text_layers, recognise
from termatlas.reading.structure import assemble

MAX_PAGES = 2000
MAX_OCR_PAGES = 100
# A paper is worth having without a few of its pages, but not without this share of them.
MAX_ILLEGIBLE = 0.4
# Where OCR finds nothing there may be nothing, as on the back of every scanned sheet.
MAX_ILLEGIBLE_AFTER_OCR = 0.5


def read_pdf(data: bytes, progress: Progress = lambda: None) -> Paper:
    """`progress` is called after each page, so that a caller can tell slow work from a hang."""
    with open_document(data) as document:
        pages = read_text_layers(document, progress)
        read_again(pages, data, progress)
        wants_ocr = 0 < len(pages.illegible) <= MAX_OCR_PAGES
        has_ocr = wants_ocr and ocr.ocr_version() is not None
        if has_ocr:
            recognise(pages, document, progress)
    check_legible(pages, after_ocr=has_ocr)
    return replace(assemble(page_blocks(pages.lines)), awaits_ocr=wants_ocr and not has_ocr)


def open_document(data: bytes) -> pypdfium2.PdfDocument:
    if is_cut_short(data):
        raise RejectedError("corrupt", "the PDF is cut short; download it again")
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise RejectedError("encrypted", NEEDS_PASSWORD) from None
        raise RejectedError("corrupt", "the PDF is damaged") from None
    if (count := len(document)) > MAX_PAGES:
        document.close()
        raise RejectedError("too_many_pages", f"it has {count} pages, and the limit is {MAX_PAGES}")
    return document


def is_cut_short(data: bytes) -> bool:
    """PDFium would piece together what there is, and give part of the paper as all of it."""
    end = data.rfind(b"%%EOF")
    return end < 0 or data.find(b"endobj", end) >= 0


def check_legible(pages: Pages, *, after_ocr: bool) -> None:
    count, total = len(pages.illegible | pages.damaged), len(pages.lines)
    if len(pages.damaged) > MAX_ILLEGIBLE * total:
        raise RejectedError("corrupt", f"{len(pages.damaged)} of its {total} pages are damaged")
    if count <= (MAX_ILLEGIBLE_AFTER_OCR if after_ocr else MAX_ILLEGIBLE) * total:
        return
    problem = f"{count} of its {total} pages are scans or have broken fonts"
    if after_ocr:
        raise RejectedError("no_text", f"{problem}, and OCR found no text on them")
    if len(pages.illegible) > MAX_OCR_PAGES:
        raise RejectedError("too_many_pages", f"{problem}, and OCR is limited to {MAX_OCR_PAGES}")
    raise RejectedError("needs_ocr", f"{problem}; {ocr.HOW_TO_INSTALL}")
