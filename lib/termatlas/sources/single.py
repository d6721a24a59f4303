"""One document, read as a run reads it."""

from dataclasses import replace

from upath import UPath

from termatlas.errors import RejectedError, UserError
from termatlas.paper import Paper
from termatlas.paths import Location, locate
from termatlas.sources.catalogue import catalogue_entries
from termatlas.sources.kinds import is_zip
from termatlas.sources.listing import Listing, catalogues_in, describe
from termatlas.sources.load import Rejected, holds_records, load_document
from termatlas.sources.years import settle_year, year_folder


def read_one(location: Location) -> Paper:
    path = locate(location)
    if not path.is_file():
        raise UserError(f"There is no file {location}.")
    root = corpus_of(path)
    name = path.path.removeprefix(root.path).lstrip("/")
    file = describe(path, name, path.fs.info(path.path))
    if holds_records(file) or is_zip(name):
        raise RejectedError("unsupported", "it is a file of many papers, and not one document")
    loaded = load_document(file)
    if isinstance(loaded, Rejected):
        raise loaded.error
    entries, _ = catalogue_entries(Listing([file], [], catalogues_in(*path.parents)))
    entry, paper = entries.get(0, {}), loaded.paper
    year, _ = settle_year(file, is_record=False, own=paper.year, catalogued=entry.get("year"))
    title, authors = entry.get("title") or paper.title, entry.get("authors") or paper.authors
    return replace(paper, year=year, title=title, authors=authors)


def corpus_of(path: UPath) -> UPath:
    """The folder that stands for INPUT: one that sorts papers by year, or else the file's own."""
    for folder in path.parents:
        if year_folder([folder.name]):
            years = [other for other in folder.parent.glob("*") if year_folder([other.name])]
            return folder.parent if len(years) > 1 else path.parent
    return path.parent
