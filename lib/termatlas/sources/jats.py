"""JATS, the XML of PubMed Central and of most journals: an article becomes a record."""

import html
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from termatlas.decoding import decode
from termatlas.errors import RejectedError
from termatlas.reading import MAX_TEXT_BYTES
from termatlas.reading.docx import MAX_TAGS
from termatlas.reading.language import detect_language, script_language
from termatlas.reading.plain import MAX_HEADING
from termatlas.sources.fields import Row, Rows

ARTICLE_START = re.compile(r"(?=<article[\s>])")
ARTICLE_END = "</article>"
NOT_TEXT = {
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "graphic"),
    *("disp-formula", "tex-math", "mml:math", "fn", "fn-group", "ref-list", "ack", "code"),
    *("label", "object-id", "email"),
}
BLOCKS = ("p", "title", "sec", "list-item", "break", "def-item", "disp-quote")
EMPTIED_BRACKETS = re.compile(r"\s*[\[(][\s,;–-]*[\])]")
SIDE_ABSTRACTS = ("graphical", "teaser", "toc", "highlights", "author-highlights", "summary")


def jats_rows(data: bytes) -> Rows:
    """Each article is parsed alone, so a damaged one costs one row and no DTD is ever read."""
    prolog, *articles = ARTICLE_START.split(decode(data) or "")
    if not any("<front" in article for article in articles):
        raise RejectedError("unsupported", "it is not a JATS article, the only XML that is read")
    if "<!ENTITY" in prolog:
        raise RejectedError("corrupt", "it defines XML entities of its own, which are not expanded")
    for number, article in enumerate(articles, 1):
        yield number, article_row("".join(article.partition(ARTICLE_END)[:2]))


def article_row(markup: str) -> Row | RejectedError:
    if len(markup) > MAX_TEXT_BYTES or markup.count("<") > MAX_TAGS:
        limits = f"{MAX_TEXT_BYTES >> 20} MB or {MAX_TAGS:,} XML tags"
        return RejectedError("too_large", f"the article has over {limits}")
    try:
        return row_of(parsed(markup))
    except (expat.ExpatError, RecursionError) as error:
        return RejectedError("corrupt", f"the article is cut short or damaged: {error}")


def parsed(markup: str) -> Element:
    """With no regard for namespaces, and with the named characters that the DTD would define."""
    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.UseForeignDTD()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.SkippedEntityHandler = lambda name, _: tree.data(html.unescape(f"&{name};"))
    parser.Parse(markup, True)
    return tree.close()


def row_of(article: Element) -> Row:
    """Russian journals give the front matter in two languages. That of the body is the paper's."""

    def found(*paths: str) -> list[Element]:
        return [one for path in paths for one in article.iterfind(f"front/article-meta/{path}")]

    text = "\n\n".join(line for body in article.iterfind("body") for line in paragraphs(body))
    titles = list(map(line_in, found("title-group//article-title", "title-group//trans-title")))
    abstracts = [
        " ".join(line_in(part) for part in abstract if part.tag != "title") or line_in(abstract)
        for abstract in found("abstract", "trans-abstract")
        if abstract.get("abstract-type") not in SIDE_ABSTRACTS
    ]
    keywords = ["; ".join(map(line_in, group.iter("kwd"))) + ";" for group in found("kwd-group")]
    language = script_language(text or next(iter(titles), ""))
    row: Row = {
        "text": text,
        "language": detect_language(text) if text else None,
        "authors": [
            name_of(person, language)
            for person in found("contrib-group/contrib")
            if person.get("contrib-type", "author") == "author"
        ],
        "year": first(found("pub-date/year", "permissions/copyright-year")),
        "venue": first(article.findall("front/journal-meta//journal-title")),
        "doi": first(found("article-id[@pub-id-type='doi']")),
    }
    for name, versions in (("title", titles), ("abstract", abstracts), ("keywords", keywords)):
        own = in_language(versions, language)
        others = (v for v in versions if script_language(v) != script_language(own))
        row |= {name: own, f"other_{name}": next(others, None)}
    return row


def in_language(versions: list[str], language: str) -> str:
    return min(filter(None, versions), key=lambda v: script_language(v) != language, default="")


def name_of(person: Element, language: str) -> str:
    names = [
        ", ".join(filter(None, (first(name.findall(part)) for part in ("surname", "given-names"))))
        or line_in(name)
        for name in [*person.iter("name"), *person.iter("string-name")]
    ]
    return in_language(names, language) or person.findtext("collab", "")


def first(elements: list[Element]) -> str:
    return line_in(elements[0]) if elements else ""


def paragraphs(element: Element) -> list[str]:
    """With headings marked as in Markdown, which a record's text may have."""
    lines = []
    for child in element:
        if child.tag == "p":
            lines.append(line_in(child))
        elif child.tag not in NOT_TEXT:
            lines += paragraphs(child)
    heading = first(element.findall("title"))
    if not (any(lines) and heading):
        return lines
    marked = f"# {heading}"
    return [marked if len(marked) <= MAX_HEADING else heading, *lines]


def line_in(element: Element) -> str:
    return EMPTIED_BRACKETS.sub("", " ".join(words_in(element).split()))


def words_in(element: Element) -> str:
    if element.tag in NOT_TEXT or element.get("ref-type") in ("bibr", "fn", "aff"):
        return ""
    inner = (words_in(child) + (child.tail or "") for child in element)
    words = "".join([element.text or "", *inner])
    return f" {words} " if element.tag in BLOCKS else words
