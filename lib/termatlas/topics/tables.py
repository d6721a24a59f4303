"""From a fitted model to its rows in each table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas.store import parquet
from termatlas.store.schemas import MODEL, TABLES
from termatlas.topics import lda, naming
from termatlas.topics.coherence import largest
from termatlas.topics.lda import Model
from termatlas.topics.papers import NumberedPapers, Papers
from termatlas.topics.schemas import ALL_YEARS, MODEL_SCHEMAS
from termatlas.topics.scope import Scope
from termatlas.topics.tally import TopicSums, memberships, tally
from termatlas.topics.weighting import Weighting

SCHEMAS = TABLES | MODEL_SCHEMAS
TYPICAL_PAPERS = 5
# A paper's share counts as if it had this part of an average paper more, on no topic, so that a
# bare title is not the most typical paper.
SHORT_PAPER_DOUBT = 0.1


@dataclass(frozen=True)
class Destination:
    """Where one model's rows go."""

    folder: UPath
    scope: Scope

    def write(self, name: str, columns: dict[str, Any] | list[Any], part: str = "all") -> None:
        schema = pa.schema(field for field in SCHEMAS[name] if field.name not in MODEL)
        build = pa.Table.from_pylist if isinstance(columns, list) else pa.Table.from_pydict
        partition = self.folder / name / f"language={self.scope.language}/scope={self.scope.name}"
        parquet.write_part(build(columns, schema), partition, part)


@dataclass(frozen=True)
class PaperSummary:
    papers: int
    log_likelihood: float
    typical: list[list[tuple[float, str]]]  # by topic: minus the score, and the paper

    def __add__(self, other: "PaperSummary") -> "PaperSummary":
        both = zip(self.typical, other.typical, strict=True)
        return PaperSummary(
            self.papers + other.papers,
            self.log_likelihood + other.log_likelihood,
            [sorted(ours + theirs)[:TYPICAL_PAPERS] for ours, theirs in both],
        )


@dataclass(frozen=True)
class Description:
    """A model with its topics in their final order, and all that the papers say of it."""

    topics: np.ndarray
    tokens: np.ndarray
    term_spread: np.ndarray
    topic_spread: np.ndarray
    paper_tokens: np.ndarray
    reach: np.ndarray  # terms by topics: the share of the topic's papers that use the term
    years: list[dict[str, Any]]
    typical: list[list[str]]
    scores: dict[str, float]


def describe(
    papers: Papers, size: int, model: Model, weigh: Weighting, to: Destination
) -> Description:
    """Reads the papers twice, and writes their rows. `size` is their number."""
    inferred: dict[str, np.ndarray] = {}

    def mixtures(batch: NumberedPapers) -> np.ndarray:
        if batch.name not in inferred:
            inferred[batch.name] = lda.infer(weigh(batch.counts), model)
        return inferred[batch.name]

    found: TopicSums = papers.total(
        lambda batch: tally(batch, model, mixtures(batch), to.scope.years)
    )
    sizes = found.tokens.sum(axis=0)
    order = np.argsort(-sizes, kind="stable")
    real_topics = lda.to_topics(found.tokens[:, order])
    doubt = SHORT_PAPER_DOUBT * sizes.sum() / size

    def place(batch: NumberedPapers) -> PaperSummary:
        tokens = lda.assign(batch.counts, mixtures(batch), model.topics).by_paper[:, order]
        return place_papers(batch, tokens.astype(np.float64), real_topics, doubt, to)

    summary = papers.total(place)
    return Description(
        topics=model.topics[:, order],
        tokens=found.tokens[:, order],
        term_spread=found.term_spread()[:, order],
        topic_spread=found.topic_spread()[order],
        paper_tokens=found.paper_tokens[:, order],
        reach=(found.term_members / np.maximum(found.members, 1))[:, order],
        years=list(year_rows(found, order, to.scope.years)),
        typical=[[paper for _, paper in topic] for topic in summary.typical],
        scores={
            "papers": summary.papers,
            "c_v": found.wide.c_v(),
            "npmi": found.narrow.npmi(),
            "perplexity": float(np.exp(-summary.log_likelihood / sizes.sum())),
        },
    )


def year_rows(found: TopicSums, order: np.ndarray, years: list[int]) -> Iterator[dict[str, Any]]:
    totals = found.year_shares.sum(axis=1)
    for number, topic in enumerate(order, 1):
        for at in np.flatnonzero(totals):
            share, papers = found.year_shares[at, topic] / totals[at], found.year_members[at, topic]
            yield {"topic": number, "year": years[at], "share": share, "papers": int(papers)}


def place_papers(
    batch: NumberedPapers,
    tokens: np.ndarray,
    real_topics: np.ndarray,
    doubt: float,
    to: Destination,
) -> PaperSummary:
    """Writes each paper's shares, given its `tokens` by topic."""
    lengths = batch.lengths()
    rows = np.flatnonzero(lengths)
    ids, lengths, shares = batch.paper_ids[rows], lengths[rows], lda.rows_to_one(tokens[rows])
    count = shares.shape[1]
    if not len(rows):
        return PaperSummary(0, 0, [[] for _ in range(count)])
    numbers = np.tile(np.arange(1, count + 1), len(rows))
    columns = {"paper_id": ids.repeat(count), "topic": numbers, "share": shares.ravel()}
    to.write("paper_topics", columns, batch.name)
    to.write("model_papers", {"paper_id": ids, "tokens": lengths.astype(np.int64)}, batch.name)
    counts = batch.counts[rows]
    fitted = lda.assign(counts, shares, real_topics).fitted
    scores = (shares * memberships(shares)).T * lengths / (lengths + doubt)
    return PaperSummary(
        papers=len(rows),
        log_likelihood=lda.log_likelihood(counts, fitted),
        typical=[
            [(-s[row], ids[row]) for row in largest(s, TYPICAL_PAPERS) if s[row]] for s in scores
        ],
    )


def write_topics(model: Description, vocabulary: pa.Table, engine: str, to: Destination) -> None:
    """`vocabulary` holds the model's terms, with their written forms."""
    shares = model.tokens.sum(axis=0) / model.tokens.sum()
    topics = model.topics.astype(np.float64)
    lifts = topics / (topics * shares).sum(axis=1, keepdims=True)
    topic_rows: list[dict[str, Any]] = []
    term_rows: list[dict[str, Any]] = []
    in_labels: set[str] = set()
    for topic, share in enumerate(shares):
        terms = leading_terms(model, topic, lifts[:, topic], vocabulary, to.scope.language)
        listed = naming.prune(terms)
        named_by = naming.label_terms(terms, listed, in_labels)
        in_labels.update(term.key for term in named_by)
        keys = {term.key for term in listed}
        term_rows += [term_row(term, topic + 1, listed=term.key in keys) for term in terms]
        topic_rows.append(
            {
                "topic": topic + 1,
                "label": naming.label(named_by),
                "share": share,
                "top_terms": naming.shown(listed, naming.TOP_LAMBDA),
                "distinctive_terms": naming.shown(listed, 0),
                "typical_papers": model.typical[topic],
            }
        )
    to.write("models", [{"engine": engine, **model.scores}])
    to.write("topics", topic_rows)
    to.write("topic_terms", term_rows)
    to.write("model_terms", model_terms(model, vocabulary))
    if to.scope.name == ALL_YEARS:
        to.write("topic_years", model.years)
        to.write(
            "topic_usage", {"term": vocabulary["term"], "tokens": as_lists(model.paper_tokens)}
        )


def leading_terms(
    model: Description, topic: int, lift: np.ndarray, vocabulary: pa.Table, language: str
) -> list[naming.Term]:
    probability = model.topics[:, topic].astype(np.float64)
    tokens, spread = model.tokens[:, topic], model.term_spread[:, topic]
    is_firm = naming.firm_terms(lift, spread, model.topic_spread[topic])
    rows = naming.relevant_terms(probability, lift, is_firm)
    columns = probability, lift, tokens, spread, model.reach[:, topic], is_firm
    figures = (column[rows].tolist() for column in columns)
    keys, written = (vocabulary[name].take(rows).to_pylist() for name in ("term", "written"))
    wordings = naming.wordings(keys, written, language)
    return [naming.Term(*values) for values in zip(keys, wordings, *figures, strict=True)]


def term_row(term: naming.Term, topic: int, *, listed: bool) -> dict[str, Any]:
    return {
        "topic": topic,
        "term": term.key,
        "display": term.wording.display,
        "probability": term.probability,
        "lift": term.lift,
        "count": term.count,
        "listed": listed,
    }


def model_terms(model: Description, vocabulary: pa.Table) -> dict[str, Any]:
    return {
        "term": vocabulary["term"],
        "written": vocabulary["written"],
        "count": model.tokens.sum(axis=1).round().astype(np.int64),
        "probabilities": as_lists(model.topics),
    }


def as_lists(matrix: np.ndarray) -> pa.ListArray:
    offsets = np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, matrix.astype(np.float32).ravel())
