import gzip

import pytest
from upath import UPath

from termatlas.errors import UserError
from termatlas.similar.dictionary import DICTD_DIGITS, TermPair, in_lemmas, read_dictionary

PAIRS = [("словарь", "dictionary"), ("машинный перевод", "machine translation")]


def pairs(path):
    return [(entry.ru, entry.en) for entry in read_dictionary(UPath(path))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(
    "line",
    [
        "{ru}\t{en}",
        "{en},{ru}",
        '"{ru}";"{en}"',
        "{en} {ru}",
        "noun,{ru},{en},checked",
        "{ru} — {en}",
        "7,{ru} (сущ.),{en},0.9",
    ],
)
def test_two_columns_are_read_however_they_were_saved(tmp_path, line, encoding):
    lines = ["My words", "", *(line.format(ru=ru.title(), en=en.upper()) for ru, en in PAIRS), ""]
    (tmp_path / "words.csv").write_bytes("\r\n".join(lines).encode(encoding))
    assert pairs(tmp_path / "words.csv") == PAIRS


@pytest.mark.parametrize(
    "line", ["йод\tiodine, iodin", 'йод,"iodine; iodin"', "и\u0306од - iodine, iodin"]
)
def test_a_cell_may_list_several_translations(tmp_path, line):
    (tmp_path / "words.txt").write_text(line, "utf-8")
    assert pairs(tmp_path / "words.txt") == [("йод", "iodine"), ("йод", "iodin")]


@pytest.mark.parametrize("content", [b"", b"cat,dog\n", bytes(range(256))])
def test_a_file_with_no_pairs_is_refused(tmp_path, content):
    (tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(UserError, match=r"words\.txt"):
        pairs(tmp_path / "words.txt")


@pytest.fixture
def dictd(tmp_path):
    articles = {
        "00databaseinfo": "about\nсловарь\n",
        "whale": "whale /weil/\n1. _зоол. кит (морской зверь); a whale of a time чудно\n"
        "2. громада\n",
        "мох": "мох\nmoss, lichen\n",
    }
    data, index = b"", ""
    for headword, article in articles.items():
        place = (len(data), len(article.encode()))
        digits = (DICTD_DIGITS[n // 64] + DICTD_DIGITS[n % 64] for n in place)
        index += "\t".join([headword, *digits]) + "\n"
        data += article.encode()
    (tmp_path / "d.index").write_text(index, "utf-8")
    (tmp_path / "d.dict.dz").write_bytes(gzip.compress(data))
    return tmp_path


@pytest.mark.parametrize("name", ["d.index", "d.dict.dz"])
def test_dictd_gives_senses_without_notes_and_examples(dictd, name):
    expected = [("кит", "whale"), ("громада", "whale"), ("мох", "moss"), ("мох", "lichen")]
    assert pairs(dictd / name) == expected


def test_dictd_needs_both_of_its_files_whole(dictd):
    (dictd / "d.dict.dz").write_bytes((dictd / "d.dict.dz").read_bytes()[:30])
    with pytest.raises(UserError, match="damaged"):
        pairs(dictd / "d.index")
    (dictd / "d.dict.dz").unlink()
    with pytest.raises(UserError, match="in one folder"):
        pairs(dictd / "d.index")


def test_inflected_entries_become_lemmas():
    inflected = TermPair("нейронными сетями", "neural networks")
    assert in_lemmas([inflected]) == [TermPair("нейронный сеть", "neural network")]
