"""Web pages: the paper's paragraphs, without the site around them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from termatlas.errors import RejectedError
from termatlas.paper import Paper
from termatlas.reading.block import MAX_DATA_CELL, MAX_MARKED_HEADING, Block
from termatlas.reading.plain import paragraphs, text_in
from termatlas.reading.prose import MIN_PROSE_CHARACTERS, without_addresses
from termatlas.reading.structure import assemble

NOT_TEXT = """script, style, noscript, template, iframe, object, svg, math, nav, aside, footer,
    button, select, textarea, figure, figcaption, caption, del, [hidden], [role=navigation],
    [role=banner], [role=contentinfo], [style*='display:none'], [style*='display: none'],
    .menu, #menu, .nav, .navbar, .breadcrumbs, .breadcrumb, .sidebar, #sidebar, .footer, #footer"""
# As Word, LibreOffice, pandoc and LaTeXML mark them.
FOOTNOTES = """[style*='mso-element:footnote'], [style*='mso-element:endnote'], div[id^=ftn],
    div[id^=sdfootnote], a[href^='#_ftn'], a[href^='#_edn'], .sdfootnoteanc, .footnotes, .footnote,
    .footnote-ref, .ltx_note, .MsoCaption"""
# The element that holds the paper, and the least share of the page's text that it must have.
MAIN_TEXT = {
    ".digest-content, [itemprop=articleBody]": 0.0,
    "article": 0.5,
    "main, [role=main]": 0.5,
}
# A shorter heading outside that element is the site's name.
MIN_TITLE_WORDS = 3

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = HEADINGS | {"p", "div", "section", "article", "main", "header", "blockquote", "center"}
BLOCKS |= {"ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "hr", "address", "pre"}
UNCLOSED_SHARE = 0.8
BOLD = re.compile(r"(?<!-)font-weight: ?(?:bold|[6-9]00)")
CENTRED = re.compile(r"text-align: ?center")
FOOTNOTE_MARK = re.compile(r"[\d\s,*†‡\[\]]+")
ERROR_TITLE = re.compile(
    r"\b(?:40[134]|50[0-4])\b|not found|forbidden|access denied|just a moment|не найдена", re.I
)
MAX_ERROR_PAGE = 1500

Marks = frozenset[str]


def read_html(data: bytes) -> Paper:
    page = LexborHTMLParser(text_in(data))
    root = main_element(page)
    blocks = list(blocks_in(root)) if root else []
    label = " ".join(node.text() for node in page.css("title, h1"))
    if ERROR_TITLE.search(label) and sum(len(block.text) for block in blocks) < MAX_ERROR_PAGE:
        raise RejectedError("wrong_format", f"it is an error page: {' '.join(label.split())[:80]}")
    return with_citation_tags(assemble(blocks), page)


def main_element(page: LexborHTMLParser) -> LexborNode | None:
    if (body := page.body) is None:
        return None
    for node in body.css("script, style"):
        node.remove()
    size = len(body.text())
    for node in reversed(body.css(f"{NOT_TEXT}, {FOOTNOTES}, sup, table")):
        if is_clutter(node, size):
            node.remove()
    size = len(body.text(strip=True))
    for selector, share in MAIN_TEXT.items():
        for node in body.css(selector):
            if len(node.text(strip=True)) > share * size:
                return with_title(node, body)
    return body


def is_clutter(node: LexborNode, page_size: int) -> bool:
    if node.tag == "sup":
        return bool(FOOTNOTE_MARK.fullmatch(node.text()))
    if node.tag == "table":
        cells = [] if node.css_first("h1, h2, h3") else node.css("td, th")
        return len(cells) > 2 and all(len(c.text(strip=True)) < MAX_DATA_CELL for c in cells)
    # A menu whose closing tag is missing has swallowed the paper.
    has_prose = any(len(paragraph.text()) >= MIN_PROSE_CHARACTERS for paragraph in node.css("p"))
    return not (has_prose and len(node.text()) > UNCLOSED_SHARE * page_size)


def with_title(main: LexborNode, body: LexborNode) -> LexborNode:
    """Sites often print the title above the element that holds the text."""
    titles = [h1 for h1 in body.css("h1") if len(h1.text().split()) >= MIN_TITLE_WORDS]
    if len(titles) == 1 and main.css_first("h1") is None and main.first_child:
        main.first_child.insert_before(titles[0])
    return main


def blocks_in(root: LexborNode) -> Iterator[Block]:
    only_h1 = len(root.css("h1")) == 1
    first = True
    for runs in runs_by_paragraph(root):
        text = "".join(text for text, _ in runs)
        shown = [tags for text, tags in runs if text.strip()]
        tags = frozenset.intersection(*shown) if shown else frozenset()
        if not shown or "a" in tags:  # nothing but links: a menu or a table of contents
            continue
        if "pre" in tags or (text.count("\n") > 1 and not tags & HEADINGS):
            yield from paragraphs(text)
        else:
            marked = bool(tags & HEADINGS) and len(text) < MAX_MARKED_HEADING
            title = "title" in tags or (marked and "h1" in tags and only_h1 and first)
            line, bold, centred = " ".join(text.split()), "b" in tags, "center" in tags
            yield Block(line, bold=bold, heading=marked, title=title, centred=centred)
        first = first and len(text) < MAX_MARKED_HEADING


def runs_by_paragraph(root: LexborNode) -> Iterator[list[tuple[str, Marks]]]:
    """Pieces of text, with the marks of their ancestors. Pages nest too deep to recurse."""
    runs: list[tuple[str, Marks]] = []
    stack: list[tuple[LexborNode | None, Marks]] = [(None, frozenset()), (root, frozenset())]
    while stack:
        node, tags = stack.pop()
        if node is None or node.tag in BLOCKS:
            yield runs
            runs = []
        if node is None:
            continue
        if node.is_text_node:
            text = node.text_content or ""
            runs.append((text if "pre" in tags else re.sub(r"\s+", " ", text), tags))
        elif node.tag == "br":
            runs.append(("\n", tags))
        elif node.is_element_node:
            if node.tag in BLOCKS:
                stack.append((None, tags))
            inner = tags | marks(node)
            stack += [(child, inner) for child in reversed(list(node.iter(include_text=True)))]


def marks(node: LexborNode) -> set[str]:
    """The tags that this element is, or is styled as."""
    attributes = node.attributes
    style = attributes.get("style") or ""
    found = {
        str(node.tag): node.tag in HEADINGS or node.tag == "pre",
        "a": node.tag == "a" and "href" in attributes,
        "title": attributes.get("class") == "MsoTitle",
        "b": node.tag in ("b", "strong") or bool(BOLD.search(style)),
        "center": node.tag == "center"
        or attributes.get("align") == "center"
        or bool(CENTRED.search(style)),
    }
    return {tag for tag, applies in found.items() if applies}


def with_citation_tags(paper: Paper, page: LexborHTMLParser) -> Paper:
    """What a publisher states for Google Scholar is surer than what the layout suggests."""

    def stated(*names: str) -> list[str]:
        tags = page.css(", ".join(f"meta[name=citation_{name}]" for name in names))
        return [" ".join(text.split()) for tag in tags if (text := tag.attributes.get("content"))]

    years = re.findall(r"\b(?:19|20)\d\d\b", " ".join(stated("publication_date", "date")))
    keywords = [k.strip() for line in stated("keywords") for k in re.split("[;,]", line)]
    return replace(
        paper,
        title=next(iter(stated("title")), paper.title),
        authors=list(filter(None, map(without_addresses, stated("author")))) or paper.authors,
        year=int(years[0]) if years else paper.year,
        author_keywords=paper.author_keywords or list(filter(None, keywords)),
    )
