"""A Dialogue-shaped site on loopback, with the example papers and the real site's irregularities.

.venv/bin/python -m tests.scraping.site [PORT]
"""

import hashlib
import html
import sys
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from tests.reading.word import docx, paragraph

EXAMPLES = Path(__file__).parents[2] / "examples" / "papers"
TYPES = {".pdf": "application/pdf", ".txt": "text/plain", ".docx": "application/octet-stream"}

WEB_TITLE = "Словарь ударений для синтеза речи"
WEB_TEXT = (
    "Синтезатор речи ошибается в ударениях чаще всего там, где слово отсутствует в словаре. "
    "Мы собрали такие слова из новостных текстов и проверили правила, которые ставят ударение "
    "по суффиксу. Правила верно обрабатывают большую часть фамилий и географических названий."
)
WORD_TEXT = (
    "Spelling errors in search queries differ from those in essays. We collect pairs of queries "
    "that users corrected themselves and train a noisy channel model on them. The model mends "
    "most errors in names, which a dictionary cannot do."
)


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    status: int
    time: float
    login: str | None


class Site:
    """Serves `pages`. Replies queued in `faults` for a path are served first."""

    def __init__(self, port=0):
        self.pages = {}
        self.faults = defaultdict(list)
        self.entries = defaultdict(dict)
        self.requests = []
        self.validator = "ETag"
        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.server.site = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    def add(self, year, path, title, body=None, authors="", section="articles"):
        """Lists a paper, or lists it anew. `title` is HTML."""
        if body is not None:
            self.pages[path] = body
        self.entries[year, section][path] = (
            f'<article class="article-link"><div class="article-link-author">{authors}</div>'
            f'<div class="article-link-title"><a href="{html.escape(path)}">{title}</a></div>'
            "</article>"
        )
        entries = "\n".join(self.entries[year, section].values())
        self.pages[f"/digest/{year}/{section}/"] = page(entries)
        labels = "".join(
            f'<li><div class="digest-year-label">\n {year} <span>том {year - 1999}</span></div>'
            for year in sorted({year for year, _ in self.entries})
        )
        self.pages["/digest/"] = page(f'<ul id="digest-menu">{labels}</ul>')
        self.pages["/digest"] = redirect("/digest/")

    def downloads(self):
        return [r.path for r in self.requests if r.status == 200 and r.path.endswith(".pdf")]

    def reply(self, path, headers):
        found = self.faults[path].pop(0) if self.faults[path] else self.pages.get(path)
        if not isinstance(found, bytes):
            return found or Reply(page("Страница не найдена"), 404)
        digest = hashlib.sha1(found).hexdigest()
        sent = {"Content-Type": TYPES.get(Path(path).suffix, "text/html")}
        if self.validator == "ETag":
            sent["ETag"] = f'"{digest}"'
        elif self.validator == "Last-Modified":
            sent["Last-Modified"] = f"Mon, 01 Jan 2018 00:00:{int(digest, 16) % 60:02} GMT"
        asked = headers["If-None-Match"] or headers["If-Modified-Since"]
        is_same = asked is not None and asked == sent.get(self.validator)
        return Reply(b"", 304, sent) if is_same else Reply(found, 200, sent)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server.site, unquote(self.path)
        reply = site.reply(path, self.headers)
        site.requests.append(
            Request(path, reply.status, time.monotonic(), self.headers["Authorization"])
        )
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(reply.body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *args):
        pass


def page(content, encoding="utf-8"):
    return (
        f'<!doctype html><html><head><meta charset="{encoding}"><title>Диалог</title></head><body>'
        f'<nav><a href="/">Главная</a> <a href="/digest/">Сборник</a></nav>{content}</body></html>'
    ).encode(encoding)


def redirect(target):
    return Reply(status=302, headers={"Location": target})


def web_paper(text=WEB_TEXT, news=""):
    return page(f'<p>{news}</p><div class="digest-content"><p>{text}</p></div>', "windows-1251")


def add_dialogue(site, per_year=None):
    """The example papers, listed as irregularly as the real ones."""
    site.pages["/robots.txt"] = b"User-agent: *\nDisallow: /private/\n"
    for folder in sorted(EXAMPLES.iterdir()):
        year = int(folder.name)
        sources = sorted((EXAMPLES.parent / "sources").glob(f"{year}-*.txt"))
        lines = [line for path in sources for line in path.read_text("utf-8").splitlines()]
        for number, file in enumerate(sorted(folder.glob("*.pdf"))[:per_year]):
            title = next(line for line in lines if line.startswith(f"{file.stem}: "))
            title = html.escape(title.partition(": ")[2])
            path, title, section = {
                0: (f"/media/{2010 + number}/Статья № 1 ({year}).pdf", title.upper(), "articles"),
                1: (f"/media/{year - 7}/Müller-é.pdf", f"{title}<br>(p. 7)", "articles"),
                2: (f"/digests/dialog{year}/materials/pdf/A.PDF", f"{title}\n/x/A.pdf", "online"),
                3: (f"/media/3900/{file.name}", title, "student"),
                4: (f"/media/3901/{file.name}", title, "demo"),
            }.get(number, (f"/media/{4000 + number}/{file.name}", title, "articles"))
            site.add(year, path, title, file.read_bytes(), "Автор А. А., Автор Б. Б.", section)
    site.add(2021, "/digest/2021/articles/avtor/", WEB_TITLE, web_paper())
    site.add(2021, "/digest/2021/articles/stub/", "Страница без текста", page("<p>Скоро</p>"))
    site.add(2022, "/media/5000/gone.pdf", "Пропавшая статья")
    word = docx(paragraph("Spelling of queries", style="Title"), paragraph(WORD_TEXT))
    site.add(2022, "/media/5001/queries.docx", "Spelling of queries", word)
    site.add(2023, "/media/5002/talk_slides.pdf", "Доклад", b"%PDF-1.4 slides")
    site.add(2023, "/media/5003/talk.pptx", "Другой доклад", b"PK\x03\x04")
    site.add(2023, "/private/draft.pdf", "Черновик", b"%PDF-1.4 draft")
    return site


if __name__ == "__main__":
    with Site(int(sys.argv[1]) if sys.argv[1:] else 0) as served:
        print(add_dialogue(served).url, flush=True)
        threading.Event().wait()
