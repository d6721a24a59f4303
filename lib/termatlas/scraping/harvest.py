"""One visit to a site: list its papers, and fetch those that are new or changed."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import urljoin, urlsplit

from termatlas.errors import UserError
from termatlas.paths import Location, is_local, locate
from termatlas.reading import MAX_FILE_BYTES
from termatlas.scraping.client import (
    Client,
    FetchError,
    MissingError,
    SiteError,
    SkippedError,
    TemporaryError,
    host_of,
    normalised,
)
from termatlas.scraping.content import content
from termatlas.scraping.folder import Folder
from termatlas.scraping.pages import Link, Page
from termatlas.store.lock import exclusive

DIALOGUE = "https://www.dialog-21.ru/digest"
DIALOGUE_HOSTS = ("dialogue-conf.org",)
SECTIONS = ("articles", "online", "student", "demo")  # only the first is there every year
DELAY_SECONDS = 1.0
# After this many addresses in a row have used up their retries, the site is down.
MAX_FAILURES_IN_A_ROW = 5
# Progress is saved as often as this share of the time allows.
SAVING_SHARE = 0.1

# In http://ann:12/ab@host, "ann:12" would be taken for the host and its port.
UNESCAPED_PASSWORD = re.compile(r"://[^/?#@]*:[^/?#@]*[/?#][^@]*(?<!/)@")
OTHER_FORMATS = (".ppt", ".pptx", ".pps", ".ppsx", ".odp", ".doc", ".rtf", ".ps", ".zip", ".rar")
SLIDES = r"(?:slides|presentation|poster|слайды|презентация|постер)"
SLIDES_LABEL = re.compile(rf"^\W*{SLIDES}(?:\W|pdf)*$|[(\[]{SLIDES}[)\]]", re.IGNORECASE)
SLIDES_NAME = re.compile(rf"(?:^|[\W_])(?:slides|слайды)(?:$|[\W_])|^{SLIDES}$", re.IGNORECASE)


@dataclass
class Summary:
    """Files within the corpus, and for what was not fetched, its address and the reason."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

    def lines(self) -> list[str]:
        counts = (
            f"Papers: {len(self.added)} added, {len(self.updated)} updated, {self.unchanged}"
            f" unchanged. Links: {len(self.skipped)} skipped, {len(self.failed)} failed."
        )
        skipped = [f"Skipped {url}: {reason}." for url, reason in self.skipped.items()]
        failed = [f"Failed {url}: {reason}." for url, reason in self.failed.items()]
        return [*skipped, *failed, counts]


def scrape(
    site: str,
    out: Location,
    years: range | None = None,
    hosts: Iterable[str] = (),
    delay: float = DELAY_SECONDS,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    """Brings the corpus `out` up to date with `site`: "dialogue", or the address of a page."""
    if not (math.isfinite(delay) and delay >= 0):
        raise UserError(f"The delay must be 0 seconds or more, not {delay}.")
    if site.lower() == "dialogue":
        site, hosts = DIALOGUE, [*DIALOGUE_HOSTS, *hosts]
    start = address(site, "SITE must be `dialogue` or an http:// or https:// address")
    others = [address(h if "://" in h else f"http://{h}", "--host takes a host") for h in hosts]
    client = Client(map(host_of, [start, *others]), delay)
    client.log_in(site.strip())
    root = locate(out)
    if is_local(root) and root.is_file():
        raise UserError(f"{out} is a file, not a folder.")
    with client.session, exclusive(root):
        return Visit(client, Folder(root)).run(start, years, progress)


def address(text: str, rule: str) -> str:
    if not UNESCAPED_PASSWORD.search(text):
        with suppress(FetchError):
            return normalised(text.strip())
    if "@" in text:  # what stands before it may be a password, so it is not repeated
        raise UserError(f"{rule}. In a password, write / as %2F, ? as %3F and # as %23.")
    raise UserError(f"{rule}, not {text}.")


class Visit:
    def __init__(self, client: Client, folder: Folder) -> None:
        self.client = client
        self.folder = folder
        self.summary = Summary()
        self.failures_in_a_row = 0
        self.next_save = 0.0

    def run(self, site: str, years: range | None, progress: Callable[[int, int], None]) -> Summary:
        links: dict[str, Link] = {}
        for link in self.links(site, years):
            if link.url not in links or not links[link.url].title:
                links[link.url] = link
        try:
            for done, link in enumerate(links.values(), 1):
                self.visit(link)
                self.save_if_due()
                progress(done, len(links))
        finally:
            self.folder.save()
        summary = self.summary
        if not (summary.added or summary.updated or summary.unchanged):
            within = f" for {years[0]}-{years[-1]}" if years else ""
            cause = next(
                (f" ({u}: {r})" for u, r in (summary.failed | summary.skipped).items()), ""
            )
            raise SiteError(f"{site} gave no papers{within}{cause}. The corpus is as it was.")
        return summary

    def links(self, site: str, years: range | None) -> Iterator[Link]:
        page = self.first_page(site)
        if page.digest_years() and not re.search(r"/digest/\d{4}", site):
            for year in page.digest_years():
                if years is None or year in years:
                    yield from self.digest_links(page.url, year)
            return
        if site == DIALOGUE:
            raise SiteError(
                f"{page.url} has no menu of years: the site's layout has changed. "
                "Give the address of a page that lists the papers. The corpus is as it was."
            )
        for link in page.index_links():
            if link.year is None and years is not None and len(years) == 1:
                yield replace(link, year=years[0])
            elif link.year is None or years is None or link.year in years:
                yield link

    def first_page(self, site: str) -> Page:
        """A Dialogue-shaped site may be named by its root."""
        try:
            if urlsplit(site).path == "/" and not urlsplit(site).query:
                with suppress(MissingError, SkippedError):
                    if (page := Page(self.client.get(urljoin(site, "digest")))).digest_years():
                        return page
            return Page(self.client.get(site))
        except FetchError as error:
            raise SiteError(f"Cannot read {site}: {error}.") from None

    def digest_links(self, site: str, year: int) -> Iterator[Link]:
        for section in SECTIONS:
            url = urljoin(site, f"/digest/{year}/{section}/")
            try:
                links = list(Page(self.client.get(url)).digest_links(year))
                self.failures_in_a_row = 0
                if not links:
                    raise MissingError("it lists no papers")
                yield from links
            except FetchError as error:
                if section == SECTIONS[0] or not isinstance(error, MissingError):
                    self.report(url, error)

    def visit(self, link: Link) -> None:
        try:
            self.fetch(link)
            self.failures_in_a_row = 0
        except FetchError as error:
            self.report(link.url, error)
        self.folder.note(link)

    def fetch(self, link: Link) -> None:
        if SLIDES_LABEL.search(link.title) or SLIDES_NAME.search(link.path.stem):
            raise SkippedError("slides are no paper")
        if link.path.suffix.lower() in OTHER_FORMATS:
            raise SkippedError(f"{link.path.suffix} files cannot be read")
        had, copy = self.folder.file_of(link.url), self.folder.sound_copy(link.url)
        conditions = self.folder.conditions(link.url) if copy else {}
        answer = self.client.get(link.url, conditions, MAX_FILE_BYTES)
        is_same = copy and answer.status == 304
        if is_same or not self.folder.store(link, answer, *content(link, answer, had, copy)):
            self.summary.unchanged += 1
        else:
            files = self.summary.updated if had else self.summary.added
            files.append(self.folder.known[link.url].file)

    def report(self, url: str, error: FetchError) -> None:
        is_skipped = isinstance(error, SkippedError)
        (self.summary.skipped if is_skipped else self.summary.failed)[url] = str(error)
        self.failures_in_a_row += isinstance(error, TemporaryError)
        if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise SiteError(f"{host_of(url)} stopped answering ({error}). The next run resumes.")

    def save_if_due(self) -> None:
        if (start := time.monotonic()) >= self.next_save:
            self.folder.save()
            self.next_save = start + (time.monotonic() - start) / SAVING_SHARE
