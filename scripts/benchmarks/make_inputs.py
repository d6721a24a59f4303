"""Makes the awkward inputs for timing from the PDFs of a finished run.

They are volume/ (one PDF of 1,000 pages) and one-year/ (nine tenths of the papers in one year).
"""

import argparse
import shutil
from pathlib import Path
from typing import Any

import pypdfium2

from termatlas.store.result import open_result

VOLUME_PAGES = 1000

Papers = list[dict[str, Any]]


def write_volume(papers: Papers, folder: Path) -> None:
    volume = pypdfium2.PdfDocument.new()
    for paper in papers:
        if paper["language"] == papers[0]["language"] and len(volume) < VOLUME_PAGES:
            volume.import_pages(pypdfium2.PdfDocument(paper["source"]))
    folder.mkdir()
    volume.save(folder / "volume.pdf")


def write_one_year(papers: Papers, folder: Path) -> None:
    for number, paper in enumerate(papers):
        year = folder / str(papers[0]["year"] if number % 10 else paper["year"])
        year.mkdir(parents=True, exist_ok=True)
        shutil.copy(paper["source"], year / f"{number}.pdf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("result")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    papers = open_result(arguments.result).table("papers").to_pylist()
    arguments.out.mkdir()
    write_volume(papers, arguments.out / "volume")
    write_one_year(papers, arguments.out / "one-year")


if __name__ == "__main__":
    main()
