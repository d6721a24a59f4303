"""What the pages of a site say: its years, its links to papers, and a paper's own text."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from termatlas.decoding import decode
from termatlas.scraping.client import Answer, FetchError, SkippedError, normalised
from termatlas.scraping.titles import clean_title
from termatlas.sources.years import year_in_field, year_in_folders

PAPER_SUFFIXES = (".pdf", ".docx")
PAGE_SUFFIXES = (".html", ".htm")
AROUND_CONTENT = ("nav", "header", "footer", "aside")
DIGEST_PAPER = re.compile(r"/digest/\d{4}/(?:articles|online|student|demo)/[^/]+/?$")
# These folders say when or as which number a file was uploaded.
UPLOADS = re.compile(r"/uploads/(\d{4})/\d\d(?=/)|/media/\d+(?=/)")
FILE_LABEL = re.compile(
    r"(?:\W|\d|pdf|docx|download|full|text|paper|article|[kmкм][bб]|скачать|полный|текст|статья)*",
    re.IGNORECASE,
)
# A link to a web page is a paper's if it is labelled with this many words, as a title is.
MIN_TITLE_WORDS = 4
# "Dialogue 2019" dates the links below it more surely than "Results of RuSentEval 2016".
MAX_YEAR_HEADING_WORDS = 3


@dataclass(frozen=True)
class Link:
    url: str
    year: int | None = None
    title: str = ""
    authors: list[str] = field(default_factory=list)
    # Dialogue prints a paper in div.digest-content, and a page without one is a stub.
    in_digest: bool = False

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(unquote(urlsplit(self.url).path))


class Page:
    def __init__(self, answer: Answer) -> None:
        self.url = self.base = answer.url
        self.tree = LexborHTMLParser(decode(answer.body) or "")
        self.tree.strip_tags(["script", "style"])
        if base := self.tree.css_first("base[href]"):
            self.base = self.address(base) or self.url

    def address(self, anchor: LexborNode) -> str | None:
        href = (anchor.attributes.get("href") or "").strip()
        with suppress(FetchError, ValueError):
            return normalised(urljoin(self.base, href)) if href[:1] not in "#" else None
        return None

    def digest_years(self) -> list[int]:
        labels = self.tree.css("#digest-menu .digest-year-label")
        firsts = (label.text(separator=" ").split()[:1] for label in labels)
        return sorted({year for first in firsts if (year := year_in_field("".join(first)))})

    def digest_links(self, year: int | None) -> Iterator[Link]:
        for entry in self.tree.css("article.article-link"):
            anchor = entry.css_first(".article-link-title a[href]")
            if anchor and (url := self.address(anchor)):
                listed = ",".join(node.text() for node in entry.css(".article-link-author"))
                authors = [" ".join(name.split()) for name in listed.split(",") if name.strip()]
                yield Link(url, year, label_of(anchor), authors, in_digest=True)

    def index_links(self) -> Iterator[Link]:
        """Every link to a paper, dated by its address, the headings above it or this page's."""
        page_year = year_in_folders(urlsplit(self.url).path.removesuffix(".html").split("/"))
        if entries := list(self.digest_links(page_year)):
            yield from entries
            return
        headings: dict[str, str] = {}
        for node in self.tree.css("h1, h2, h3, h4, h5, h6, a[href]"):
            if (tag := str(node.tag)) != "a":
                headings = {level: text for level, text in headings.items() if level < tag}
                headings[tag] = node.text(separator=" ")
            elif (url := self.address(node)) and self.is_paper(node, url):
                label = label_of(node)
                yield Link(
                    url,
                    year_of(url, heading_year(list(headings.values())) or page_year),
                    title="" if FILE_LABEL.fullmatch(label) else label,
                    in_digest=bool(DIGEST_PAPER.search(url)),
                )

    def is_paper(self, anchor: LexborNode, url: str) -> bool:
        label = anchor.text(separator=" ")
        if is_file(url) or DIGEST_PAPER.search(url) or re.search(r"\bpdf\b", label, re.IGNORECASE):
            return True
        if Link(url).path.suffix.lower() not in PAGE_SUFFIXES:
            return False
        around = list(ancestors(anchor))
        entry = next((node for node in around if node.tag in ("li", "tr", "p", "dd")), anchor)
        # Beside a link to a file, a link to a page leads to that file's description.
        has_file = any(is_file(self.address(other) or "") for other in entry.css("a[href]"))
        in_menu = any(node.tag in AROUND_CONTENT for node in around)
        return len(label.split()) >= MIN_TITLE_WORDS and not has_file and not in_menu

    def content(self, link: Link) -> LexborNode:
        content = self.tree.css_first("div.digest-content" if link.in_digest else "body")
        if content is None or not content.text(strip=True):
            raise SkippedError("the page holds no paper")
        return content

    def paper(self, link: Link) -> bytes:
        """The paper as a page of its own, so that the site's news and menus do not change it."""
        content = self.content(link)
        title = html.escape(link.title)
        is_titled = letters(link.title) in letters(content.text())
        heading = "" if is_titled else f"<h1>{title}</h1>\n"
        head = f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n'
        return f"{head}{heading}{content.html}\n".encode()


def letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def label_of(anchor: LexborNode) -> str:
    for line_break in anchor.css("br"):
        line_break.insert_before("\n")
    return clean_title(anchor.text())


def is_file(url: str) -> bool:
    return Link(url).path.suffix.lower() in PAPER_SUFFIXES


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def heading_year(headings: list[str]) -> int | None:
    short = [h for h in reversed(headings) if len(re.findall(r"\w+", h)) <= MAX_YEAR_HEADING_WORDS]
    return next(filter(None, map(year_in_field, short + headings[:1])), None)


def year_of(url: str, around: int | None) -> int | None:
    path = urlsplit(url).path
    upload = UPLOADS.search(path)
    stated = year_in_folders(UPLOADS.sub("", path).split("/")[:-1])
    return stated or around or (year_in_field(upload[1]) if upload else None)
