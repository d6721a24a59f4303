"""How each `similar.method` makes papers' vectors. A method travels to the tasks."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas.paper import LANGUAGES
from termatlas.paths import locate
from termatlas.similar import word_vectors
from termatlas.similar.bridge import unit
from termatlas.similar.centring import centred, fit_centres, fit_whitening
from termatlas.similar.dictionary import TermPair
from termatlas.similar.neighbours import VECTOR, as_matrix
from termatlas.similar.space import Space
from termatlas.similar.uses import Uses
from termatlas.similar.vector_files import WordVectors, read_vectors
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.encode import encode
from termatlas.stages.stage import Output, Run, Summary
from termatlas.stages.versions import file_version
from termatlas.stages.word2vec import vector_file, word2vec

ENCODER_WEIGHT = 0.25  # in a pair's likeness; the words have the rest

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Method:
    """`terms`: by the word vectors that ship with the package."""

    key: object = "terms"

    def encoded(self, shard: Shard, papers: int) -> pa.Array:
        """The column `encoded` of the tables that the other two methods get."""
        return pa.nulls(papers, VECTOR)

    def fit(self, sample: pa.Table, space: Space, pairs: list[TermPair]) -> tuple[Arrays, Summary]:
        return {}, {}

    def vectors(
        self, papers: pa.Table, by_words: np.ndarray, space: Space, fitted: Arrays
    ) -> np.ndarray:
        """`by_words` has what the space itself gives for these papers."""
        return by_words


@dataclass(frozen=True, kw_only=True)
class EncoderMethod(Method):
    shards: dict[str, Shard]  # as `encode` gives them

    def encoded(self, shard: Shard, papers: int) -> pa.Array:
        return self.shards[shard.name].analysis(["vector"])["vector"]

    def fit(self, sample: pa.Table, space: Space, pairs: list[TermPair]) -> tuple[Arrays, Summary]:
        encoded, languages = unit(as_matrix(sample["encoded"])), sample["language"].to_pylist()
        return with_whitening(fit_centres(encoded, languages), encoded, languages), {}

    def vectors(
        self, papers: pa.Table, by_words: np.ndarray, space: Space, fitted: Arrays
    ) -> np.ndarray:
        encoded = whitened(unit(as_matrix(papers["encoded"])), papers, fitted)
        return unit(
            np.hstack([(1 - ENCODER_WEIGHT) ** 0.5 * by_words, ENCODER_WEIGHT**0.5 * encoded])
        )


@dataclass(frozen=True, kw_only=True)
class VectorsMethod(Method):
    files: dict[str, UPath]  # by language; absent where there was too little text to train on
    bridge: str

    def fit(self, sample: pa.Table, space: Space, pairs: list[TermPair]) -> tuple[Arrays, Summary]:
        listed = [(pair.ru, pair.en) for pair in pairs] + word_vectors.corpus_pairs(space)
        listed = list(dict.fromkeys(listed))
        wanted = set(space.rarity).union(*listed)
        found = {language: read_vectors(path, wanted) for language, path in self.files.items()}
        words = word_vectors.one_space(found, listed, self.bridge)
        means = word_vectors.mean_vectors(sample, words, space)
        languages = sample["language"].to_pylist()
        arrays = with_whitening(word_vectors.language_means(means, languages), means, languages)
        arrays |= {"words": np.array(words.words, str), "vectors": words.vectors}
        return arrays, {"coverage": word_vectors.coverage(Uses.of(sample).words(), words)}

    def vectors(
        self, papers: pa.Table, by_words: np.ndarray, space: Space, fitted: Arrays
    ) -> np.ndarray:
        words = WordVectors(fitted["words"].tolist(), fitted["vectors"])
        return whitened(word_vectors.mean_vectors(papers, words, space), papers, fitted)


def with_whitening(centres: Arrays, vectors: np.ndarray, languages: list[str]) -> Arrays:
    return centres | {"whitening": fit_whitening(centred(vectors, languages, centres))}


def whitened(vectors: np.ndarray, papers: pa.Table, fitted: Arrays) -> np.ndarray:
    rest = centred(vectors, papers["language"].to_pylist(), fitted)
    return unit(rest @ fitted["whitening"]).astype(np.float32)


def choose_method(run: Run, corpus: Corpus, counted: Output) -> Method:
    """Runs the stage that the method needs first, if there is one."""
    settings = run.settings.similar
    if settings.method == "encoder":
        encoded = encode(run, corpus)
        return EncoderMethod(encoded.key, shards={shard.name: shard for shard in encoded.shards})
    if settings.method == "vectors":
        names = dict(zip(LANGUAGES, (settings.vectors_ru, settings.vectors_en), strict=True))
        files = {language: locate(name) for language, name in names.items() if name}
        key: list[object] = [settings.bridge, *map(file_version, names.values())]
        if missing := [language for language in corpus.counts if language not in files]:
            trained = word2vec(run, counted, missing)
            files |= {name: vector_file(trained.folder, name) for name in trained.summary["words"]}
            key.append(trained.key)
        return VectorsMethod(key, files=files, bridge=settings.bridge)
    return Method()
