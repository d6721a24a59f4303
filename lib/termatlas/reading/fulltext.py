"""The text of a record. Its front matter is in other fields, so none is guessed."""

from termatlas.paper import Section
from termatlas.reading.front.keywords import keyword_lists, split_off_keywords
from termatlas.reading.plain import paragraphs
from termatlas.reading.references import split_references
from termatlas.reading.repair import repair_text
from termatlas.reading.sections import as_sections


def read_fulltext(text: str) -> tuple[list[Section], list[list[str]]]:
    """The sections, and the keyword lists that were taken out of them."""
    # Line by line, as most lines need no repair.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xad\n", "-\n").split("\n")
    text = "\n".join(map(repair_text, lines))
    blocks = [piece for block in paragraphs(text) for piece in split_off_keywords(block)]
    lists = [found for found in keyword_lists(blocks) if found.keywords]
    listed = {index for found in lists for index in found.blocks}
    blocks = [block for index, block in enumerate(blocks) if index not in listed]
    blocks, _ = split_references(blocks, entries_only=True)
    return as_sections(blocks), [found.keywords for found in lists]
