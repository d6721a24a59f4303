"""Titles as a site lists them, and the file names made of them."""

import re

from anyascii import anyascii

from termatlas.letters import is_russian

MAX_SLUG = 100
PAGE_NOTE = re.compile(r"\s*\((?:pp?|с|стр|c)\.? ?\d+(?: ?[-–] ?\d+)?\)$", re.IGNORECASE)
STRAY_PATH = re.compile(r"(?:https?://|/|\w:\\).*|\S+\.(?:pdf|docx?|html?)", re.IGNORECASE)
VOWELS = re.compile("[AEIOUYАЕЁИОУЫЭЮЯ]")


def clean_title(listed: str) -> str:
    lines = [" ".join(line.split()) for line in listed.strip().splitlines()]
    title = " ".join(line for line in lines if line and not STRAY_PATH.fullmatch(line))
    title = PAGE_NOTE.sub("", title)
    return sentence_case(title) if title.isupper() and " " in title else title


def sentence_case(title: str) -> str:
    in_russian = is_russian(title)

    def lowered(match: re.Match[str]) -> str:
        word = match[0]
        is_foreign = in_russian and word.isascii()
        is_acronym = (len(word) > 1 and not VOWELS.search(word)) or not word.isalpha()
        return word if is_foreign or is_acronym else word.lower()

    title = re.sub(r"\w+", lowered, title)
    return re.sub(r"(?:^\W*|[.?!] )\w", lambda start: start[0].upper(), title)


def slug(text: str, length: int = MAX_SLUG) -> str:
    """Latin letters, digits and hyphens only, so no title can name another folder."""
    words = re.findall("[a-z0-9]+", anyascii(text).lower().replace("'", ""))
    return "-".join(words)[:length].strip("-")
