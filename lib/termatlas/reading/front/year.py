"""The year of publication, where the paper states it beyond doubt."""

import re
from collections import Counter
from datetime import date

from termatlas.reading.block import Block
from termatlas.reading.front.title import JOURNAL
from termatlas.reading.prose import is_prose

EARLIEST = 1900
COVER_CHARACTERS = 60
MAX_LINE_CHARACTERS = 400
# Not part of an ISSN, a DOI, a range of pages or a longer number.
YEAR = re.compile(r"(?<![\d/–-])(?<!\d\.)(?<!ISSN )(?:19|20)\d\d(?![\d–-]|\.\d)|(?<=\b\d/)20\d\d\b")
STATEMENT = re.compile(
    r"©|copyright|для цитирования|for citation|citation:|to cite|cite (?:as|this)"
    r"|(?:формат|образец) цитирования",
    re.I,
)
OTHER_DATE = re.compile(
    r"поступил|поступлени|(?:получен|принят)[ао]?\b"
    r"|received|accepted|revised|submitted|основан|founded|издается|since"
    r"|download|грант|grant|\d\d\.\d\d\.\d{4}",
    re.I,
)
VENUE = re.compile(r"conference|workshop|symposium|конференци|семинар", re.I)


def find_year(blocks: list[Block], page: int, front: list[Block], cited: list[Block]) -> int | None:
    """Running heads, the first page and the cover have to agree, and with the references."""
    heads = Counter(year for block in blocks if block.margin for year in years_in_head(block))
    stated = {year for year, count in heads.items() if count > 1}
    in_front = set(map(id, front))
    for block in blocks:
        if block.page == page and is_statement(block, id(block) in in_front):
            stated |= years_in(block.text)
    covers = [block for block in blocks if block.page < page and len(block.text) < COVER_CHARACTERS]
    on_cover = {year for block in covers for year in years_in(block.text)}
    if on_cover:
        stated = stated & on_cover if stated else on_cover
    if len(stated) != 1:
        return None
    year = stated.pop()
    later = sum(other > year + 1 for block in cited for other in years_in(block.text))
    return year if later < 2 else None


def years_in(text: str) -> set[int]:
    if len(text) > MAX_LINE_CHARACTERS or OTHER_DATE.search(text):
        return set()
    years = map(int, YEAR.findall(text))
    return {year for year in years if EARLIEST < year <= date.today().year + 1}


def years_in_head(block: Block) -> set[int]:
    """A short title, such as «Выборы 1996 года», runs in the head too: a journal's has more."""
    text = block.text
    is_venue = JOURNAL.search(text) or VENUE.search(text) or re.search(r"\d{4}\W*$|\d/\d|©", text)
    return years_in(text) if is_venue and re.search(r"[^\W\d]", text) else set()


def is_statement(block: Block, in_front: bool) -> bool:
    text = block.text
    if block.margin:
        return bool(years_in_head(block))
    if STATEMENT.match(text):
        return True
    if is_prose(text) and not block.aside:
        return False
    is_venue = JOURNAL.search(text) or VENUE.search(text)
    is_note = block.aside and not re.match(r"[\d*∗†] ?[A-ZА-Яh]", text) and VENUE.search(text)
    return bool(is_note or (is_venue and in_front and not block.title))
