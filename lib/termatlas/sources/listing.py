"""From the folders, files, globs and URIs that a user names to the list of input files."""

import glob
import os
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from upath import UPath

from termatlas.errors import RejectedError, UserError
from termatlas.paths import RESULT_MARK, Location, fingerprint, is_local, locate
from termatlas.reading import MAX_FILE_BYTES
from termatlas.sources import archives
from termatlas.sources.kinds import (
    CATALOGUE,
    is_clutter,
    is_document,
    is_input,
    is_note,
    is_records,
    is_tool_folder,
    is_zip,
)

Info = dict[str, Any]


@dataclass(frozen=True, slots=True)
class InputFile:
    location: str  # absolute path or URI
    name: str  # its path within INPUT
    size: int
    fingerprint: str | None  # None if the file cannot be read, or need not be
    touched: int | None = field(default=None, compare=False)  # a local file's last change
    # For a file in a .zip, whose `location` is the archive's.
    archive: "InputFile | None" = None
    member: archives.Member | None = None

    @property
    def path(self) -> UPath:
        return locate(self.location)

    @property
    def source(self) -> str:
        return printable(self.location) + (f":{self.member.name}" if self.member else "")

    @property
    def place(self) -> str:
        """Its location, with an archive taken for a folder."""
        return self.location + (f"/{self.member.name}" if self.member else "")

    @property
    def folder_and_name(self) -> str:
        """`name` under the INPUT folder's own name, which may be a year."""
        return "/".join(printable(self.place).split("/")[-self.name.count("/") - 2 :])


@dataclass(frozen=True)
class Listing:
    files: list[InputFile]
    catalogues: list[UPath]
    outer_catalogues: list[UPath]  # beside or above INPUT, where they may describe other files
    packed_catalogues: list[InputFile] = field(default_factory=list)


def list_inputs(inputs: Iterable[Location], skip: Collection[str] = ()) -> Listing:
    """Each file once, in a fixed order. `skip` names files that are there but are no input."""
    files: dict[str, InputFile] = {}
    catalogues: set[str] = set()
    outer: set[str] = set()
    for given in inputs:
        root, found = expand(given)
        if locate(given).name.lower() != CATALOGUE:
            is_file = root != locate(given) and locate(given).name in found
            (outer if is_file else catalogues).update(map(str, catalogues_in(root)))
            outer.update(map(str, catalogues_in(root.parent)))
            nested = {name for name in found if is_catalogue(name)}
            catalogues |= {str(root / name) for name in nested}
            found = {name: info for name, info in found.items() if name not in nested}
        found = {name: info for name, info in found.items() if str(root / name) not in skip}
        if not any(map(is_input, found)):
            raise UserError(f"{given} holds no papers (PDF, HTML, DOCX, text) and no records.")
        for name in sorted(found):
            if (location := str(root / name)) not in files:
                files[location] = describe(root / name, name, found[name])
    unpacked = [inner for file in files.values() for inner in contents(file)]
    packed_catalogues = [file for file in unpacked if file.member and is_catalogue(file.name)]
    listed = [file for file in unpacked if not (file.member and is_catalogue(file.name))]
    if len(listed) > 1:  # a lone file is meant to be read, whatever its name
        listed = [replace(f, fingerprint=None) if is_note(f.name) else f for f in listed]
    return Listing(listed, located(catalogues), located(outer - catalogues), packed_catalogues)


def is_catalogue(name: str) -> bool:
    return name.rpartition("/")[2].lower() == CATALOGUE


def contents(file: InputFile) -> list[InputFile]:
    """The files in a .zip. Any other file stands for itself, as does an archive of no use."""
    with suppress(RejectedError):  # reading it will meet the same fault, and report it
        if is_zip(file.name) and (found := members_of(file)):
            return found
    return [file]


def members_of(archive: InputFile) -> list[InputFile]:
    with as_listed(archive) as path:
        members = archives.members(path, archive.size)
    kept = set(without_clutter([member.name for member in members]))
    return [
        InputFile(
            archive.location,
            unicodedata.normalize("NFC", f"{archive.name}/{member.name}"),
            member.size,
            member.fingerprint,
            archive=archive,
            member=member,
        )
        for member in sorted(members, key=lambda member: member.name)
        if member.name in kept
    ]


def expand(given: Location) -> tuple[UPath, dict[str, Info]]:
    """The folder that names are relative to, and the files that `given` stands for."""
    path = locate(given)
    try:
        if path.is_dir():
            return path, files_under(path)
        with suppress(FileNotFoundError, NotADirectoryError):
            return path.parent, {path.name: path.fs.info(path.path)}
    except PermissionError:
        if is_input(path.name):  # it will cost one row
            return path.parent, {path.name: {}}
        raise UserError(f"There is no permission to list {given}.") from None
    if not glob.has_magic(str(given)):
        raise UserError(f"{given} does not exist.")
    root = next(folder for folder in path.parents if is_plain_folder(folder))
    found: dict[str, Info] = {}
    pattern = glob.escape(root.path) + path.path[len(root.path) :]
    for match, info in path.fs.glob(pattern, detail=True).items():
        name = relative(match, root)
        if info["type"] != "file" and (root / name).is_dir():
            found |= {f"{name}/{inner}": i for inner, i in files_under(root / name).items()}
        else:
            found[name] = info
    return root, {name: info for name, info in found.items() if not is_clutter(name)}


def is_plain_folder(folder: UPath) -> bool:
    """Brackets in the name of a folder that exists are no pattern."""
    return not glob.has_magic(folder.path) or folder.is_dir()


def located(locations: set[str]) -> list[UPath]:
    return [locate(location) for location in sorted(locations)]


def catalogues_in(*folders: UPath) -> list[UPath]:
    return [folder / CATALOGUE for folder in folders if is_visible_file(folder / CATALOGUE)]


def is_visible_file(path: UPath) -> bool:
    try:
        return path.is_file()
    except PermissionError:  # a user may have rights to INPUT alone
        return False


def files_under(folder: UPath) -> dict[str, Info]:
    listed = dict(walk_disk(folder.path)) if is_local(folder) else find(folder)
    found = {relative(name, folder): info for name, info in listed.items()}
    return {name: found[name] for name in without_clutter(found)}


def without_clutter(names: Collection[str]) -> list[str]:
    """An earlier result is no input either."""
    results = tuple(
        name.removesuffix(RESULT_MARK) for name in names if name.rpartition("/")[2] == RESULT_MARK
    )
    return [name for name in names if name and not (is_clutter(name) or name.startswith(results))]


def find(folder: UPath) -> dict[str, Info]:
    listed = folder.fs.find(folder.path, detail=True)
    return {name: info for name, info in listed.items() if not name.endswith("/")}


def walk_disk(folder: str) -> Iterator[tuple[str, Info]]:
    """Follows links, which fsspec does not, and fails on a folder that it cannot list."""

    def refuse(error: OSError) -> None:
        raise UserError(f"Cannot list {error.filename}: {error.strerror}.")

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        folders[:] = [] if real in seen else sorted(f for f in folders if not is_tool_folder(f))
        if real not in seen:
            yield from ((f"{parent}/{name}", {}) for name in names)
        seen.add(real)


def relative(name: str, folder: UPath) -> str:
    return name[len(folder.path) :].lstrip("/")


def describe(path: UPath, name: str, info: Info) -> InputFile:
    size, version, touched = 0, None, None
    with suppress(PermissionError, FileNotFoundError):
        if not is_local(path) or path.is_file():  # opening a pipe would block
            touched = touch_of(path)
            size = info["size"] if info and not is_local(path) else path.stat().st_size
            if is_records(name) or is_zip(name) or (is_document(name) and size <= MAX_FILE_BYTES):
                version = fingerprint(path, info)
    name = unicodedata.normalize("NFC", printable(name))
    return InputFile(str(path), name, size, version, touched)


def touch_of(path: UPath) -> int | None:
    return os.stat(path.path).st_ctime_ns if is_local(path) else None  # noqa: PTH116


@contextmanager
def as_listed(file: InputFile) -> Iterator[UPath]:
    """For reading a file. What is read is stored under its fingerprint, so the two must agree."""
    if file.fingerprint is None:
        raise RejectedError("unreadable", "the file cannot be opened")
    if file.archive and file.member:
        version = file.archive.fingerprint
        with (
            as_listed(file.archive),
            archives.extracted(file.location, version, file.member) as copy,
        ):
            yield copy
        return
    path = file.path
    try:
        try:
            yield path
        except RejectedError:
            check_unchanged(file)
            raise
        check_unchanged(file)
    except PermissionError:
        raise RejectedError("unreadable", "there is no permission to read the file") from None
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise RejectedError("unreadable", "the file was removed during the run") from None


def check_unchanged(file: InputFile) -> None:
    is_untouched = file.touched is not None and touch_of(file.path) == file.touched
    if not is_untouched and fingerprint(file.path) != file.fingerprint:
        raise RejectedError("unreadable", "the file changed during the run")


def printable(name: str) -> str:
    """A name from an old archive may not be UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")
