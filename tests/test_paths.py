import pytest

from termatlas.decoding import decode
from termatlas.paths import locate, write_bytes


@pytest.mark.parametrize(
    "address", ["s3://lab/a", "gs://lab/a", "hdfs://namenode:8020/a", "hdfs://name/a", "hdfs:///a"]
)
def test_address_survives_being_written_out(address):
    assert str(locate(address) / "б [1].pdf") == f"{address}/б [1].pdf"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251", "koi8-r", "cp866"])
def test_russian_after_pages_of_english_is_decoded(encoding):
    text = "plain text " * 5000 + "Ударение в северных говорах изучено мало."
    assert decode(text.encode(encoding)) == text


def test_writing_replaces_the_file_and_leaves_no_draft(place):
    for content in (b"old", b"new"):
        write_bytes(place / "folder" / "a.txt", content)
    assert [path.read_bytes() for path in (place / "folder").iterdir()] == [b"new"]
