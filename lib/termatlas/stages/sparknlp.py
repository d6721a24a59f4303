"""Stage `sparknlp`: the topics' sentences, tokens and lemmas by Spark NLP."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas.errors import UserError
from termatlas.letters import lowered
from termatlas.paper import LANGUAGES
from termatlas.stages import reuse
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.evidence import count_words
from termatlas.stages.sparknlp_jar import coordinate
from termatlas.stages.stage import Run, Summary
from termatlas.store import parquet
from termatlas.terms.words import WORD_SCHEMA, ready_columns, without_asides, word_columns

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

# A paper's text is in its language's column, so one pass gives each its own lemmatizer.
TEXTS = pa.schema({"shard": pa.int32()} | dict.fromkeys(LANGUAGES, pa.string()))
TEXTS_DDL = ", ".join(["shard int", *(f"{language} string" for language in LANGUAGES)])

SENTENCE_END = r"\n|(?<=[\p{L}\p{N}]{2}[.!?]) (?=\p{Lu})"
PUNCTUATION = r"[^\p{L}\p{N}\s-]"
TOKEN_GAP = rf"\s+|(?={PUNCTUATION})|(?<={PUNCTUATION})"


def sparknlp(run: Run, corpus: Corpus) -> Corpus:
    """The same corpus, with Spark NLP's words in place of the embedded engine's."""
    settings = run.settings.morphology
    models = {"ru": settings.model_ru, "en": settings.model_en}

    def build(folder: UPath) -> Summary:
        require_jar(run.cluster.session)
        if not all(models[language] for language in corpus.counts):
            count_words(run, corpus, folder)
        numbered = list(enumerate(corpus.shards))
        frame = run.cluster.frame(texts_of, numbered, TEXTS_DDL, len(numbered))
        for language in corpus.counts:
            frame = annotate(frame, language, models[language], folder)
        write = partial(write_words, folder, run.cluster.session.sparkContext.broadcast(numbered))
        frame.drop(*LANGUAGES).mapInArrow(write, "shard int").collect()
        return {}

    output = run.stage("sparknlp", [corpus.key, models, coordinate()], build)
    shards = [
        replace(shard, analysis_file=reuse.part_file(output.folder, shard.name))
        for shard in corpus.shards
    ]
    return Corpus(output.key, shards, corpus.counts)


def require_jar(session: "SparkSession") -> None:
    from py4j.java_gateway import JavaClass

    jvm: Any = session.sparkContext._jvm
    if not isinstance(jvm.com.johnsnowlabs.nlp.DocumentAssembler, JavaClass):
        raise UserError(f"Spark NLP's jar is missing. Start Spark with --packages {coordinate()}")


def texts_of(numbered: tuple[int, Shard]) -> pa.Table:
    number, shard = numbered
    empty = {"shard": number} | dict.fromkeys(LANGUAGES, "")
    rows = [
        empty | ({} if paper.tokens else {paper.language: without_asides(paper)})
        for paper in shard.papers()
    ]
    return pa.Table.from_pylist(rows, TEXTS)


def annotate(frame: "DataFrame", language: str, model: str | None, folder: UPath) -> "DataFrame":
    """Adds the language's tokens, their lemmas, and where tokens and sentences begin."""
    from pyspark.sql import functions as F
    from sparknlp.annotator import RegexTokenizer, SentenceDetector
    from sparknlp.base import DocumentAssembler

    # The default rules are for English abbreviations, and take ten times as long.
    sentences = SentenceDetector().setCustomBounds([SENTENCE_END]).setUseCustomBoundsOnly(True)
    tokens = RegexTokenizer().setPattern(TOKEN_GAP)
    lemmas = named_lemmatizer(model, language) if model else own_lemmatizer(frame, language, folder)
    steps = [
        DocumentAssembler().setInputCol(language).setOutputCol("document"),
        sentences.setInputCols("document").setOutputCol("sentence"),
        tokens.setInputCols("sentence").setOutputCol("token"),
        lemmas.setInputCols("token").setOutputCol("lemma"),
    ]
    kept = frame.columns
    for step in steps:
        frame = step.transform(frame)
    return frame.select(
        *kept,
        F.col("token.result").alias(f"{language}_words"),
        F.col("lemma.result").alias(f"{language}_lemmas"),
        F.col("token.begin").alias(f"{language}_word_starts"),
        F.col("sentence.begin").alias(f"{language}_sentence_starts"),
    )


def named_lemmatizer(name: str, language: str) -> Any:
    """A saved LemmatizerModel's folder, or else the name of a pretrained one."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException
    from sparknlp.annotator import LemmatizerModel

    try:
        if "/" in name:
            return LemmatizerModel.load(name)
        return LemmatizerModel.pretrained(name, language)
    except (Py4JError, PySparkException, NotImplementedError):
        raise UserError(
            f"morphology.model_{language}: cannot load the Spark NLP lemmatizer {name}."
        ) from None


def own_lemmatizer(frame: "DataFrame", language: str, folder: UPath) -> Any:
    """Maps each form in the corpus to the lemma that it most often has there."""
    from sparknlp.annotator import DocumentAssembler, Lemmatizer, RegexTokenizer

    no_text = DocumentAssembler().setInputCol(language).setOutputCol("document")
    no_tokens = RegexTokenizer().setInputCols("document").setOutputCol("token")
    with tempfile.TemporaryDirectory() as scratch:
        dictionary = Path(scratch, "lemmas.txt")
        with dictionary.open("w", encoding="utf-8") as file:
            file.writelines(dictionary_lines(folder, language))
        trainer = Lemmatizer().setDictionary(dictionary.as_uri(), "\t", " ").setInputCols("token")
        return trainer.fit(no_tokens.transform(no_text.transform(frame)))


def dictionary_lines(folder: UPath, language: str) -> Iterator[str]:
    yield ".\t.\n"  # Spark NLP refuses an empty dictionary
    for part in parquet.iter_parts(folder / "forms", ["form", "lemma", "count"], language=language):
        for form, lemma, _ in zip(*part.sort_by("count").to_pydict().values(), strict=True):
            if form.lower() != lemma:
                yield f"{lemma}\t{form}\n"


def write_words(
    folder: UPath, numbered: Any, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Each partition is one shard, with its papers in order."""
    annotated = pa.Table.from_batches(batches)
    _, shard = numbered.value[annotated["shard"][0].as_py()]
    places = shard.roster()["row"].to_pylist()
    rows: list[dict[str, Any]] = [{}] * (max(places) + 1)
    for index, (place, paper) in enumerate(zip(places, shard.papers(), strict=True)):
        names = ("words", "lemmas", "word_starts", "sentence_starts")
        found = (annotated[f"{paper.language}_{name}"][index].values for name in names)
        rows[place] = ready_columns(paper.tokens) if paper.tokens else words(paper.language, *found)
    parquet.write_file(pa.Table.from_pylist(rows, WORD_SCHEMA), reuse.part_file(folder, shard.name))
    yield from ()


def words(
    language: str, forms: pa.Array, lemmas: pa.Array, starts: pa.Array, sentence_starts: pa.Array
) -> dict[str, Any]:
    """Our tagger finds the phrases among Spark NLP's tokens, which keep Spark NLP's lemmas."""
    from termatlas.morphology import analyse_words

    written = forms.to_pylist()
    edges = [*np.searchsorted(starts, sentence_starts).tolist(), len(written)]
    tokens = analyse_words([written[a:b] for a, b in pairwise(edges)], language)
    encoded = lemmas.dictionary_encode()
    names = [lowered(lemma) for lemma in encoded.dictionary.to_pylist()]
    return word_columns(replace(tokens, lemmas=names, lemma=encoded.indices.to_numpy()), [])
