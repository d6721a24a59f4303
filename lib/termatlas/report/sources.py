"""What a report may say of where its papers lie. Users share it, so folders stay out."""

import posixpath
import re
from urllib.parse import quote

from upath import UPath

from termatlas.paths import is_local
from termatlas.sources.kinds import is_document

WEB_ADDRESS = re.compile(r"(https?://)(?:[^/?#]*@)?([^\s/?#@]+.*)", re.IGNORECASE)
ABSOLUTE = re.compile(r"[/\\]|[a-z]:[/\\]|[a-z][a-z0-9]*://", re.IGNORECASE)
FOLDERS_IN_TEXT = re.compile(r"(?<![\w./])(?:[a-z][a-z0-9]*:/)?(?:/+[^\s/'\"]+)+/")
YEAR_FOLDER = re.compile(r"(year=)?\d{4}")


def link(url: str | None, source: str, site: UPath) -> str | None:
    """The paper's web address without any password, or else the way from the report to its file."""
    if address := WEB_ADDRESS.fullmatch((url or "").strip()):
        return address[1] + address[2]
    if not is_document(source):
        return None
    root = "/" if is_local(site) else f"{site.protocol}://{site.path.split('/')[0]}/"
    if not source.startswith(root):
        return None
    here = "/" + str(site).removeprefix(root)
    return "./" + quote(posixpath.relpath("/" + source.removeprefix(root), here))


def file_name(path: str) -> str:
    """An absolute path or URI as its last part, under its year's folder if it has one."""
    if not ABSOLUTE.match(path):
        return path
    folder, name = ["", *re.split(r"[/\\]", path.rstrip("/"))][-2:]
    return f"{folder}/{name}" if YEAR_FOLDER.fullmatch(folder) else name


def without_folders(message: str, source: str) -> str:
    """An error message about `source`, with every path in it cut to its file's name."""
    return FOLDERS_IN_TEXT.sub("", message.replace(source, file_name(source)))
