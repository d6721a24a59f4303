"""Stage `analyse`: words and keyphrase candidates, from each paper alone."""

from functools import partial

import pyarrow as pa
from upath import UPath

from termatlas.paper import Paper
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.read import Reading
from termatlas.stages.reuse import paper_by_paper
from termatlas.stages.stage import Output, Run
from termatlas.stages.versions import digest
from termatlas.store import parquet


def analyse(run: Run, reading: Reading) -> tuple[Output, list[UPath]]:
    """Also gives each shard's file."""
    informal = run.settings.keyphrases.informal
    read_files = [shard.rows_file for shard in reading.shards]
    work = partial(analyses, informal=informal)
    return paper_by_paper(run, "analyse", informal, read_files, work)


def corpus_of(reading: Reading, papers: Output, analysed: Output, files: list[UPath]) -> Corpus:
    rosters = papers.folder / "roster"
    shards = [
        Shard(shard.name, languages, shard.rows_file, parquet.part_file(rosters, shard.name), file)
        for shard, file, languages in zip(
            reading.shards, files, papers.summary["languages"], strict=True
        )
        if languages
    ]
    counts: dict[str, dict[int | None, int]] = {}
    for row in papers.summary["counts"]:
        counts.setdefault(row["language"], {})[row["year"]] = row["papers"]
    return Corpus(digest([papers.key, analysed.key]), shards, counts)


def analyses(papers: list[Paper], *, informal: bool) -> pa.Table:
    from termatlas import morphology
    from termatlas.keyphrases.candidates import CANDIDATE_SCHEMA, candidate_columns
    from termatlas.terms.words import WORD_SCHEMA, asides, ready_columns, word_columns

    rows = []
    for paper in papers:
        tokens = morphology.analyse(paper.text, paper.language)
        words = ready_columns(paper.tokens) if paper.tokens else word_columns(tokens, asides(paper))
        rows.append(words | candidate_columns(paper, tokens, informal=informal))
    return pa.Table.from_pylist(rows, pa.schema([*WORD_SCHEMA, *CANDIDATE_SCHEMA]))
