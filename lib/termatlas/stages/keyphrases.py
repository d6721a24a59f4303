"""Stage `keyphrases`: ranks each paper's stored candidates, with the evidence of the corpus."""

import zlib
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas import morphology
from termatlas.keyphrases.batch import CandidateBatch, batches, stored_rows
from termatlas.keyphrases.candidates import CANDIDATE_SCHEMA
from termatlas.keyphrases.methods import METHODS, Case
from termatlas.keyphrases.ranker import load_ranker
from termatlas.keyphrases.selection import best_phrases
from termatlas.keyphrases.tally import Tally, tally_of
from termatlas.keyphrases.topical import ONE_TOPIC, WordTopics, topical
from termatlas.settings import KeyphraseSettings
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.stage import Output, Run, Summary, file_version
from termatlas.store import parquet
from termatlas.store.schemas import TABLES
from termatlas.topics.schemas import ALL_YEARS

# Rankers ask what share of papers have a phrase, and a sample of each language answers that. So
# every worker can hold the evidence, however large the corpus is.
SAMPLE_PAPERS = 5_000
COUNTS = ("papers", "offered", "chosen")

Scored = Iterator[tuple[CandidateBatch, np.ndarray]]


def keyphrases(run: Run, corpus: Corpus, counted: Output, topics: Output) -> Output:
    settings, is_topical = run.settings.keyphrases, run.settings.keyphrases.method == "topical"
    totals = {language: sum(years.values()) for language, years in corpus.counts.items()}
    shares = {language: SAMPLE_PAPERS / max(total, 1) for language, total in totals.items()}

    def build(folder: UPath) -> Summary:
        if is_topical:
            score = partial(score_by_topics, topics.folder)
        else:
            load_ranker(settings.ranker)  # a bad file is the user's mistake, not a failed task
            emit, gather = partial(tally_sample, shares), partial(write_tally, folder / "tally")
            run.cluster.shuffle(emit, corpus.shards, "key", gather)
            score = partial(score_by_evidence, folder / "tally", shares, settings)
        written = run.cluster.map(
            lambda shard: write_lists(folder, shard, score(shard), settings), corpus.shards
        )
        return {"method": settings.method, "keyphrases": sum(written)}

    ranker = file_version(settings.ranker)
    return run.stage("keyphrases", [corpus.key, settings, ranker, is_topical and topics.key], build)


def is_sampled(roster: pa.Table, shares: dict[str, float]) -> np.ndarray:
    """Decided by a paper's id, so that it does not depend on the shards."""
    papers = zip(roster["paper_id"].to_pylist(), roster["language"].to_pylist(), strict=True)
    drawn = [zlib.crc32(name.encode()) < shares[language] * 2**32 for name, language in papers]
    return np.array(drawn, bool)


def tally_sample(shares: dict[str, float], shard: Shard) -> pa.Table:
    table = shard.analysis(CANDIDATE_SCHEMA.names)
    return table_of(tally_of(batches(stored_rows(table.filter(is_sampled(table, shares))))))


def write_tally(folder: UPath, part: str, table: pa.Table) -> None:
    merged = Tally.merged([tally_in(table)]).without_rare()
    parquet.write_part(table_of(merged), folder, part)


@lru_cache(1)
def read_tally(folder: UPath) -> Tally:
    return Tally.merged(map(tally_in, parquet.iter_parts(folder)))


def table_of(tally: Tally) -> pa.Table:
    return pa.table({"key": tally.keys} | dict(zip(COUNTS, tally.counts.T, strict=True)))


def tally_in(table: pa.Table) -> Tally:
    return Tally(table["key"].to_numpy(), np.column_stack([table[n].to_numpy() for n in COUNTS]))


def score_by_evidence(
    tally_folder: UPath, shares: dict[str, float], settings: KeyphraseSettings, shard: Shard
) -> Scored:
    ranker, tally = load_ranker(settings.ranker), read_tally(tally_folder)
    table = shard.analysis(CANDIDATE_SCHEMA.names)
    sampled = is_sampled(table, shares)
    for batch in batches(stored_rows(table)):
        in_tally, sampled = np.split(sampled, [len(batch.sizes)])
        yield batch, METHODS[settings.method](Case.of(batch, ranker, tally, in_tally), ranker)


def score_by_topics(topics_folder: UPath, shard: Shard) -> Scored:
    """The word graph needs every token, so this method analyses the text again."""
    table = shard.analysis(CANDIDATE_SCHEMA.names)
    mixtures = read_mixtures(topics_folder, table["paper_id"])
    papers = zip(table["paper_id"].to_pylist(), shard.papers(), stored_rows(table), strict=True)
    for paper_id, paper, row in papers:
        batch, tokens = CandidateBatch.of([row]), morphology.analyse(paper.text, paper.language)
        word_topics = read_word_topics(topics_folder, paper.language)
        yield batch, topical(tokens, batch.words, word_topics, mixtures.get(paper_id))


@lru_cache(2)
def read_word_topics(topics_folder: UPath, language: str) -> WordTopics:
    where = {"language": language, "scope": ALL_YEARS}
    folder, columns = topics_folder / "model_terms", ["term", "probabilities"]
    parts = list(parquet.iter_parts(folder, columns, **where))
    if not parts:  # too few papers for a model
        return ONE_TOPIC
    terms = pa.concat_tables(parts)
    return WordTopics.of(terms["term"].to_pylist(), np.stack(terms["probabilities"].to_numpy()))


def read_mixtures(topics_folder: UPath, paper_ids: pa.ChunkedArray) -> dict[str, dict[int, float]]:
    import pyarrow.compute as pc

    mixtures: dict[str, dict[int, float]] = {}
    columns = ["paper_id", "topic", "share"]
    for part in parquet.iter_parts(topics_folder / "paper_topics", columns, scope=ALL_YEARS):
        for row in part.filter(pc.is_in(part["paper_id"], paper_ids.combine_chunks())).to_pylist():
            mixtures.setdefault(row["paper_id"], {})[row["topic"] - 1] = row["share"]
    return mixtures


def write_lists(folder: UPath, shard: Shard, scored: Scored, settings: KeyphraseSettings) -> int:
    lists = (
        phrases
        for batch, scores in scored
        for phrases in best_phrases(batch, scores, informal=settings.informal)
    )
    rows = [
        {"paper_id": paper_id, "rank": rank, "phrase": phrase, "score": score}
        for paper_id, phrases in zip(shard.roster()["paper_id"].to_pylist(), lists, strict=True)
        for rank, (phrase, score) in enumerate(phrases, 1)
    ]
    table = pa.Table.from_pylist(rows, TABLES["keyphrases"])
    parquet.write_part(table, folder / "keyphrases", shard.name)
    return len(rows)
