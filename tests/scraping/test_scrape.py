import base64
import csv
import hashlib
import json
import subprocess
import sys

import pytest
from upath import UPath

from termatlas.cli import main
from termatlas.errors import BusyError, UserError
from termatlas.reading import read_document
from termatlas.scraping import SiteError, scrape
from termatlas.sources.catalogue import find_entry, read_catalogue
from termatlas.store.lock import exclusive
from tests.reading.word import docx, paragraph
from tests.scraping.site import EXAMPLES, WEB_TEXT, WEB_TITLE, Reply, add_dialogue, page, web_paper

WEB_FILE = "2021/slovar-udareniy-dlya-sinteza-rechi.html"


def pdf(text):
    return f"%PDF-1.4 {text} %%EOF".encode()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def papers(folder):
    return {name: data for name, data in contents(folder).items() if "/" in name}


def catalogue(folder):
    return read_catalogue(UPath(folder) / "catalogue.csv")


@pytest.fixture
def visit(site, tmp_path):
    def visit(path="", **options):
        site.requests.clear()
        return scrape(site.url + path, tmp_path, delay=0, **options)

    return visit


def test_the_irregular_site_becomes_a_clean_corpus(site, visit, tmp_path):
    add_dialogue(site, per_year=6)
    summary = visit()

    entries = catalogue(tmp_path)
    assert sorted(summary.added) == sorted(papers(tmp_path)) == sorted(entries)
    assert len(entries) == 3 * 6 + 2
    assert summary.failed == {f"{site.url}/media/5000/gone.pdf": "HTTP 404"}
    skipped = {url.rstrip("/").rpartition("/")[2] for url in summary.skipped}
    assert skipped == {"stub", "talk_slides.pdf", "talk.pptx", "draft.pdf"}
    sources = "".join(path.read_text("utf-8") for path in EXAMPLES.parent.glob("sources/*.txt"))
    for name, entry in entries.items():
        assert name.startswith(f"{entry.year}/")
        assert not entry.title.isupper()
        if name.endswith(".pdf"):
            assert f": {entry.title}\n".lower() in sources.lower()
            assert entry.authors == ["Автор А. А.", "Автор Б. Б."]
    assert read_document((tmp_path / WEB_FILE).read_bytes(), WEB_FILE).text == (
        f"{WEB_TITLE}\n{WEB_TEXT}"
    )


@pytest.mark.parametrize("path", ["", "/digest", "/digest/"])
def test_only_the_years_asked_for_are_visited(site, visit, path):
    for year in (2018, 2019, 2020):
        site.add(year, f"/media/1/{year}.pdf", "Title", pdf(year))
    assert visit(path, years=range(2019, 2021)).added == ["2019/title.pdf", "2020/title.pdf"]
    assert not any("2018" in request.path for request in site.requests)


def test_dialogue_by_name(site, tmp_path, monkeypatch):
    monkeypatch.setattr("termatlas.scraping.harvest.DIALOGUE", f"{site.url}/digest")
    site.add(2019, "/a.pdf", "a", pdf("a"))
    summary = scrape("Dialogue", tmp_path, delay=0)
    assert summary.lines() == [
        "Papers: 1 added, 0 updated, 0 unchanged. Links: 0 skipped, 0 failed."
    ]


@pytest.mark.parametrize("validator", ["ETag", "Last-Modified", None])
def test_a_second_visit_takes_only_what_changed(site, visit, tmp_path, validator):
    site.validator = validator
    for name in ("same", "edited", "lost"):
        site.add(2019, f"/{name}.pdf", name, pdf(name))
    site.add(2021, "/digest/2021/articles/a/", WEB_TITLE, web_paper())
    visit()
    written = (tmp_path / "2019/same.pdf").stat().st_mtime_ns
    (tmp_path / "2019/lost.pdf").unlink()
    site.add(2019, "/edited.pdf", "A new title", pdf("second edition"))
    site.add(2020, "/new.pdf", "new", pdf("new"))
    site.pages["/digest/2021/articles/a/"] = web_paper(news="Открыта регистрация")

    summary = visit()
    assert summary.added == ["2019/lost.pdf", "2020/new.pdf"]
    assert (summary.updated, summary.unchanged) == (["2019/edited.pdf"], 2)
    assert (tmp_path / "2019/edited.pdf").read_bytes() == pdf("second edition")
    assert catalogue(tmp_path)["2019/edited.pdf"].title == "A new title"
    assert (tmp_path / "2019/same.pdf").stat().st_mtime_ns == written
    assert ("/same.pdf" in site.downloads()) == (validator is None)


def test_titles_neither_collide_nor_escape(site, visit, tmp_path):
    long = "Очень длинное название " * 20
    titles = [
        "Анализ",
        "анализ!",
        "Analiz",
        "../../up",
        "/a/b",
        "???",
        "",
        long,
        long + "2",
        "Mine",
    ]
    for number, title in enumerate(titles):
        site.add(2019, f"/{number}/..%2F.pdf", title)
        site.pages[f"/{number}/../.pdf"] = pdf(number)
    (tmp_path / "2019").mkdir()
    (tmp_path / "2019/mine.pdf").write_bytes(pdf("the user's"))
    visit()

    found = papers(tmp_path)
    assert sorted(found.values()) == sorted([*map(pdf, range(len(titles))), pdf("the user's")])
    assert all(name.count("/") == 1 and len(name) <= len("2019/.pdf") + 100 for name in found)
    assert visit().unchanged == len(titles)


def test_excel_opens_the_catalogue_and_finds_no_formula(site, visit, tmp_path):
    title = '=1+1; "Ёж", @a'
    site.add(2019, "/a.pdf", title, pdf("a"), authors="-Автор")
    [name] = visit().added

    text = (tmp_path / "catalogue.csv").read_text("utf-8")
    assert text.startswith("\ufefffile,year,title,authors,url\n")
    assert not any(cell[0] in "=+-@" for row in csv.reader(text.splitlines()) for cell in row)
    entry = find_entry(catalogue(tmp_path), name)
    assert (entry.title, entry.authors) == (title, ["-Автор"])


def test_the_users_edits_outlive_the_sites(site, visit, tmp_path):
    site.add(2019, "/a.pdf", "a", pdf("a"), authors="Один")
    site.add(2019, "/b.pdf", "b", pdf("b"))
    visit()
    (tmp_path / "2019/b.pdf").rename(tmp_path / "2019/Моя.pdf")
    (tmp_path / "catalogue.csv").write_text(
        "File;Year;Title;Authors;URL;note\n"
        f"2019/a.pdf;2018;Моё название;Один;{site.url}/a.pdf;прочитать\n"
        f"2019\\Моя.pdf;2019;b;;{site.url}/b.pdf;\n"
        "own.pdf;2001;Своя статья;;;\n",
        "cp1251",
    )
    site.add(2019, "/a.pdf", "Another title", authors="Один, Другой")

    for _ in range(2):
        assert visit().unchanged == 2
        entries = catalogue(tmp_path)
        assert list(entries) == ["2019/a.pdf", "2019/моя.pdf", "own.pdf"]
        edited = entries["2019/a.pdf"]
        assert (edited.year, edited.title) == (2018, "Моё название")
        assert edited.authors == ["Один", "Другой"]
        assert "прочитать" in (tmp_path / "catalogue.csv").read_text("utf-8")


def test_a_catalogue_row_cannot_send_a_paper_out_of_the_corpus(site, tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (tmp_path / "outside.pdf").write_bytes(pdf("outside"))
    (corpus / "catalogue.csv").write_text(f"file,url\n../outside.pdf,{site.url}/a.pdf\n")
    for edition in (1, 2):
        site.add(2019, "/a.pdf", "a", pdf(edition))
        scrape(site.url, corpus, delay=0)
    assert (tmp_path / "outside.pdf").read_bytes() == pdf("outside")
    assert papers(corpus) == {"2019/a.pdf": pdf(2)}


@pytest.mark.parametrize(
    "changes",
    [
        {"/digest/": Reply(status=503)},
        {"/digest/": page("Сайт переехал"), "/": page("Сайт переехал")},
        {"/digest/2019/articles/": page("")},
        {"/a.pdf": page("Ошибка")},
        {"/robots.txt": b"User-agent: *\nDisallow: /"},
    ],
)
def test_a_broken_or_empty_site_is_an_error_and_costs_nothing(site, visit, tmp_path, changes):
    site.add(2019, "/a.pdf", "a", pdf("a"))
    visit()
    before = contents(tmp_path)
    site.pages |= changes
    with pytest.raises(SiteError):
        visit()
    assert contents(tmp_path) == before


def test_a_paper_that_leaves_the_site_stays_in_the_corpus(site, visit, tmp_path):
    site.add(2019, "/a.pdf", "a", pdf("a"))
    visit()
    site.entries.clear()
    site.add(2019, "/b.pdf", "b", pdf("b"))
    visit()
    assert sorted(papers(tmp_path)) == list(catalogue(tmp_path)) == ["2019/a.pdf", "2019/b.pdf"]


def test_a_visit_cut_short_by_an_outage_resumes(site, visit):
    for number in range(9):
        site.add(2019, f"/{number}.pdf", f"paper {number}", pdf(number))
        site.faults[f"/{number}.pdf"] = [Reply(status=503)] * 9 if number >= 2 else []
    with pytest.raises(SiteError, match="stopped answering"):
        visit()
    assert "/8.pdf" not in {request.path for request in site.requests}
    site.faults.clear()
    assert visit().unchanged == 2
    assert site.downloads() == [f"/{number}.pdf" for number in range(2, 9)]


def test_a_killed_visit_resumes(site, visit, tmp_path):
    for number in range(6):
        site.add(2019, f"/{number}.pdf", "One title", pdf(number))
    script = (
        "import os, sys; from termatlas.scraping import scrape\n"
        "scrape(*sys.argv[1:], delay=0, progress=lambda n, _: n == 4 and os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script, site.url, tmp_path]).returncode == -9
    visit()
    assert "/0.pdf" not in site.downloads()
    assert sorted(papers(tmp_path).values()) == [pdf(number) for number in range(6)]
    assert sorted(catalogue(tmp_path)) == sorted(papers(tmp_path))


@pytest.mark.parametrize("lost", [[".scrape.json"], [".scrape.json", "catalogue.csv"]])
def test_lost_bookkeeping_makes_no_second_copies(site, visit, tmp_path, lost):
    for number in range(3):
        site.add(2019, f"/{number}.pdf", "One title", pdf(number))
    visit()
    before = contents(tmp_path)
    for name in lost:
        (tmp_path / name).write_bytes(b"")
    visit()
    assert contents(tmp_path) == before


def test_any_index_page(site, other_site, visit, tmp_path):
    site.pages["/proceedings/"] = page(f"""
        <h1>Proceedings</h1><a href="/media/2011/old.pdf">An old paper</a>
        <h2>Dialogue 2024</h2><h3>Results of the RuOpinion 2022 task</h3>
        <li><a href="about-a.html">A page that describes it</a> <a href="A.001.pdf">[PDF]</a>
            <a href="A-talk.pdf">slides</a>
        <li><a href="b.html">A paper printed as a page</a> <a href="/">Home</a>
        <li><a href="/download?id=7#page=2">Full text (PDF)</a> <a href="mailto:a@example.org">a</a>
        <li><a href="{other_site.url}/c.pdf">Elsewhere</a>
        <h2>More</h2><a href="/wp-content/uploads/2025/06/D.002.pdf">Uploaded</a>
        <a href="/digests/dialog2008/materials/pdf/e.pdf">Too early</a>""")
    files = ["/media/2011/old.pdf", "/proceedings/A.001.pdf", "/download?id=7"]
    site.pages |= {path: pdf(path) for path in [*files, "/wp-content/uploads/2025/06/D.002.pdf"]}
    site.pages["/proceedings/b.html"] = page(f"<p>{WEB_TEXT}</p>")
    other_site.pages["/c.pdf"] = pdf("c")

    summary = visit("/proceedings/", years=range(2020, 2026))
    assert summary.added == [
        "undated/an-old-paper.pdf",
        "2024/a-001.pdf",
        "2024/a-paper-printed-as-a-page.html",
        "2024/download.pdf",
        "2025/uploaded.pdf",
    ]
    assert (summary.failed, other_site.requests) == ({}, [])
    host = other_site.url.removeprefix("http://")
    assert visit("/proceedings/", years=range(2020, 2026), hosts=[host]).added == [
        "2024/elsewhere.pdf"
    ]


def test_the_corpus_may_be_a_bucket(site, bucket):
    corpus = bucket / "corpus"
    site.add(2019, "/a.pdf", "Статья", pdf("a"))
    assert scrape(site.url, corpus, delay=0).added == ["2019/statya.pdf"]
    assert scrape(site.url, corpus, delay=0).unchanged == 1
    assert read_catalogue(corpus / "catalogue.csv")["2019/statya.pdf"].title == "Статья"


@pytest.mark.parametrize(
    "site_name", ["dialog", "ftp://127.0.0.1/", "http://", "http://[x", "http://127.0.0.1:1/x@a"]
)
def test_a_site_that_is_no_address_is_refused(site_name, tmp_path):
    with pytest.raises(UserError, match="SITE must be"):
        scrape(site_name, tmp_path)


WHOLE = {
    "/a.pdf": min(EXAMPLES.glob("2021/*.pdf")).read_bytes(),
    "/a.docx": docx(paragraph(WEB_TEXT)),
    "/a.html": page(f"<p>{WEB_TEXT}</p><p>{WEB_TEXT}</p>"),
}
UNSIZED = {"Content-Length": None, "ETag": '"bad"'}
NOTICES = [
    "<h1>Скоро вернёмся</h1>",
    "<p>The site is down for scheduled maintenance. " + "We are sorry for the trouble. " * 20,
    "<p>" + " ".join(f"advert{number}" for number in range(40)),
]


@pytest.fixture
def listed(site):
    links = (f'<li><a href="{path}">A paper in {path[3:]} format</a></li>' for path in WHOLE)
    site.pages |= WHOLE | {"/list": page("".join(links)), "/ok.pdf": pdf("ok")}
    site.pages["/list"] += b'<p><a href="/ok.pdf">ok</a>'


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        *((path, Reply(page(notice))) for path in WHOLE for notice in NOTICES),
        *((path, Reply(body[:-30], headers=UNSIZED)) for path, body in WHOLE.items()),
        *((path, Reply(WHOLE[path][:-30])) for path in ("/a.pdf", "/a.docx")),
    ],
)
def test_a_bad_answer_never_replaces_a_paper(site, listed, visit, tmp_path, path, reply):
    visit("/list")
    before = contents(tmp_path)
    site.faults[path] = [reply]
    assert list(visit("/list").failed) == [site.url + path]
    assert contents(tmp_path) == before


def test_a_bad_first_answer_is_not_stored(site, listed, visit):
    site.faults["/a.html"] = [Reply(page(NOTICES[1]))]
    site.faults["/a.pdf"] = [Reply(WHOLE["/a.pdf"][:5000], headers=UNSIZED)]
    site.faults["/a.docx"] = [Reply(WHOLE["/a.docx"], headers=UNSIZED)]
    assert len(visit("/list").failed) == 2
    assert len(visit("/list").added) == 2


@pytest.mark.parametrize("stored_so", [False, True])
def test_a_damaged_copy_is_mended_though_the_site_has_not_changed(
    listed, visit, tmp_path, stored_so
):
    visit("/list")
    before = papers(tmp_path)
    state = json.loads((tmp_path / ".scrape.json").read_bytes())
    for known in state.values():
        damaged = before[known["file"]][:-20]
        (tmp_path / known["file"]).write_bytes(damaged)
        if stored_so:  # by a release that did not check
            known["digest"] = hashlib.sha256(damaged).hexdigest()
            del known["checked"]
    (tmp_path / ".scrape.json").write_text(json.dumps(state))
    assert sorted(visit("/list").updated) == sorted(before)
    assert papers(tmp_path) == before


def test_the_users_notes_stay_and_a_new_edition_comes(site, listed, visit, tmp_path):
    visit("/list")
    noted = tmp_path / "undated/ok.pdf"
    noted.write_bytes(pdf("ok, with notes"))
    site.pages["/a.html"] = page(f"<p>{WEB_TEXT} Исправлено.</p>")
    assert visit("/list").updated == ["undated/a-paper-in-html-format.html"]
    assert noted.read_bytes() == pdf("ok, with notes")


def test_dialogue_without_its_menu_is_an_error(site, tmp_path, monkeypatch):
    monkeypatch.setattr("termatlas.scraping.harvest.DIALOGUE", f"{site.url}/digest")
    site.pages |= {"/digest": page('<a href="/t.pdf">Paper template</a>'), "/t.pdf": pdf("t")}
    with pytest.raises(SiteError, match="layout has changed"):
        scrape("dialogue", tmp_path, delay=0)
    assert papers(tmp_path) == {}


@pytest.mark.parametrize("held", ["corpus", "out"])
def test_a_second_visit_waits_for_its_turn(site, tmp_path, held):
    site.add(2019, "/a.pdf", "a", pdf("a"))
    corpus, out = tmp_path / "corpus", tmp_path / "out"
    out.mkdir()
    (out / ".termatlas").touch()
    with exclusive(UPath(tmp_path / held)):
        line = ["refresh", site.url, "--corpus", str(corpus), "--out", str(out), "--delay", "0"]
        assert main(line) == BusyError.exit_code
    assert site.requests == []


def test_a_password_goes_to_its_site_and_nowhere_else(site, other_site, tmp_path, capsys):
    site.add(2019, "/a.pdf", "a", pdf("a"))
    site.add(2019, "/gone.pdf", "gone")
    site.add(2019, f"{other_site.url}/b.pdf", "b")
    other_site.pages["/b.pdf"] = pdf("b")
    secret = site.url.replace("://", "://ann:s3cret%21@")
    line = ["--out", str(tmp_path), "--delay", "0", "--host", other_site.url]
    assert main(["scrape", secret, *line]) == 0
    before = contents(tmp_path)
    assert {r.login for r in site.requests} == {
        f"Basic {base64.b64encode(b'ann:s3cret!').decode()}"
    }
    assert {r.login for r in other_site.requests} == {None}
    assert not any(b"s3cret" in data for data in before.values())

    for name in ("catalogue.csv", ".scrape.json"):  # as earlier releases wrote them
        (tmp_path / name).write_bytes(before[name].replace(site.url.encode(), secret.encode()))
    assert main(["scrape", secret, *line]) == 0
    assert contents(tmp_path) == before
    for wrong in (f"{secret}/absent", secret.replace("%21", "/x"), secret.removeprefix("http://")):
        assert main(["scrape", wrong, *line]) != 0
    assert "s3cret" not in "".join(capsys.readouterr())
