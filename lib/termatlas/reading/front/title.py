"""Picks the title: the line that stands out most, next to the authors, above the text."""

import math
import re
from dataclasses import dataclass

from termatlas.reading import labels
from termatlas.reading.block import Block
from termatlas.reading.front.authors import names_in, starts_with_name
from termatlas.reading.language import script_language
from termatlas.reading.prose import INSTITUTION, LEADER, is_address, is_formula, is_prose

MAX_CHARACTERS = 300
MIN_SCORE = 0.3
SURE_SCORE = 2.0
JOURNAL = re.compile(
    r"\bISSN\b|\b(?:vol|том|вып|выпуск|no)\b\.? ?[\dIVX]|№ ?\d|^(?:\w+ ){0,2}(?:журнал|journal)\b"
    r"|proceedings of"
    r"|^(?:труды|вестник|известия|материалы|сборник)\b.*(?:\d|конференц|универс|стат)"
    r"|^(?:научная|оригинальная|обзорная|original|research|review) (?:статья|article|paper)\b"
    r"|^\W*(?:\w+,? )?(?:\d+\W+)*\w+,? (?:\d+\W+)*(?:19|20)\d\d(?: г\.)?$|^arxiv:|^preprint",
    re.I,
)
INSTITUTIONS_NAME = re.compile(
    r"^\W*\d?(?:\S+ ){0,4}(?:\S*университет|институт|академия|кафедра|факультет)\b"
    r"|^\W*\d?(?:\S+ ){0,3}(?:university|institute|department|faculty|school of)\b",
    re.I,
)
TRAILING_MARK = re.compile(r"[\s*∗†‡⋆]+$|(?<=[а-яА-Я»)]{2})\d$")


@dataclass(frozen=True)
class Title:
    text: str
    start: int  # the range of its blocks
    end: int
    score: float

    @property
    def language(self) -> str:
        return script_language(self.text)


def find_titles(blocks: list[Block], start: int, end: int, in_text: bool = False) -> list[Title]:
    """The possible titles among these blocks, the best first."""
    titles: list[Title] = []
    index, ranks = start, {"ru": 0, "en": 0}
    while index < end:
        block = blocks[index]
        if not may_be_title(block) or in_brackets(blocks, index):
            in_text = in_text or (is_prose(block.text) and 0.95 < block.size < 1.05)
            index += 1
            continue
        last = index + 1
        while last < end and continues_title(blocks[last - 1], blocks[last]):
            last += 1
        text = " ".join(" ".join(part.text.split()) for part in blocks[index:last])
        language = script_language(text)
        byline = byline_score(blocks, index, last)
        score = prominence(block, text) + byline - 0.1 * min(ranks[language], 5)
        if ranks[language] and "," in text and len(names_in(text)) > text.count(","):
            score -= 2.5  # English names look like words of a title
        ranks[language] += 1
        if in_text and not block.title:
            score -= 0.4 if byline >= 1 else 3
        if score >= MIN_SCORE and len(text) <= MAX_CHARACTERS:
            titles.append(Title(TRAILING_MARK.sub("", text), index, last, score))
        index = last
    return sorted(titles, key=lambda title: -title.score)


def may_be_title(block: Block) -> bool:
    text = block.text
    if block.title:
        return True
    if len(text) > MAX_CHARACTERS or block.size < 0.85 or is_formula(text):
        return False
    is_label = labels.opens(text, labels.IMPRINT, labels.KEYWORDS, labels.ABSTRACT, labels.CAPTION)
    is_heading = labels.opens(text, labels.PLAIN_HEADING, labels.REFERENCES)
    is_numbered = re.match(r"(?:\d|[IV]+\.)[\d.]* [A-ZА-Я]", text) and block.size < 1.5
    is_institution = INSTITUTIONS_NAME.match(text) and block.size < 1.3
    is_credit = starts_with_name(text) or is_address(text) or is_institution
    is_volumes = JOURNAL.search(text) or LEADER.search(text)
    return not (is_label or is_heading or is_numbered or is_credit or is_volumes)


def in_brackets(blocks: list[Block], index: int) -> bool:
    """An affiliation in brackets may be set as large as the title."""
    above = blocks[index - 1].text if index else ""
    is_open = above.startswith("(") and ")" not in above
    return is_open or bool(re.fullmatch(r"\([^)]*\)?\W*", blocks[index].text))


def continues_title(above: Block, block: Block) -> bool:
    if block.page != above.page or block.title != above.title:
        return False
    is_marked_formula = is_formula(block.text) and block.heading
    if not (may_be_title(block) or (is_marked_formula and not labels.IMPRINT.match(block.text))):
        return False
    if script_language(above.text) != script_language(block.text) and len(block.text) > 25:
        return False
    if above.text[-1] in "-:" and abs(block.size - above.size) < 0.3 and above.heading:
        return True
    in_capitals = labels.in_capitals(above.text)
    if block.bold == above.bold and abs(block.size - above.size) < 0.03:
        stands_out = block.bold or block.size > 1.15 or in_capitals
        is_same_case = in_capitals == labels.in_capitals(block.text) or not block.text[0].isupper()
        is_byline = block.size < 1.25 and block.text.isascii() and names_in(block.text)
        return stands_out and is_same_case and not (is_byline and not in_capitals)
    is_subtitle = block.text[0] == "(" or block.text[0].islower()
    both_in_capitals = in_capitals and labels.in_capitals(block.text) and block.centred
    return block.heading and above.heading and (is_subtitle or both_in_capitals)


def prominence(block: Block, text: str) -> float:
    words = len(text.split())
    score = min(3.5 * math.log(block.size), 2.5) + 0.1 * min(words, 8) + 10 * block.title
    score += 0.5 * block.bold + 0.5 * labels.in_capitals(text) + 0.2 * block.centred
    is_plain = block.size < 1.1 and not (block.bold or labels.in_capitals(text))
    if is_plain and (text[-1] in ".,;:" or text[0].islower() or INSTITUTION.search(text)):
        score -= 2.5
    return score - 1.2 * (words == 1) + 0.2 * block.heading


def byline_score(blocks: list[Block], start: int, end: int) -> float:
    below = blocks[end].text if end < len(blocks) else ""
    above = [block.text for block in blocks[max(start - 3, 0) : start]]
    if starts_with_name(below) or is_address(below):
        return 1.5
    if any(map(starts_with_name, above)):
        return 1.5 if starts_with_name(above[-1]) else 1.0
    return 0.8 if len(below) < MAX_CHARACTERS and names_in(below) else 0.0


def with_words_mended(title: str, text: str) -> str:
    """Display type is kerned so loosely that words fall apart: the text has them whole."""
    words, text = title.split(), f" {text.lower()} "
    for length in (4, 3, 2):
        for index in range(len(words) - length, -1, -1):
            parts = [word.lower() for word in words[index : index + length]]
            whole = "".join(parts)
            is_whole = len(parts) == length and whole.isalpha() and f" {whole}" in text
            if is_whole and is_broken(parts, text):
                words[index : index + length] = ["".join(words[index : index + length])]
    return " ".join(words)


def is_broken(parts: list[str], text: str) -> bool:
    return " ".join(parts) not in text and any(f" {part} " not in text for part in parts)
