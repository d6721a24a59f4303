"""Plain text: puts hard-wrapped lines back into paragraphs and headings."""

import re
from itertools import pairwise
from statistics import median

from termatlas.decoding import decode
from termatlas.errors import RejectedError
from termatlas.paper import Paper
from termatlas.reading.block import Block
from termatlas.reading.labels import (
    ABSTRACT,
    BACK_MATTER,
    CAPTION,
    INTRODUCTION,
    KEYWORDS,
    NUMBER,
    PLAIN_HEADING,
    REFERENCES,
    ends_sentence,
)
from termatlas.reading.layout.hyphens import mark_breaks, resolve_hyphens
from termatlas.reading.structure import assemble

# Lines that break inside a sentence are this long in a wrapped text; in a list they are shorter.
MIN_WIDTH, MAX_WIDTH = 25, 200
# A line this share of the width long was ended by the margin, not by its author.
FULL_LINE = 0.8
MAX_HEADING = 100

NUMBERED_HEADING = re.compile(rf"({NUMBER}) (?=[A-ZА-ЯЁ])(?=.*[^\W\d]{{4}})[^.=,;←]*[\w?)]\.?")
NAMED_HEADINGS = (PLAIN_HEADING, INTRODUCTION, REFERENCES, ABSTRACT, BACK_MATTER)
MAX_NAMED_HEADING = 50
CAPITALS = re.compile(r"(?=.*\w{6})[A-ZА-ЯЁ ,:-]+")
MARKED_HEADING = re.compile(r"#{1,6} (.+?)[ #]*|={2,} ?(.+?) ?={2,}")  # Markdown, wikis
LIST_ITEM = re.compile(r"[•▪●*] |\[\d+\] [A-ZА-ЯЁ]")


def read_plain(data: bytes) -> Paper:
    return assemble(paragraphs(text_in(data)))


def text_in(data: bytes) -> str:
    text = decode(data)
    if text is None or text.count("\0") + text.count("\ufffd") > len(text) / 10:
        raise RejectedError("wrong_format", "it is not a text file")
    return text


def paragraphs(text: str) -> list[Block]:
    raw = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Each line, and whether a blank line or an indent sets it apart from the one above.
    lines = [
        (
            " ".join(line.split()),
            not above.strip() or (line[0] in " \t" and is_indented(line, above)),
        )
        for above, line in zip(["", *raw], raw, strict=False)
        if line.strip()
    ]
    texts = [line for line, _ in lines]
    width = wrap_width(texts)
    blocks: list[Block] = []
    pieces: list[str] = []

    def end_paragraph() -> None:
        if pieces:
            blocks.append(Block(mark_breaks("\n".join(pieces)).replace("\n", " ")))
            pieces.clear()

    for (line, apart), above, below in zip(lines, ["", *texts], [*texts[1:], ""], strict=False):
        runs_on = bool(pieces) and continues(above, line, apart, width)
        if heading := heading_in(line, above, below, runs_on):
            end_paragraph()
            blocks.append(Block(heading, heading=True))
            continue
        if not runs_on:
            end_paragraph()
        pieces.append(line)
    end_paragraph()
    mended = resolve_hyphens([block.text for block in blocks])
    return [Block(text, heading=block.heading) for text, block in zip(mended, blocks, strict=True)]


def is_indented(line: str, above: str) -> bool:
    indent, indent_above = (
        len(t.expandtabs()) - len(t.expandtabs().lstrip()) for t in (line, above)
    )
    return indent > indent_above + 1


def wrap_width(lines: list[str]) -> float | None:
    """None if the text has a paragraph a line."""
    broken = [
        len(line)
        for line, below in pairwise(lines)
        if below[0].islower() and len(line) >= MIN_WIDTH and line[-1] not in ".;:"
    ]
    if not broken or sum(broken) < sum(map(len, lines)) / 5:
        return None
    return width if (width := median(broken)) <= MAX_WIDTH else None


def continues(above: str, line: str, apart: bool, width: float | None) -> bool:
    if line[0].islower() and above[-1] not in ".!?;:":
        return len(above) >= MIN_WIDTH or above[-1] in "-\xad" or (width is not None and not apart)
    if width is None or apart or (len(above) < FULL_LINE * width and above[-1] not in ",-"):
        return False
    labels = (KEYWORDS, ABSTRACT, CAPTION) if ends_sentence(above) else (KEYWORDS,)
    return line[0].islower() or not any(label.match(line) for label in (LIST_ITEM, *labels))


def heading_in(line: str, above: str, below: str, runs_on: bool) -> str | None:
    if line[0].islower() or len(line) > MAX_HEADING or not below:
        return None
    if marked := MARKED_HEADING.fullmatch(line):
        return marked[1] or marked[2]
    if len(line) < MAX_NAMED_HEADING and any(name.fullmatch(line) for name in NAMED_HEADINGS):
        return line
    if below[0].islower():
        return None
    inside_sentence = runs_on and not ends_sentence(above)
    if not (depth := heading_depth(line)):
        return line if not inside_sentence and CAPITALS.fullmatch(line) else None
    if line.isupper():
        return line
    is_list_item = line[-1] == "." or depth in (heading_depth(above), heading_depth(below))
    is_wrapped_number = inside_sentence and depth == 1  # "... as in Table / 3. We see"
    return None if is_list_item or is_wrapped_number else line


def heading_depth(line: str) -> int:
    """2 for "3.1 Data", and 0 for a line that is no numbered heading."""
    match = NUMBERED_HEADING.fullmatch(line)
    return match[1].rstrip(".").count(".") + 1 if match else 0
