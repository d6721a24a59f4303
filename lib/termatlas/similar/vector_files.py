"""Word vectors in the text format of word2vec, fastText, GloVe and MUSE."""

import io
import re
import zlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from upath import UPath

from termatlas.decoding import detect_encoding
from termatlas.errors import UserError
from termatlas.letters import lowered

SAMPLE_BYTES = 1 << 16
PART_OF_SPEECH = re.compile(r"_[A-Z]+$")  # as RusVectōrēs writes words: корпус_NOUN
HEADER = re.compile(r"\d+\s+\d+")


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def of(self, words: Sequence[str]) -> np.ndarray:
        return self.vectors[[self.rows[word] for word in words]]


def read_vectors(path: UPath, wanted: Container[str]) -> WordVectors:
    """Reads a line at a time, and keeps only the `wanted` words. A word's first line counts."""
    found: dict[str, np.ndarray] = {}
    width = 0
    for number, written, values in vector_lines(path):
        word = lowered(PART_OF_SPEECH.sub("", written))
        is_wanted = word not in found and word in wanted
        if is_wanted or not width:
            vector = parse_vector(values, width, f"{path}, line {number}")
            width = len(vector)
            if is_wanted:
                found[word] = vector
    if not width:
        raise UserError(f"{path} holds no word vectors.")
    return WordVectors(list(found), np.array(list(found.values()), np.float32).reshape(-1, width))


def first_width(path: UPath) -> int:
    """How many numbers the first word has: a quick check of a file of any size."""
    for number, _, values in vector_lines(path):
        return len(parse_vector(values, 0, f"{path}, line {number}"))
    raise UserError(f"{path} holds no word vectors.")


def vector_lines(path: UPath) -> Iterator[tuple[int, str, str]]:
    try:
        with path.fs.open(path.path, compression="infer") as file:
            sample = file.read(SAMPLE_BYTES)
        encoding = detect_encoding(sample.rpartition(b" ")[0] or sample)  # no half of a letter
        with path.fs.open(path.path, compression="infer") as file:
            lines = io.TextIOWrapper(file, encoding or "utf-8", errors="replace")
            for number, line in enumerate(lines, 1):
                word, _, values = line.replace("\t", " ").strip("\ufeff \n").partition(" ")
                if word and not HEADER.fullmatch(f"{word} {values}"):
                    yield number, word, values
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path} cannot be read: {error}") from None


def parse_vector(values: str, width: int, place: str) -> np.ndarray:
    try:
        vector = np.array(values.split(), np.float32)
    except ValueError:
        vector = np.zeros(0, np.float32)
    if len(vector) < 2 or not np.isfinite(vector).all():
        raise UserError(
            f"{place}: expected a word and its numbers, parted by spaces, as in: corpus 0.12 -0.5. "
            "Convert a binary model to this text format."
        )
    if width and len(vector) != width:
        raise UserError(f"{place}: {len(vector)} numbers, where the first word has {width}.")
    return vector
