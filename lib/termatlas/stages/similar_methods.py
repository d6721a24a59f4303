"""What each `similar.method` adds to the stage. A method travels to the tasks."""

from dataclasses import dataclass

import numpy as np
from upath import UPath

from termatlas.paper import LANGUAGES
from termatlas.paths import locate
from termatlas.similar import arrays, meaning, word_vectors
from termatlas.similar.census import Census
from termatlas.similar.dictionary import Entry
from termatlas.similar.encoder import load_encoder
from termatlas.similar.profiles import Lexicon
from termatlas.similar.uses import Uses
from termatlas.similar.vector_files import WordVectors, read_vectors
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.encode import encode
from termatlas.stages.stage import Output, Run, Summary
from termatlas.stages.versions import file_version
from termatlas.stages.word2vec import vector_file, word2vec

BRIDGED_WORDS = "words.npz"


@dataclass(frozen=True)
class Method:
    """`terms`, which adds nothing."""

    key: object = "terms"
    vector_weight: float = 0.0

    def translations(self, folder: UPath, census: Census) -> list[Entry]:
        return []

    def prepare(
        self, work: UPath, census: Census, lexicon: Lexicon, entries: list[Entry]
    ) -> Summary:
        return {}

    def vectors(self, work: UPath, shards: list[Shard], uses: Uses, lexicon: Lexicon) -> np.ndarray:
        return np.zeros((len(uses.paper_ids), 0))


@dataclass(frozen=True, kw_only=True)
class EncoderMethod(Method):
    model: str
    encoded: dict[str, Shard]

    def translations(self, folder: UPath, census: Census) -> list[Entry]:
        russian, english = meaning.telling_words(census)
        if not (russian and english):
            return []
        vectors = load_encoder(self.model).encode(russian + english)
        return meaning.word_translations(russian, english, vectors)

    def vectors(self, work: UPath, shards: list[Shard], uses: Uses, lexicon: Lexicon) -> np.ndarray:
        stored = (self.encoded[shard.name].analysis(["vector"])["vector"] for shard in shards)
        return np.vstack([np.stack(column.to_numpy()) for column in stored])


@dataclass(frozen=True, kw_only=True)
class VectorsMethod(Method):
    files: dict[str, UPath]  # by language; absent where there was too little text to train on
    bridge: str

    def prepare(
        self, work: UPath, census: Census, lexicon: Lexicon, entries: list[Entry]
    ) -> Summary:
        pairs = [(entry.ru, entry.en) for entry in entries]
        pairs = list(dict.fromkeys(pairs + word_vectors.corpus_pairs(census, lexicon)))
        wanted = set(census.terms).union(*pairs)
        found = {language: read_vectors(path, wanted) for language, path in self.files.items()}
        words = word_vectors.one_space(found, pairs, self.bridge)
        arrays.save(words, work / BRIDGED_WORDS)
        return {"coverage": word_vectors.coverage(census, words)}

    def vectors(self, work: UPath, shards: list[Shard], uses: Uses, lexicon: Lexicon) -> np.ndarray:
        return word_vectors.paper_vectors(
            uses, arrays.load(WordVectors, work / BRIDGED_WORDS), lexicon
        )


def choose_method(run: Run, corpus: Corpus, counted: Output) -> Method:
    """Runs the stage that the method needs first, if there is one."""
    settings = run.settings.similar
    if settings.method == "encoder":
        encoded = encode(run, corpus)
        shards = {shard.name: shard for shard in encoded.shards}
        return EncoderMethod(
            encoded.key, meaning.ENCODER_WEIGHT, model=settings.encoder, encoded=shards
        )
    if settings.method == "vectors":
        names = dict(zip(LANGUAGES, (settings.vectors_ru, settings.vectors_en), strict=True))
        files = {language: locate(name) for language, name in names.items() if name}
        key: list[object] = [settings.bridge, *map(file_version, names.values())]
        if missing := [language for language in corpus.counts if language not in files]:
            trained = word2vec(run, counted, missing)
            files |= {name: vector_file(trained.folder, name) for name in trained.summary["words"]}
            key.append(trained.key)
        return VectorsMethod(key, 1.0, files=files, bridge=settings.bridge)
    return Method()
