"""Tags English words: the lexicon's odds for the word, times a network's for its context.

The network sees three tokens on each side, and of the word itself only its inflection. So what it
learned from unambiguous words in papers carries over to ambiguous ones.
"""

import struct
from collections.abc import Mapping

import numpy as np

from termatlas.morphology import slots
from termatlas.morphology.english.lexicon import lexicon, model, read
from termatlas.morphology.memo import remembered
from termatlas.morphology.spelling import look_of
from termatlas.morphology.tokenizer import stacked, windows
from termatlas.morphology.tokens import Tag, Tagging

# What the network tells apart. A name is a noun to it, and a participle before a noun an adjective.
CLASSES = (
    Tag.NOUN,
    Tag.VERB,
    Tag.ADJECTIVE,
    Tag.ADVERB,
    Tag.PREPOSITION,
    Tag.CONJUNCTION,
    Tag.NUMBER,
    Tag.OTHER,
    Tag.PUNCTUATION,
)
INFLECTIONS = ("base", "s", "ing", "ed", "function")
PARTICIPLES = (INFLECTIONS.index("ing"), INFLECTIONS.index("ed"))
REACH = 3
ODDS_UNIT = 8  # the lexicon's log odds are bytes, in eighths
IMPOSSIBLE = -128
BATCH = 4096  # tokens at a time, so that the windows stay in the processor's cache

# A form is remembered as one packed row of integers, so that a text's rows join into one array.
# After these columns come, for each class, the tag and which of the form's lemmas goes with it.
SIZE, LEXICON_ROW, NEIGHBOUR, ONLY_CLASS, SLOTS, LOOK, OUTCOMES = range(7)
ROW = struct.Struct(f"{OUTCOMES}i{2 * len(CLASSES)}b2x")


@remembered
def entry(form: str) -> tuple[bytes, tuple[str, ...]]:
    word = read(form, lexicon())
    row = lexicon().rows[word.key]
    possible = [n for n, odds in enumerate(model()["odds"][row].tolist()) if odds > IMPOSSIBLE]
    adjective = Tag.PARTICIPLE if model()["inflection"].item(row) in PARTICIPLES else Tag.ADJECTIVE
    tags = (Tag.NAME if word.is_name else Tag.NOUN, Tag.VERB, adjective, *CLASSES[3:])
    by_class = (word.noun, word.verb, word.adjective, *[word.plain] * len(CLASSES[3:]))
    lemmas: dict[str, int] = {}
    which = [0] * len(CLASSES)
    for each in possible:
        which[each] = lemmas.setdefault(by_class[each], len(lemmas))
    only_class = possible[0] if len(possible) == 1 else -1
    filled = slots.PLURAL if word.noun != word.plain else 0
    neighbour = model()["neighbour"].item(row)
    packed = ROW.pack(len(lemmas), row, neighbour, only_class, filled, look_of(form), *tags, *which)
    return packed, tuple(lemmas)


def tag(forms: list[str], form: np.ndarray, sentence: np.ndarray) -> Tagging:
    table, lemmas, lemma_of_reading = stacked(list(map(entry, forms)))
    chosen = table[:, ONLY_CLASS][form]
    at = (chosen < 0).nonzero()[0]
    context = windows(table[:, NEIGHBOUR][form], sentence, at, REACH)
    row = table[:, LEXICON_ROW][form[at]]
    context[:, REACH] = model()["inflection"][row] + 1
    for first in range(0, len(at), BATCH):
        batch = slice(first, first + BATCH)
        odds = model()["odds"].take(row[batch], axis=0)
        scores = ODDS_UNIT * class_scores(model(), context[batch]) + odds
        chosen[at[batch]] = np.where(odds > IMPOSSIBLE, scores, -np.inf).argmax(axis=1)

    outcome = form * ROW.size + OUTCOMES * table.itemsize + chosen
    packed = table.view(np.uint8)
    first_reading = table[:, SIZE].cumsum() - table[:, SIZE]
    lemma = lemma_of_reading[first_reading[form] + packed.take(outcome + len(CLASSES))]
    filled = table[:, SLOTS][form] * (chosen == 0)
    return Tagging(lemmas, lemma, packed.take(outcome), filled, table[:, LOOK])


def hidden_layer(network: Mapping[str, np.ndarray], context: np.ndarray) -> np.ndarray:
    inputs = network["embedding"].take(context, axis=0).reshape(len(context), -1)
    return np.maximum(inputs @ network["hidden"], 0)


def class_scores(network: Mapping[str, np.ndarray], context: np.ndarray) -> np.ndarray:
    return hidden_layer(network, context) @ network["output"]
