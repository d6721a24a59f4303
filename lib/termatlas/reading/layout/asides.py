"""Footnotes, tables and figures: what a page holds beside its running text."""

import re
from collections.abc import Iterable
from itertools import groupby

from termatlas.reading import labels, prose
from termatlas.reading.block import Block
from termatlas.reading.layout.body import LARGE, SMALL, BodyType
from termatlas.reading.layout.paragraphs import Paragraph

NOTE_MARK = re.compile(r"[\d*∗†‡©]")
MAX_CAPTION_CHARACTERS = 700
NOTE_GAP = 0.9  # ems
WIDE = 0.7  # of the column
OVERFULL = 1.3

Placed = tuple[Paragraph, Block]


def set_aside_footnotes(page: list[Placed]) -> None:
    """Small type under the body, or under anything if it begins with a note's mark."""
    normal = [
        paragraph.run
        for paragraph, block in page
        if SMALL <= block.size <= LARGE and len(block.text) > 30 and not block.aside
    ]
    in_notes = False
    for paragraph, block in page:
        if block.size >= SMALL:
            in_notes = False
            continue
        run = paragraph.run
        column = [other for other in normal if other.left < run.right and other.right > run.left]
        if column and all(other.top < run.top for other in column):
            is_apart = run.top - max(other.bottom for other in column) > NOTE_GAP * run.size
            is_under_body = is_apart and any(prose.is_prose(other.text) for other in column)
            in_notes = in_notes or is_under_body or bool(NOTE_MARK.match(block.text))
            block.aside |= in_notes


def set_aside_floats(page: list[Placed], body: BodyType) -> None:
    for index, (caption, block) in enumerate(page):
        if len(block.text) < MAX_CAPTION_CHARACTERS and labels.CAPTION.match(block.text):
            set_aside(block)
            set_aside_float(caption, page[index + 1 :], body)
            set_aside_float(caption, reversed(page[:index]), body)
    if sum(paragraph.lines[0].gapped for paragraph, _ in page) > 1:
        set_aside_between_rows(page, body)


def set_aside_float(caption: Paragraph, neighbours: Iterable[Placed], body: BodyType) -> None:
    """A table or figure reaches from its caption to the nearest running text."""
    for paragraph, block in neighbours:
        ends_float = is_text(paragraph, block, body) or is_leftover(paragraph, caption, body)
        if ends_float and not block.aside:
            return
        set_aside(block)


def set_aside_between_rows(page: list[Placed], body: BodyType) -> None:
    """A table that goes on from the page before has no caption, and not every row has gaps."""

    def is_prose(placed: Placed) -> bool:
        paragraph, block = placed
        return not block.aside and is_text(paragraph, block, body)

    for ends_table, group in groupby(page, is_prose):
        stretch = list(group)
        rows = [i for i, (p, _) in enumerate(stretch) if any(line.gapped for line in p.lines)]
        if not ends_table and len(rows) > 2:
            for _, block in stretch[rows[0] : rows[-1] + 1]:
                set_aside(block)


def set_aside(block: Block) -> None:
    block.aside, block.heading = True, False


def is_text(paragraph: Paragraph, block: Block, body: BodyType) -> bool:
    text, lines = block.text, paragraph.lines
    if labels.REFERENCES.match(text) or labels.PLAIN_HEADING.match(text):
        return True
    if block.heading and (block.size > LARGE or labels.SECTION_NUMBER.match(text)):
        return True
    if block.size < SMALL or 4 * sum(line.gapped for line in lines) > len(lines):
        return False
    if len(lines) == 1:
        is_sentence = labels.ends_sentence(text) or text[-1] == "-"
        is_flush = lines[0].left - paragraph.run.left < 4 * body.size and not block.centred
        is_wide = paragraph.run.right - paragraph.run.left > WIDE * body.width
        return is_sentence and is_flush and is_wide
    is_justified = all(paragraph.run.right - line.right < 2 for line in lines[:-1])
    if not paragraph.fills_column(body):
        return is_wrapped(paragraph, body) and prose.is_prose(text)
    if not is_justified and lines[0].right - lines[0].left > OVERFULL * body.width:
        return False
    return labels.ends_sentence(text) or prose.is_prose(text) or is_full(paragraph, body)


def is_wrapped(paragraph: Paragraph, body: BodyType) -> bool:
    """Text that flows round a figure belongs to a run that fills the column elsewhere."""
    lines = paragraph.run.lines
    full = [line for line in lines if abs(line.right - line.left - body.width) < body.size / 2]
    return sum(not line.gapped for line in full) > 2


def is_full(paragraph: Paragraph, body: BodyType) -> bool:
    """Every line of it is justified, as in a paragraph that goes on in the next column."""
    return all(
        abs(line.right - line.left - body.width) < 3 * body.size
        and not line.gapped
        and prose.is_wordy(line.text)
        for line in paragraph.lines
    )


def is_leftover(paragraph: Paragraph, caption: Paragraph, body: BodyType) -> bool:
    """A single line of the body, left at the foot of the other column."""
    is_beside = paragraph.run.right < caption.run.left or paragraph.run.left > caption.run.right
    return is_beside and is_full(paragraph, body)
