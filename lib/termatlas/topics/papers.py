"""Papers as arrays of term numbers, and the vocabulary that numbers them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

UNKNOWN = -1

Sum = TypeVar("Sum")


class Papers(Protocol):
    """The papers of a scope, in one process or spread over a cluster."""

    def total(self, measure: "Callable[[NumberedPapers], Sum]") -> Sum:
        """The sum of `measure` over the batches."""


@dataclass(frozen=True)
class NumberedPapers:
    """Papers that one process holds."""

    paper_ids: np.ndarray
    # Terms outside the vocabulary stay as UNKNOWN, because coherence windows count them.
    tokens: np.ndarray
    offsets: np.ndarray
    terms: int
    name: str = "all"

    def total(self, measure: "Callable[[NumberedPapers], Sum]") -> Sum:
        return measure(self)

    @cached_property
    def counts(self) -> csr_array:
        """Papers by terms."""
        is_known = self.tokens != UNKNOWN
        starts = np.zeros(len(self.offsets), np.int32)
        starts[1:] = [np.count_nonzero(is_known[a:b]) for a, b in pairwise(self.offsets)]
        starts = starts.cumsum(dtype=np.int32)
        cells = (np.ones(starts[-1], np.float32), self.tokens[is_known], starts)
        # Going through columns sorts each row in linear time.
        by_term = csr_array(cells, shape=(len(self.paper_ids), self.terms)).tocsc()
        by_term.sum_duplicates()
        return by_term.tocsr()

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
        numbers = np.append(np.where(kept, np.cumsum(kept) - 1, UNKNOWN), UNKNOWN)
        tokens = numbers.astype(np.int32)[self.tokens]
        return NumberedPapers(self.paper_ids, tokens, self.offsets, int(kept.sum()), self.name)


def encode(
    documents: Iterable[pa.Table], terms: pa.ChunkedArray, name: str = "all"
) -> NumberedPapers:
    """Tables of paper_id and terms as one batch, ordered by id and without the empty papers."""
    papers: dict[str, np.ndarray] = {}
    for table in documents:
        numbers = pc.index_in(pc.list_flatten(table["terms"]), terms).fill_null(UNKNOWN)
        ends = np.cumsum(pc.list_value_length(table["terms"]).to_numpy())
        by_paper = np.split(numbers.to_numpy(), ends)[:-1]
        papers.update(zip(table["paper_id"].to_pylist(), by_paper, strict=True))
    ids = sorted(paper for paper, tokens in papers.items() if len(tokens))
    return NumberedPapers(
        paper_ids=np.array(ids, object),
        tokens=np.concatenate([np.empty(0, np.int32), *(papers[paper] for paper in ids)]),
        offsets=np.cumsum([0, *(len(papers[paper]) for paper in ids)]),
        terms=len(terms),
        name=name,
    )


def within_thresholds(
    term_papers: np.ndarray, papers: int, no_below: int, no_above: float
) -> np.ndarray:
    """Which terms gensim's filter_extremes would keep."""
    return (term_papers >= no_below) & (term_papers <= int(no_above * papers))
