"""Opens a file of records, packed or not and in any encoding, within limits of memory."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from upath import UPath

from termatlas.decoding import detect_encoding
from termatlas.errors import RejectedError
from termatlas.reading import check_packing
from termatlas.sources.fields import TERMINAL_COLOUR

MAX_ROW_CHARACTERS = 20_000_000
CHUNK_BYTES = 1 << 20
# The shortest line costs as much to handle as this many bytes of a long one.
LINE_BYTES = 200
SAMPLE_BYTES = 1 << 16
MAX_SAMPLES = 256
GZIP = b"\x1f\x8b"
DAMAGED_ARCHIVE = (EOFError, gzip.BadGzipFile, zlib.error)


@contextmanager
def opened(path: UPath) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        head = file.read(len(GZIP))
        file.seek(0)
        if not head:
            raise RejectedError("empty", "the file is empty")
        yield unpacked(file) if head == GZIP else file


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """Weighs the archive first. A line that is too long counts only as far as it is kept."""
    archive, size = gzip.GzipFile(fileobj=file), size_of(file)
    weight = line = 0
    with suppress(*DAMAGED_ARCHIVE):  # its sound rows are worth reading first
        while chunk := archive.read(CHUNK_BYTES):
            line += len(chunk)
            if b"\n" in chunk or b"\r" in chunk:
                weight += LINE_BYTES * (chunk.count(b"\n") or chunk.count(b"\r"))
                weight += min(line, MAX_ROW_CHARACTERS)
                check_packing(size, weight, harmless=2 * MAX_ROW_CHARACTERS)
                line = 0
    file.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=file))


def size_of(file: IO[bytes]) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def is_archive(path: UPath) -> bool:
    return bool(path.fs.cat_file(path.path, start=0, end=len(GZIP)) == GZIP)


def encoding_of(file: IO[bytes]) -> str:
    sample = telling_sample(file)
    encoding = "utf-8-sig" if is_mostly_utf8(sample) else detect_encoding(sample)
    if encoding is None:
        raise RejectedError("wrong_format", "it is not a text file")
    file.seek(0)
    return encoding


def as_text(file: IO[bytes], encoding: str) -> IO[str]:
    return io.TextIOWrapper(file, encoding, errors="replace", newline="")


def telling_sample(file: IO[bytes]) -> bytes:
    """Plain ASCII says nothing of the encoding, and a table may begin with much of it."""
    with suppress(EOFError):  # of an archive: its rows are worth reading first
        for _ in range(MAX_SAMPLES):
            sample = file.read(SAMPLE_BYTES)
            if not sample.isascii() or b"\0" in sample:
                return sample + file.read(SAMPLE_BYTES)
    return b""


def is_mostly_utf8(sample: bytes) -> bool:
    """One spoilt line must not make a code page of the whole file."""
    text = sample.decode("utf-8", "replace")
    spoilt = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - spoilt
    return sound >= spoilt and text.count("\0") <= len(text) / 100


def lines_of(text: IO[str]) -> Iterator[str]:
    """Of a line that is too long, only enough is kept to show that it is."""
    while line := text.readline(MAX_ROW_CHARACTERS + 1):
        rest = line if is_too_long(line) else ""
        while rest and not rest.endswith(("\n", "\r")):
            rest = text.readline(CHUNK_BYTES)
        yield line


def entries_of(
    text: IO[str], is_start: Callable[[str], bool]
) -> Iterator[tuple[int, list[str] | RejectedError]]:
    """The number of each entry's first line, and its lines. What precedes the first is no entry."""
    lines: list[str] = []
    start = weight = 0
    for number, line in enumerate(lines_of(text), 1):
        line = plain_spaces(line)
        if is_start(line):
            if start:
                yield start, lines if weight <= MAX_ROW_CHARACTERS else too_long()
            start, lines, weight = number, [], 0
        weight += max(len(line), LINE_BYTES)
        if start and weight <= MAX_ROW_CHARACTERS:
            lines.append(line)
    if start:
        yield start, lines if weight <= MAX_ROW_CHARACTERS else too_long()


def plain_spaces(text: str) -> str:
    """Joined files keep their byte order marks, and text copied from a page its hard spaces."""
    return TERMINAL_COLOUR.sub("", text.removeprefix("\ufeff").replace("\xa0", " "))


def is_too_long(line: str) -> bool:
    return len(line) > MAX_ROW_CHARACTERS


def too_long() -> RejectedError:
    return RejectedError("too_large", f"it is over {MAX_ROW_CHARACTERS:,} characters long")
