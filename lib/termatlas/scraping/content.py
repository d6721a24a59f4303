"""What an answer holds. An error page or a cut-short file never takes a paper's place."""

import io
import re
import zipfile

from selectolax.lexbor import LexborHTMLParser

from termatlas.reading import HEAD_BYTES, ZIP
from termatlas.scraping.client import Answer, FetchError
from termatlas.scraping.pages import AROUND_CONTENT, Link, Page, is_file, letters

TAIL_BYTES = 2048
PAGE_END = re.compile(rb"</(?:body|html)>", re.IGNORECASE)
STORED_PAGE_ENDS = (b"</div>", b"</body>", b"</html>")
MIN_PAPER_WORDS = 20
MAX_NOTICE_WORDS = 200
NOTICE = re.compile(
    r"maintenance|unavailable|not found|try again|back (?:soon|shortly)|access denied|captcha"
    r"|(?:техническ|профилактическ|регламентн)\w+ (?:работ|обслуживани)|недоступ|не найдена"
    r"|(?:зайдите|попробуйте|попытку) (?:позже|позднее)"
)
# A new edition keeps at least this share of the words.
MIN_KEPT_SHARE = 0.5


def content(link: Link, answer: Answer, had: str | None, copy: bytes | None) -> tuple[bytes, str]:
    """What to store, and its suffix. `copy` is the content of the file `had`, if that is sound."""
    if suffix := file_suffix(answer.body):
        # A file that lacks its end on the site itself may still be readable.
        is_all_there_is = answer.is_sized and not (copy and is_whole(copy))
        if not (is_whole(answer.body) or is_all_there_is):
            raise FetchError("the file is cut short")
        return answer.body, suffix
    is_page = "html" in answer.headers.get("Content-Type", "html")
    if not is_page or is_file(link.url) or not (had or ".html").endswith(".html"):
        raise FetchError("the answer is not a PDF or DOCX file")
    if not (answer.is_sized or PAGE_END.search(answer.body)):
        raise FetchError("the page is cut short")
    page = Page(answer)
    is_titled = bool(link.title) and letters(link.title) in letters(page.content(link).text())
    paper = page.paper(link)
    if is_notice(words := words_of(paper)) and not is_titled:
        raise FetchError("the page is a notice, not a paper")
    if copy and not is_edition(words, words_of(copy)):
        raise FetchError(f"the page is no longer this paper; delete {had} to take it anyway")
    return paper, ".html"


def file_suffix(data: bytes) -> str | None:
    if b"%PDF-" in data[:HEAD_BYTES]:
        return ".pdf"
    return ".docx" if data.startswith(ZIP) and b"word/document" in data else None


def is_whole(data: bytes) -> bool:
    """Whether a paper, as it is stored, has its end."""
    match file_suffix(data):
        case ".pdf":
            return b"%%EOF" in data.rstrip(b"\0 \r\n")[-TAIL_BYTES:]
        case ".docx":
            return zipfile.is_zipfile(io.BytesIO(data))
    return data.rstrip().endswith(STORED_PAGE_ENDS) and not is_notice(words_of(data))


def words_of(page: bytes) -> list[str]:
    tree = LexborHTMLParser(page)
    tree.strip_tags(["title", *AROUND_CONTENT])
    return re.findall(r"\w+", tree.text(separator=" ").lower())


def is_notice(words: list[str]) -> bool:
    is_apology = len(words) <= MAX_NOTICE_WORDS and NOTICE.search(" ".join(words))
    return len(words) < MIN_PAPER_WORDS or bool(is_apology)


def is_edition(new: list[str], old: list[str]) -> bool:
    """A longer text counts too: the first visit may have found only an abstract."""
    kept = len(set(new) & set(old))
    return kept >= MIN_KEPT_SHARE * len(set(old)) or (len(new) > len(old) and not is_notice(new))
