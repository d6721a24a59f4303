import os

import pytest

from termatlas.errors import UserError
from termatlas.sources.listing import list_inputs


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(os.fsencode(name))
    return folder


def names(*inputs):
    return [file.name for file in list_inputs(inputs).files]


def test_odd_names_are_listed_and_clutter_is_not(tmp_path):
    papers = [".NET tools.pdf", ".NET/a.pdf", ".draft.docx", "2019/_draft.pdf"]
    papers += ["2019/Статья [1] (копия).PDF", "_SUCCESS stories.pdf", "a#b?.txt", "picture.png"]
    clutter = [".DS_Store", ".git/config.txt", "~$open.docx", "__MACOSX/a.pdf", "2019/Thumbs.db"]
    clutter += ["_SUCCESS", "._a.pdf", ".a.parquet.crc", ".Trash-1000/a.pdf"]
    assert names(make(tmp_path / "papers [all]", *papers, *clutter)) == papers
    assert names(f"{tmp_path}/papers [all]/*") == papers


def test_result_inside_the_input_is_no_input(tmp_path):
    make(tmp_path, "a.pdf", "out/.termatlas", "out/data/x.parquet", "outline.txt")
    assert names(tmp_path) == ["a.pdf", "outline.txt"]


def test_globs_files_and_folders_give_each_file_once(tmp_path):
    root = make(tmp_path / "[x]", "2019/a.pdf", "2020/b.pdf", "2020/c.txt")
    assert names(f"{root}/*/*.pdf") == ["2019/a.pdf", "2020/b.pdf"]
    assert names(f"{root}/202?", root / "2020/c.txt") == ["2020/b.pdf", "2020/c.txt"]


def test_year_folder_given_as_input_stays_in_sight(tmp_path):
    make(tmp_path, "2019/a.pdf")
    for given in ("2019", "2019/a.pdf"):
        assert list_inputs([tmp_path / given]).files[0].folder_and_name == "2019/a.pdf"


def test_links_are_followed_and_loops_end(tmp_path):
    make(tmp_path, "in/a.pdf", "elsewhere/b.pdf")
    (tmp_path / "in/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    (tmp_path / "in/dead.pdf").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "in/pipe.pdf")
    readable = {f.name: bool(f.fingerprint) for f in list_inputs([tmp_path / "in"]).files}
    assert readable == {"a.pdf": True, "more/b.pdf": True, "dead.pdf": False, "pipe.pdf": False}


def test_name_that_is_not_utf8_is_printable_and_opens(tmp_path):
    make(tmp_path, os.fsdecode("статья.txt".encode("cp1251")))
    (file,) = list_inputs([tmp_path]).files
    assert file.source.encode().endswith(b".txt")
    assert file.path.read_bytes()


def test_fingerprint_follows_content_not_time(tmp_path):
    path = make(tmp_path, "a.txt") / "a.txt"
    before, stamp = list_inputs([path]).files, path.stat().st_mtime_ns
    os.utime(path, (1, 1))
    assert list_inputs([path]).files == before
    path.write_text("b.txt")
    os.utime(path, ns=(stamp, stamp))
    assert list_inputs([path]).files != before


@pytest.mark.parametrize(
    ("given", "said"),
    [("missing", "does not exist"), ("empty", "holds no papers"), ("*.pdf", "holds no papers")],
)
def test_input_without_papers_is_an_error(tmp_path, given, said):
    make(tmp_path, "empty/catalogue.csv", "full/a.pdf")
    with pytest.raises(UserError, match=said):
        list_inputs([tmp_path / "full", tmp_path / given])
