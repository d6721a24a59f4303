"""Chooses among a Russian word's readings with a log-linear model of its context.

scripts/train_russian_tagger.py fits the weights.
"""

import math
import struct
from functools import cache
from typing import NamedTuple

import numpy as np

from termatlas.morphology import slots
from termatlas.morphology.memo import remembered
from termatlas.morphology.russian.paradigms import MODIFIERS, Kind
from termatlas.morphology.russian.readings import MAX_READINGS, governed_slots, read
from termatlas.morphology.spelling import DATA, look_of
from termatlas.morphology.tokenizer import stacked, windows
from termatlas.morphology.tokens import Tag, Tagging

WEIGHTS_FILE = DATA / "russian_tagger.npy"

TAGS = {Kind[tag.name]: tag for tag in Tag} | {
    Kind.FOREIGN: Tag.NAME,
    Kind.SHORT_ADJECTIVE: Tag.ADJECTIVE,
    Kind.SHORT_PARTICIPLE: Tag.VERB,
    Kind.INFINITIVE: Tag.VERB,
}
DECLINING = MODIFIERS | {Kind.NOUN, Kind.NAME}
TAG_OF_KIND = np.array([TAGS.get(kind, Tag.OTHER) for kind in Kind], np.uint8)

# A form is remembered as one packed row of integers, so that a text's rows join into one array.
# First what its neighbours see, then from READINGS on the columns of each reading.
SIZE, FIRST, KIND, SHAPE, DEMANDS, AS_NOUN, LOOK, READINGS = range(8)
ITS_KIND, ITS_SLOTS, ITS_PRIOR, IS_UNCHANGED, PER_READING = range(5)
ROW = struct.Struct(f"{READINGS + PER_READING * MAX_READINGS}i")
CAPITALISED, GUESSED, OPENS_SENTENCE = 1, 2, 4  # the bits of a shape
PRIOR_UNIT = 1000
IMPOSSIBLE = -1000 * PRIOR_UNIT
NO_READING = [Kind.OTHER, 0, IMPOSSIBLE, 0]
PLAUSIBLE = 0.1
LEAST_SHARE = 0.01  # so that context can outweigh the dictionary's counts
SUPPORT_STEPS = np.array([0.02, 0.25, 0.7, 1.4])
AGREEMENTS, SUPPORTS = 3, len(SUPPORT_STEPS) + 1  # how many values each has


class Choices(NamedTuple):
    """The ambiguous tokens of a text. After `at`, arrays are tokens by readings."""

    at: np.ndarray
    kind: np.ndarray
    prior: np.ndarray
    features: np.ndarray  # features by tokens by readings; each value is below len(Kind)


@remembered
def entry(form: str) -> tuple[bytes, tuple[str, ...]]:
    readings, guessed = read(form)
    demands = as_noun = 0
    columns: list[int] = []
    for share, lemma, kind, filled in readings:
        if share > PLAUSIBLE:
            if kind in DECLINING:
                as_noun |= filled
                demands |= filled if kind in MODIFIERS else 0
            elif kind == Kind.PREPOSITION:
                demands |= governed_slots(lemma)
        prior = round(PRIOR_UNIT * math.log(share + LEAST_SHARE))
        columns += kind, filled, prior, lemma == form.lower()
    columns += NO_READING * (MAX_READINGS - len(readings))
    shape = GUESSED * guessed + CAPITALISED * form[:1].isupper()
    head = len(readings), 0, readings[0].kind, shape, demands, as_noun, look_of(form)
    return ROW.pack(*head, *columns), tuple([reading.lemma for reading in readings])


def look_up(forms: list[str]) -> tuple[np.ndarray, list[str], np.ndarray]:
    """The forms' rows, the distinct lemmas of all their readings, and each reading's lemma."""
    table, lemmas, lemma_of_reading = stacked(list(map(entry, forms)))
    table[:, FIRST] = table[:, SIZE].cumsum() - table[:, SIZE]
    return table, lemmas, lemma_of_reading


def tag(forms: list[str], form: np.ndarray, sentence: np.ndarray) -> Tagging:
    table, lemmas, lemma_of_reading = look_up(forms)
    at, kind, prior, features = choices(table, lemma_of_reading, form, sentence)
    scores = prior + weights().take(weight_indexes(kind, features)).sum(axis=0)
    chosen = np.zeros(len(form), np.int32)
    chosen[at] = scores.argmax(axis=1)
    column = form * table.shape[1] + READINGS + PER_READING * chosen
    lemma = lemma_of_reading[table[:, FIRST][form] + chosen]
    tags = TAG_OF_KIND[table.take(column + ITS_KIND)]
    return Tagging(lemmas, lemma, tags, table.take(column + ITS_SLOTS), table[:, LOOK])


def choices(
    table: np.ndarray, lemma_of_reading: np.ndarray, form: np.ndarray, sentence: np.ndarray
) -> Choices:
    at = (table[:, SIZE] > 1)[form].nonzero()[0]
    around = windows(form + 1, sentence, at, reach=2)[:, :-1]
    rows = table.take(around - 1, axis=0)
    rows[around == 0] = Kind.BOUNDARY
    earlier, before, own, after = rows.transpose(1, 2, 0)[..., None]
    readings = own[READINGS:].reshape(MAX_READINGS, PER_READING, len(at))
    kind, filled, prior, unchanged = readings.transpose(1, 2, 0)
    prior = prior / PRIOR_UNIT

    shape = own[SHAPE] + OPENS_SENTENCE * (before[KIND] == Kind.BOUNDARY)
    after_noun = (before[KIND] == Kind.NOUN) | (before[KIND] == Kind.NAME)
    after_preposition = before[KIND] == Kind.PREPOSITION
    # After a preposition and a sure adjective a noun is still due.
    is_due = (earlier[KIND] == Kind.PREPOSITION) & (before[KIND] == Kind.ADJECTIVE)
    is_due &= before[SIZE] == 1
    supported = support(table, lemma_of_reading, own[FIRST], prior)
    # In the order of the weights. A product gives each pair of two values its own number.
    named = {
        "shape, and lemma as written": 2 * shape + unchanged,
        "kind before": before[KIND],
        "kind after": after[KIND],
        "agrees with before": agreement(filled, before[DEMANDS]) + AGREEMENTS * after_preposition,
        "agrees with after": agreement(filled, after[AS_NOUN]),
        "genitive after a noun": agreement(filled, after_noun * slots.GENITIVE),
        "genitive follows": (after[AS_NOUN] & slots.GENITIVE) > 0,
        "support of other forms": supported + SUPPORTS * (own[SHAPE] & GUESSED > 0),
        "noun is due": is_due * (1 + (filled & before[DEMANDS] > 0)),
    }
    features = np.empty((len(named), *kind.shape), np.int32)
    for row, values in zip(features, named.values(), strict=True):
        row[:] = values
    return Choices(at, kind, prior, features)


def agreement(filled: np.ndarray, demanded: np.ndarray) -> np.ndarray:
    """0 where there is nothing to agree, 1 where the slots clash, 2 where they meet."""
    return np.sign(np.minimum(filled, demanded)) + np.sign(filled & demanded)


def support(
    table: np.ndarray, lemma_of_reading: np.ndarray, first: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """How well the text's other forms support each reading's lemma, from 0 to 4."""
    priors = table[:, READINGS + ITS_PRIOR :: PER_READING]
    shares = np.exp(priors[priors > IMPOSSIBLE] / PRIOR_UNIT)
    by_lemma = np.bincount(lemma_of_reading, shares)
    lemma = lemma_of_reading.take(first + np.arange(MAX_READINGS), mode="clip")
    own = ((lemma[:, :, None] == lemma[:, None]) * np.exp(prior)[:, None]).sum(axis=2)
    return SUPPORT_STEPS.searchsorted(by_lemma[lemma] - own)


def weight_indexes(kind: np.ndarray, features: np.ndarray) -> np.ndarray:
    """There is a weight for each feature, kind of reading and value."""
    feature = np.arange(len(features))[:, None, None]
    return (feature * len(Kind) + kind) * len(Kind) + features


@cache
def weights() -> np.ndarray:
    return np.load(WEIGHTS_FILE)
