"""Papers as arrays of term numbers, and the vocabulary that numbers them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

UNKNOWN = -1
NO_YEAR = -1
VECTOR = ["term_numbers", "term_counts"]

Sum = TypeVar("Sum")


class Papers(Protocol):
    """The papers of a scope, in one process or spread over a cluster."""

    def total(self, measure: "Callable[[NumberedPapers], Sum]") -> Sum:
        """The sum of `measure` over the batches."""


@dataclass(frozen=True)
class NumberedPapers:
    """A batch of papers that one process holds."""

    paper_ids: np.ndarray
    years: np.ndarray
    counts: csr_array  # papers by terms
    # All papers' terms in order, for coherence. Its windows count the UNKNOWN ones too.
    tokens: np.ndarray
    offsets: np.ndarray
    name: str = "all"

    def total(self, measure: "Callable[[NumberedPapers], Sum]") -> Sum:
        return measure(self)

    @property
    def terms(self) -> int:
        return int(self.counts.shape[1])

    def usage(self) -> np.ndarray:
        """Two rows: each term's papers, and its tokens."""
        counts = self.counts
        return np.stack(
            [np.bincount(counts.indices, values, self.terms) for values in (None, counts.data)]
        ).astype(np.int64)

    def lengths(self) -> np.ndarray:
        """Each paper's tokens within the vocabulary."""
        return self.counts.sum(axis=1, dtype=np.float64)

    def papers(self) -> int:
        """How many have a term of the vocabulary."""
        return int(np.count_nonzero(np.diff(self.counts.indptr)))

    def with_terms(self, kept: np.ndarray) -> "NumberedPapers":
        """The same papers, numbered by the terms for which `kept` is true."""
        if kept.all():
            return self
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, UNKNOWN), UNKNOWN).astype(np.int32)
        return replace(self, counts=self.counts[:, kept], tokens=numbers[self.tokens])


def encode(documents: Iterable[pa.Table], terms: pa.ChunkedArray, name: str) -> NumberedPapers:
    """The count stage's documents as one batch, ordered by id and without the empty papers."""
    table = pa.concat_tables(with_numbers(some, terms) for some in documents).sort_by("paper_id")
    return NumberedPapers(
        paper_ids=table["paper_id"].to_numpy(),
        years=table["year"].fill_null(NO_YEAR).to_numpy(),
        counts=count_matrix(table, len(terms)),
        tokens=pc.list_flatten(table["terms"]).to_numpy(),
        offsets=offsets_of(table["terms"]),
        name=name,
    )


def encode_all_terms(documents: pa.Table) -> tuple[NumberedPapers, pa.Array]:
    """As `encode`, with the vocabulary, where none has been fitted or no thresholds may apply."""
    terms = pc.unique(pc.list_flatten(documents["terms"])).sort()
    table = with_numbers(documents, terms).sort_by("paper_id")
    tokens, offsets = pc.list_flatten(table["terms"]).to_numpy(), offsets_of(table["terms"])
    cells = np.ones(len(tokens), np.float32), tokens, offsets
    counts = csr_array(cells, shape=(len(table), len(terms)), copy=True)
    counts.sum_duplicates()
    years = np.full(len(table), NO_YEAR)
    return NumberedPapers(table["paper_id"].to_numpy(), years, counts, tokens, offsets), terms


def with_numbers(documents: pa.Table, terms: pa.ChunkedArray) -> pa.Table:
    """The papers that have `terms`, with each one's place in the vocabulary instead of its text."""
    numbers = pc.index_in(pc.list_flatten(documents["terms"]), terms).fill_null(UNKNOWN)
    lists = pa.ListArray.from_arrays(offsets_of(documents["terms"]), numbers.to_numpy())
    numbered = documents.drop_columns("terms").append_column("terms", lists)
    return numbered.filter(pc.greater(pc.list_value_length(lists), 0))


def count_matrix(documents: pa.Table, terms: int) -> csr_array:
    """CountVectorizer's vectors, as papers by terms."""
    numbers, counts = (pc.list_flatten(documents[column]).to_numpy() for column in VECTOR)
    cells = counts.astype(np.float32), numbers.copy(), offsets_of(documents["term_numbers"])
    return csr_array(cells, shape=(len(documents), terms))


def offsets_of(lists: pa.ChunkedArray) -> np.ndarray:
    return np.append(0, pc.list_value_length(lists).to_numpy()).cumsum(dtype=np.int32)


def within_thresholds(
    term_papers: np.ndarray, papers: int, no_below: int, no_above: float
) -> np.ndarray:
    """Which terms gensim's filter_extremes would keep."""
    return (term_papers >= no_below) & (term_papers <= int(no_above * papers))
