"""Word documents: the body's paragraphs. Footnotes and running heads lie in other parts."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, ParseError, fromstring

from termatlas.errors import RejectedError
from termatlas.paper import Paper
from termatlas.reading import MAX_TEXT_BYTES, check_packing
from termatlas.reading.block import MAX_DATA_CELL, MAX_MARKED_HEADING, Block
from termatlas.reading.structure import assemble

BODY_PART = re.compile(r"word/document\d*\.xml")
STYLES_PART = "word/styles.xml"
# Text boxes, formulas and text that tracked changes have removed.
NOT_TEXT = {"drawing", "pict", "object", "AlternateContent", "oMath", "del", "moveFrom"}
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
NOT_BODY_STYLES = ("caption", "toc ", "footnote", "table of figures")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ParseError, ValueError, RuntimeError)
MAX_STYLE_ANCESTORS = 20
MAX_TAGS = 1_000_000  # some thousands of pages


@dataclass(frozen=True)
class Style:
    name: str = ""
    size: float = 20  # half-points, with Word's own default
    bold: bool = False
    heading: bool = False


def read_docx(data: bytes) -> Paper:
    body, styles = parts(data)
    blocks = [block for p in found_in(body, "p") if (block := block_of(p, styles))]
    sizes: Counter[float] = Counter()
    for block in blocks:
        sizes[block.size] += len(block.text)
    usual = max(sizes, key=sizes.__getitem__, default=1)
    return assemble(replace(block, size=block.size / usual) for block in blocks)


def parts(data: bytes) -> tuple[Element, dict[str | None, Style]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            body = next(filter(BODY_PART.fullmatch, names), None)
            if body is None:
                raise RejectedError("wrong_format", "it is a ZIP file with no Word document in it")
            styles = xml(archive, STYLES_PART) if STYLES_PART in names else Element("styles")
            return xml(archive, body), read_styles(styles)
    except DAMAGE as error:
        raise RejectedError("corrupt", f"it is cut short or damaged: {error}") from None


def xml(archive: zipfile.ZipFile, name: str) -> Element:
    """Without namespaces, which differ between Word's usual and strict formats."""
    part = archive.getinfo(name)
    if part.file_size > MAX_TEXT_BYTES:
        raise RejectedError("too_large", f"its text unpacks to over {MAX_TEXT_BYTES >> 20} MB")
    check_packing(part.compress_size, part.file_size)
    with archive.open(name) as file:
        markup = file.read(part.file_size)
    if markup.count(b"<") > MAX_TAGS:
        raise RejectedError("too_large", f"it has over {MAX_TAGS:,} XML tags")
    if b"<!ENTITY" in markup.replace(b"\0", b""):
        raise RejectedError("corrupt", "it defines XML entities, which Word never does")
    root = fromstring(markup)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: text for key, text in element.items()}
    return root


def value(element: Element, path: str) -> str | None:
    """A switch with no value is on."""
    found = element.find(path)
    return None if found is None else found.get("val", "1")


def is_on(switch: str | None) -> bool:
    return switch in ("1", "true", "on")


def restyled(style: Style, element: Element) -> Style:
    """`style` with the run properties that `element` sets."""
    size, bold = value(element, "rPr/sz") or "", value(element, "rPr/b")
    return replace(
        style,
        size=int(size) if size.isdecimal() and int(size) else style.size,
        bold=style.bold if bold is None else is_on(bold),
    )


def read_styles(root: Element) -> dict[str | None, Style]:
    """Paragraph styles by id; the default one is under None."""
    defaults = root.find("docDefaults/rPrDefault")
    base = Style() if defaults is None else restyled(Style(), defaults)
    elements = {element.get("styleId"): element for element in root.iter("style")}
    styles: dict[str | None, Style] = {None: base}
    for key, element in elements.items():
        lineage = [element]
        for _ in range(MAX_STYLE_ANCESTORS):
            parent = elements.get(value(lineage[0], "basedOn"))
            if parent is None or parent in lineage:
                break
            lineage.insert(0, parent)
        style = base
        for ancestor in lineage:
            style = restyled(style, ancestor)
        name = (value(element, "name") or "").lower()
        heading = name.startswith("heading") or any(map(has_outline_level, lineage))
        styles[key] = replace(style, name=name, heading=heading)
        if is_on(element.get("default")) and element.get("type") == "paragraph":
            styles[None] = styles[key]
    return styles


def has_outline_level(element: Element) -> bool:
    return value(element, "pPr/outlineLvl") not in (None, "9")  # 9 is body text


def found_in(element: Element, tag: str) -> Iterator[Element]:
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag not in NOT_TEXT and not is_data_table(child):
            yield from found_in(child, tag)


def is_data_table(element: Element) -> bool:
    if element.tag != "tbl":
        return False
    lengths = [len("".join(cell.itertext())) for cell in element.iter("tc")]
    return len(lengths) > 2 and max(lengths) < MAX_DATA_CELL


def block_of(paragraph: Element, styles: dict[str | None, Style]) -> Block | None:
    style = styles.get(value(paragraph, "pPr/pStyle"), styles[None])
    runs = [(text_of(run), restyled(style, run)) for run in found_in(paragraph, "r")]
    shown = [(text, look) for text, look in runs if text.strip()]
    if not shown or style.name.startswith(NOT_BODY_STYLES):
        return None
    text = "".join(text for text, _ in runs)
    is_marked = style.heading or has_outline_level(paragraph)
    return Block(
        text,
        size=max(shown, key=lambda run: len(run[0]))[1].size,
        bold=all(look.bold for _, look in shown),
        heading=is_marked and len(text) < MAX_MARKED_HEADING,
        title=style.name == "title",
        centred=value(paragraph, "pPr/jc") == "center",
    )


def text_of(run: Element) -> str:
    text = "".join((c.text or "") if c.tag == "t" else CHARACTERS.get(c.tag, "") for c in run)
    is_mark = value(run, "rPr/vertAlign") == "superscript" and not any(map(str.isalpha, text))
    return "" if is_mark or is_on(value(run, "rPr/vanish")) else text
