"""Terms as a person writes them."""

from collections.abc import Callable
from functools import cache

from upath import UPath

from termatlas.letters import is_russian
from termatlas.morphology import display_term
from termatlas.store import parquet


def labeller(counted_folder: UPath) -> Callable[[str], str]:
    written: dict[str, str] = {}
    for path in parquet.list_parts(counted_folder / "vocabulary"):
        part = parquet.read_file(path, ["term", "written"])
        written.update(zip(part["term"].to_pylist(), part["written"].to_pylist(), strict=True))

    @cache
    def show(term: str) -> str:
        return display_term(term, written.get(term, term), "ru" if is_russian(term) else "en")

    return show
