"""The files in a .zip, each of which a task unpacks alone."""

import errno
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from upath import UPath

from termatlas.decoding import detect_encoding
from termatlas.errors import RejectedError
from termatlas.paths import locate
from termatlas.reading import MAX_PACKING, check_packing
from termatlas.sources.kinds import suffix_of
from termatlas.sources.streams import MAX_ROW_CHARACTERS

ENCRYPTED, UTF8_NAME = 0x1, 0x800  # bits of a member's flags
# Python unpacks the other methods with no limit on memory, or not at all.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
# These unpack again, so each of their bytes stands for more.
PACKED_SUFFIXES, REPACKING = (".gz", ".xlsx", ".parquet"), 20


@dataclass(frozen=True, slots=True)
class Member:
    place: int  # in the archive, where names may repeat
    name: str
    size: int
    fingerprint: str


def members(path: UPath, size: int) -> list[Member]:
    """Reads only the table of contents."""
    with as_corrupt(), path.open("rb") as file:
        listed = zipfile.ZipFile(file).infolist()
    # A member that unpacks without end is refused alone. Many small ones add up, and may overlap.
    weight = sum(info.file_size for info in listed if not is_bomb(info))
    check_packing(size, weight, harmless=2 * MAX_ROW_CHARACTERS)
    return [
        Member(place, plain_path(name), info.file_size, fingerprint_of(info))
        for place, (info, name) in enumerate(zip(listed, names_of(listed), strict=True))
        if not name.endswith(("/", "\\"))
    ]


def plain_path(name: str) -> str:
    return "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))


def fingerprint_of(info: zipfile.ZipInfo) -> str:
    """A checksum of 32 bits is too short to tell all files apart, so the name helps."""
    return f"{info.CRC:08x} {info.flag_bits & ENCRYPTED} {info.compress_type} {info.filename}"


def names_of(listed: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS write names in their own encodings, and say nothing of it."""
    unmarked = {i.filename: i.filename.encode("cp437") for i in listed if not is_marked(i)}
    encoding = detect_encoding(b" ".join(unmarked.values())) if unmarked else None
    return [
        unmarked[info.filename].decode(encoding, "replace")
        if encoding and not is_marked(info)
        else info.filename
        for info in listed
    ]


def is_marked(info: zipfile.ZipInfo) -> bool:
    return bool(info.flag_bits & UTF8_NAME) or info.filename.isascii()


def is_bomb(info: zipfile.ZipInfo) -> bool:
    is_packed = info.filename.lower().endswith(PACKED_SUFFIXES)
    try:
        check_packing(info.compress_size, info.file_size * (REPACKING if is_packed else 1))
    except RejectedError:
        return True
    return False


@lru_cache(maxsize=1)
def opened(location: str, version: object) -> zipfile.ZipFile:
    """Kept open, as reading its contents anew for each member would take quadratic time."""
    return zipfile.ZipFile(locate(location).open("rb"))


@contextmanager
def extracted(location: str, version: str | None, member: Member) -> Iterator[UPath]:
    """A temporary copy. Only its suffix comes from the archive, so no name can lead elsewhere."""
    with tempfile.TemporaryDirectory(prefix="termatlas-") as folder:
        copy = UPath(folder) / f"member.{suffix_of(member.name)}"
        with as_corrupt():
            archive = opened(location, (version, os.getpid()))
            info = listed_as(archive, member)
            with archive.open(info) as packed, copy.open("wb") as file:
                shutil.copyfileobj(packed, file)
        yield copy


def listed_as(archive: zipfile.ZipFile, member: Member) -> zipfile.ZipInfo:
    found = archive.infolist()[member.place : member.place + 1]
    if list(map(fingerprint_of, found)) != [member.fingerprint]:
        opened.cache_clear()
        raise RejectedError("unreadable", "the file changed during the run")
    (info,) = found
    if info.flag_bits & ENCRYPTED:
        raise RejectedError("encrypted", "the archive needs a password; unpack it first")
    if info.compress_type not in METHODS:
        raise RejectedError("unsupported", "it is packed in an unusual way; unpack it first")
    if is_bomb(info):
        raise RejectedError("too_large", f"it unpacks to over {MAX_PACKING} times its size")
    return info


@contextmanager
def as_corrupt() -> Iterator[None]:
    try:
        yield
    except (*DAMAGED, OSError) as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # a seek before the start
            raise
        raise RejectedError("corrupt", f"the archive is cut short or damaged: {error}") from None
