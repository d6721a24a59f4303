"""The corpus folder: the papers, catalogue.csv, and what the scraper remembers of them."""

import csv
import hashlib
import io

import msgspec
from upath import UPath

from termatlas.passwords import without_passwords
from termatlas.paths import write_bytes
from termatlas.scraping.client import Answer
from termatlas.scraping.content import is_whole
from termatlas.scraping.pages import Link
from termatlas.scraping.titles import MAX_SLUG, slug
from termatlas.sources.catalogue import catalogue_rows, file_key
from termatlas.sources.fields import Row
from termatlas.sources.kinds import CATALOGUE
from termatlas.spreadsheet import as_text

STATE = ".scrape.json"
COLUMNS = ("file", "year", "title", "authors", "url")
NO_YEAR = "undated"
HASH_DIGITS = 8


class Known(msgspec.Struct):
    """A paper that the folder holds."""

    file: str
    digest: str
    # The headers with which to ask whether it has changed.
    conditions: dict[str, str] = {}
    # Its cells as last written. A cell that now differs is the user's, and stays.
    cells: dict[str, str] = {}
    # Whether what came was checked to be all that the site has.
    checked: bool = False


class Folder:
    def __init__(self, root: UPath) -> None:
        self.root = root
        self.known = self.read_state()
        self.listed: dict[str, Link] = {}
        self.catalogued = {
            without_passwords(row.get("url", "")): row["file"] for row in self.read_rows()
        }

    def read_state(self) -> dict[str, Known]:
        try:
            state = msgspec.json.decode((self.root / STATE).read_bytes(), type=dict[str, Known])
        except (FileNotFoundError, msgspec.DecodeError):  # it only saves downloads
            return {}
        return {
            without_passwords(url): msgspec.structs.replace(known, cells=cleared(known.cells))
            for url, known in state.items()
        }

    def read_rows(self) -> list[Row]:
        path = self.root / CATALOGUE
        return [row for _, row in catalogue_rows(path)] if path.exists() else []

    def file_of(self, url: str) -> str | None:
        """Where the paper lies, also if the user has moved it and said so in the catalogue."""
        names = [self.known[url].file if url in self.known else "", self.catalogued.get(url, "")]
        for name in (name.strip().replace("\\", "/") for name in names):
            is_inside = ":" not in name and not {"", ".."} & set(name.split("/"))
            if is_inside and (self.root / name).is_file():
                return name
        return None

    def sound_copy(self, url: str) -> bytes | None:
        """The paper's file, unless it is damaged. One that the user has changed is sound."""
        if not (file := self.file_of(url)):
            return None
        data, known = (self.root / file).read_bytes(), self.known.get(url)
        is_as_sent = known and known.checked and known.digest == hashlib.sha256(data).hexdigest()
        return data if is_as_sent or is_whole(data) else None

    def conditions(self, url: str) -> dict[str, str]:
        return self.known[url].conditions if url in self.known else {}

    def note(self, link: Link) -> None:
        """The site's title, authors and year go into the catalogue at the next save."""
        if link.url in self.known and (file := self.file_of(link.url)):
            self.known[link.url].file = file
            self.listed[link.url] = link

    def store(self, link: Link, answer: Answer, data: bytes, suffix: str) -> bool:
        """Whether the folder's copy was missing or out of date."""
        digest = hashlib.sha256(data).hexdigest()
        known, file = self.known.get(link.url), self.file_of(link.url)
        is_stale = not self.sound_copy(link.url) or (known is not None and known.digest != digest)
        is_new = file is None or (is_stale and (self.root / file).read_bytes() != data)
        file = file or self.free_name(link, data, suffix)
        if is_new:
            write_bytes(self.root / file, data)
        validators = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        conditions = {c: answer.headers[v] for c, v in validators.items() if v in answer.headers}
        self.known[link.url] = Known(
            file, digest, conditions, known.cells if known else {}, checked=True
        )
        return is_new

    def free_name(self, link: Link, data: bytes, suffix: str) -> str:
        """A file with the same bytes that nobody claims was left by a run that was killed."""
        claimed = {known.file for url, known in self.known.items() if url != link.url}
        words = slug(link.title) or slug(link.path.stem) or "paper"
        stem, mark = words, link.url
        while True:
            name = f"{link.year or NO_YEAR}/{stem}{suffix}"
            path = self.root / name
            if name not in claimed and (not path.exists() or path.read_bytes() == data):
                return name
            mark = hashlib.sha256(mark.encode()).hexdigest()[:HASH_DIGITS]
            stem = f"{slug(words, MAX_SLUG - HASH_DIGITS - 1)}-{mark}"

    def save(self) -> None:
        """The catalogue is read again, as the user may have edited it meanwhile."""
        if not self.listed:
            return
        before = self.read_rows()
        rows = [cleared(row) for row in before]
        by_file = {file_key(row["file"]): row for row in rows}
        for url, link in self.listed.items():
            known = self.known[url]
            cells = cells_of(link)
            row = by_file.get(file_key(known.file))
            if row is None:
                rows.append({"file": known.file} | cells)
            else:
                row |= {k: v for k, v in cells.items() if row.get(k, "") == known.cells.get(k, "")}
            known.cells = cells
        if rows != before:
            write_bytes(self.root / CATALOGUE, as_csv(rows))
        write_bytes(self.root / STATE, msgspec.json.encode(self.known))
        self.listed.clear()


def cleared(cells: dict[str, str]) -> dict[str, str]:
    """Earlier releases wrote SITE's password into every address."""
    return cells | {"url": without_passwords(cells["url"])} if "url" in cells else dict(cells)


def cells_of(link: Link) -> dict[str, str]:
    year, authors = str(link.year or ""), "; ".join(link.authors)
    return {"year": year, "title": link.title, "authors": authors, "url": link.url}


def as_csv(rows: list[Row]) -> bytes:
    """Excel needs the byte-order mark to show Cyrillic."""
    columns = list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)]))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    # Where Excel expects semicolons, it would start a cell after one that is not in quotes.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([as_text(row.get(name, "")) for name in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig")
