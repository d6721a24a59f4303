"""From counts of placed papers to the tables: subjects and areas by falling size, and courses."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from termatlas.store.schemas import TABLES
from termatlas.subjects.atlas import Atlas
from termatlas.subjects.groups import NONE
from termatlas.topics.papers import NO_YEAR
from termatlas.trends import courses
from termatlas.trends.usage import LENGTH_BANDS, Usage


class Numbers(NamedTuple):
    """For each of the atlas's subjects, what the tables call it and its area."""

    subject: list[int | None]
    area: list[int | None]


def subject_tables(atlas: Atlas, counts: pa.Table) -> tuple[dict[str, pa.Table], Numbers]:
    """`counts` has the `count` of papers of each `subject`, `year` and `band` of length."""
    years, year = np.unique(counts["year"].fill_null(NO_YEAR).to_numpy(), return_inverse=True)
    # The last subject is NONE.
    papers = np.zeros((len(years), LENGTH_BANDS, len(atlas.areas) + 1), int)
    papers[year, counts["band"].to_numpy(), counts["subject"].to_numpy()] = counts["count"]
    total, sizes = papers.sum(), papers.sum(axis=(0, 1))[:NONE]
    area_sizes = np.array([sizes[atlas.areas == a].sum() for a in range(len(atlas.area_labels))])
    number, area_number = by_falling_size(sizes), by_falling_size(area_sizes)
    years, papers = years[years != NO_YEAR], papers[years != NO_YEAR]
    found, by_year = subject_courses(papers, years), papers.sum(axis=1)

    def described(labels: dict[str, str | None], size: int) -> dict[str, object]:
        names = {f"label_{language}": label for language, label in labels.items()}
        return names | {"papers": size, "share": size / total}

    rows = {
        "subjects": [
            {"subject": number[s], "area": area_number[atlas.areas[s]]}
            | described(atlas.subject_labels[s], sizes[s])
            | found.row(s)
            for s in number
        ],
        "areas": [
            {"area": area_number[a]} | described(atlas.area_labels[a], area_sizes[a])
            for a in area_number
        ],
        "subject_trends": [
            {"subject": number[s], "year": year, "papers": row[s], "share": row[s] / row.sum()}
            for s in number
            for year, row in zip(years, by_year, strict=True)
        ],
    }
    tables = {name: pa.Table.from_pylist(some, TABLES[name]) for name, some in rows.items()}
    subjects = list(map(number.get, range(len(sizes))))
    return tables, Numbers(subjects, list(map(area_number.get, atlas.areas.tolist())))


def by_falling_size(sizes: np.ndarray) -> dict[int, int]:
    """A number from 1 for each group that has papers."""
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return {group: number for number, group in enumerate(order.tolist(), 1)}


def subject_courses(papers: np.ndarray, years: np.ndarray) -> courses.Courses:
    """Length is a stratum, so years of bare titles, which have no subject, make no trend."""
    tested = courses.large_years(papers.sum(axis=(1, 2)))
    members = papers[:, :, :NONE]
    by_year, by_length = csr_array(members.sum(axis=1)), csr_array(members[tested].sum(axis=0))
    return courses.find_courses(Usage(papers.sum(axis=2), by_year, by_length, []), years, tested)
