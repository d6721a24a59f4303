"""Stage `word2vec`: vectors of a language's words, trained on the corpus by MLlib."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

import pyarrow as pa
from upath import UPath

from termatlas.paths import write_bytes
from termatlas.similar.bridge import words_of
from termatlas.stages.stage import Output, Run, Summary
from termatlas.store import parquet
from termatlas.store.schemas import TEXTS, schema

DIMENSIONS, WINDOW, MIN_USES = 100, 5, 3
# A small corpus is read many times, until the model has seen about this many words.
TRAINING_WORDS, MAX_PASSES = 2_000_000, 20


def word2vec(run: Run, counted: Output, languages: list[str]) -> Output:
    def build(folder: UPath) -> Summary:
        sizes = {name: train(run, counted, name, vector_file(folder, name)) for name in languages}
        return {"words": {language: size for language, size in sizes.items() if size}}

    return run.stage("word2vec", [counted.key, sorted(languages), run.settings.seed], build)


def vector_file(folder: UPath, language: str) -> UPath:
    return folder / f"{language}.vec"


def train(run: Run, counted: Output, language: str, file: UPath) -> int:
    """Gives the number of words that got a vector."""
    from pyspark.ml.feature import Word2Vec

    parts = parquet.list_parts(counted.folder / "documents", language=language)
    counts = partial(word_counts, parts)
    total = run.cluster.call(lambda: sum(counts().values()))
    if not total:  # MLlib fails on an empty vocabulary
        return 0
    passes = min(max(1, TRAINING_WORDS // total), MAX_PASSES)
    # More partitions train faster but worse, and their number would change the vectors.
    learner = Word2Vec(
        vectorSize=DIMENSIONS, windowSize=WINDOW, minCount=MIN_USES, maxIter=passes,
        numPartitions=1, seed=run.settings.seed, inputCol="words", outputCol="vector",
    )  # fmt: skip
    model = learner.fit(run.cluster.frame(sentences, parts, schema(words=TEXTS)).coalesce(1))
    rows = model.getVectors().coalesce(1).rdd
    return int(rows.mapPartitions(lambda found: [write_vectors(file, found, counts())]).sum())


def sentences(part: UPath) -> pa.Table:
    papers = parquet.read_file(part, ["terms"])["terms"].to_pylist()
    words = [words_of(" ".join(terms)) for terms in papers]
    return pa.table({"words": pa.array(words, pa.list_(pa.string()))})


def word_counts(parts: list[UPath]) -> dict[str, int]:
    """Of the words that are common enough to get a vector."""
    counts = Counter(
        word for part in parts for words in sentences(part)["words"].to_pylist() for word in words
    )
    return {word: count for word, count in counts.items() if count >= MIN_USES}


def write_vectors(file: UPath, rows: Iterable[Any], counts: dict[str, int]) -> int:
    """In the usual text format, the commonest word first."""
    ordered = sorted(rows, key=lambda row: (-counts[row.word], row.word))
    lines = [" ".join([row.word, *(f"{x:.5f}" for x in row.vector)]) for row in ordered]
    write_bytes(file, "\n".join([f"{len(lines)} {DIMENSIONS}", *lines, ""]).encode())
    return len(lines)
