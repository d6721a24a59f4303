"""From a user's bytes to text."""

from upath import UPath

from termatlas.errors import UserError

# Left to choose among all code pages, a detector takes short Russian files for Asian ones.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "koi8-r", "cp866", "mac-cyrillic", "cp1252"),
]


def detect_encoding(data: bytes) -> str | None:
    """One of the encodings that Russian and English users have, or None if this is not text."""
    import chardet

    if b"\0" not in data:  # ASCII says nothing of a code page, and chardet reads only the start
        data = b" ".join(word for word in data.split() if not word.isascii()) or data
    return chardet.detect(data, include_encodings=ENCODINGS)["encoding"]


def decode(data: bytes) -> str | None:
    encoding = detect_encoding(data) if data else "utf-8"
    return encoding and data.decode(encoding, errors="replace").removeprefix("\ufeff")


def read_text(path: UPath) -> str:
    """A small file that a user typed or saved."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    text = decode(path.read_bytes())
    if text is None or "\0" in text:
        raise UserError(f"{path} is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
