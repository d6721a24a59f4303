"""What can be said of a language from its vocabulary, its models and the sum of its usage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from upath import UPath

from termatlas.store import parquet
from termatlas.store.schemas import TABLES
from termatlas.terms.schemas import VOCABULARY
from termatlas.topics import naming
from termatlas.topics.schemas import ALL_YEARS, MODEL_SCHEMAS
from termatlas.trends import courses, glossary, links
from termatlas.trends.usage import Usage, Use

Row = dict[str, Any]


class GlossaryDraft(NamedTuple):
    """A glossary row that is not yet whole."""

    number: int  # in the vocabulary
    written: str
    row: Row
    uses: list[Use]


@dataclass
class Survey:
    language: str
    papers_by_year: dict[int | None, int]
    counted: UPath
    modelled: UPath
    folder: UPath

    @property
    def years(self) -> np.ndarray:
        return np.array(sorted(year for year in self.papers_by_year if year is not None), int)

    @property
    def tested(self) -> np.ndarray:
        return courses.large_years(np.array([self.papers_by_year[year] for year in self.years]))

    def from_models(self) -> list[GlossaryDraft]:
        """Writes the tables that need no papers, and chooses the glossary's terms."""
        by_topic = self.by_topic("topic_usage", "tokens", ALL_YEARS)
        self.write("topic_trends", self.model_table("topic_years", ALL_YEARS).to_pylist())
        self.write("topic_links", links.link_years(self.year_topics()))
        self.write("stop_suggestions", self.stop_suggestions(by_topic))

        probabilities = self.by_topic("model_terms", "probabilities", ALL_YEARS)
        joint = probabilities * by_topic.sum(axis=1, keepdims=True)
        is_phrase = pc.match_substring(self.vocabulary["term"], " ").to_numpy()
        papers, count = (self.vocabulary[name].to_numpy() for name in ("papers", "count"))
        salience = glossary.salience(papers, count, is_phrase, joint)
        drafts = []
        for term, names in self.named(glossary.choose_terms(salience, self.wordings)):
            row = names | {
                "language": self.language,
                "topic": int(joint[:, term].argmax()) + 1 if joint[:, term].any() else None,
                "salience": float(salience[term]),
                "papers": int(papers[term]),
            }
            drafts.append(GlossaryDraft(term, self.vocabulary["written"][term].as_py(), row, []))
        return drafts

    def from_usage(self, usage: Usage, drafts: list[GlossaryDraft]) -> list[GlossaryDraft]:
        """Writes term_trends, and gives the drafts their papers."""
        by_year, years = usage.by_year.toarray(), self.years
        found = courses.find_courses(usage, years, self.tested)
        terms = sorted({*(draft.number for draft in drafts), *found.moving.tolist()})
        rows = [
            names | found.row(term) | {"years": years.tolist(), "papers": by_year[:, term].tolist()}
            for term, names in self.named(terms)
        ]
        self.write("term_trends", rows)
        for draft, uses in zip(drafts, usage.top_uses, strict=True):
            draft.uses.extend(uses)
            draft.row["top_papers"] = [use.paper_id for use in uses]
            draft.row["first_year"] = min(
                years[by_year[:, draft.number] > 0].tolist(), default=None
            )
        return drafts

    def write(self, name: str, rows: Iterable[Row]) -> None:
        full = [row | {"language": self.language} for row in rows]
        parquet.write_part(
            pa.Table.from_pylist(full, TABLES[name]), self.folder / name, self.language
        )

    @cached_property
    def vocabulary(self) -> pa.Table:
        return parquet.read_table(self.counted / "vocabulary", VOCABULARY, language=self.language)

    def model_table(self, name: str, scope: str | int) -> pa.Table:
        folder, schema = self.modelled / name, MODEL_SCHEMAS[name]
        return parquet.read_table(folder, schema, language=self.language, scope=scope)

    def by_topic(self, name: str, column: str, scope: str | int) -> np.ndarray:
        """Topics by the language's whole vocabulary; no rows if the scope has no model."""
        table = self.model_table(name, scope)
        values = pc.list_flatten(table[column]).to_numpy()
        matrix = np.zeros((len(values) // max(len(table), 1), len(self.vocabulary)))
        terms = pc.index_in(table["term"], self.vocabulary["term"]).to_numpy()
        matrix[:, terms] = values.reshape(len(table), len(matrix)).T
        return matrix

    def year_topics(self) -> Iterator[links.YearTopics]:
        background = np.sqrt(
            self.vocabulary["count"].to_numpy() * self.vocabulary["papers"].to_numpy()
        )
        for year in self.years.tolist():
            if len(probabilities := self.by_topic("model_terms", "probabilities", year)):
                profiles = links.profiles(probabilities, background / background.sum())
                yield links.YearTopics(year, profiles)

    def wordings(self, terms: list[int]) -> list[naming.Wording]:
        rows = self.vocabulary.take(pa.array(terms, pa.int64()))
        return naming.wordings(rows["term"].to_pylist(), rows["written"].to_pylist(), self.language)

    def named(self, terms: list[int]) -> Iterator[tuple[int, Row]]:
        for term, wording in zip(terms, self.wordings(terms), strict=True):
            yield term, {"term": self.vocabulary["term"][term].as_py(), "display": wording.display}

    def stop_suggestions(self, by_topic: np.ndarray) -> Iterator[Row]:
        total = sum(self.papers_by_year.values())
        for term, names in self.named(glossary.dominant_terms(by_topic)):
            yield names | {"paper_share": self.vocabulary["papers"][term].as_py() / total}
