"""From scores to each paper's list, with no places wasted on variants of one phrase."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termatlas.keyphrases.batch import TINY, CandidateBatch
from termatlas.morphology import are_opposed
from termatlas.morphology.presentation import display, plain_words

TOP = 15
SCORE_DIGITS = 5
# The score of a phrase is multiplied by this for each listed one that holds it, or that it holds.
NESTED_DISCOUNT = 0.9
# A Russian phrase is listed in the number that most of its mentions have, if they mostly agree.
SINGULAR_BELOW, PLURAL_FROM = 0.2, 0.7
# Authors list single words in the singular, unless the text uses the plural more often than this.
PLURAL_WORD_MENTIONS = 3.5


class Keyphrase(NamedTuple):
    phrase: str
    score: float


def best_phrases(
    batch: CandidateBatch, scores: np.ndarray, top: int = TOP, informal: bool = False
) -> Iterator[list[Keyphrase]]:
    """A list for each paper of the batch. `scores` are not negative."""
    numbers = listed_numbers(batch)
    for language, rows in zip(batch.languages, batch.slices(), strict=True):
        listed: dict[str, Keyphrase] = {}
        for row, score in in_order(scores[rows], batch.words[rows], batch.written[rows]):
            if len(listed) == top:
                break
            written = " ".join(batch.written[rows.start + row].split())
            if informal:
                phrase = " ".join(plain_words(written, language))
            else:
                phrase = display(written, language, numbers[rows.start + row])
            listed.setdefault(phrase.casefold(), Keyphrase(phrase, round(score, SCORE_DIGITS)))
        yield list(listed.values())


def listed_numbers(batch: CandidateBatch) -> np.ndarray:
    """True for the plural, False for the singular, and None where `display` should choose."""
    plural_share = batch["plural"] / (batch["plural"] + batch["singular"] + TINY)
    has_say = (batch["one_word"] == 0) | (batch["count"] > np.log(PLURAL_WORD_MENTIONS))
    numbers = np.full(len(plural_share), None)
    numbers[(plural_share < SINGULAR_BELOW) & (batch["singular"] > 0)] = False
    numbers[(plural_share >= PLURAL_FROM) & has_say] = True
    return numbers


def in_order(
    scores: np.ndarray, words: np.ndarray, written: list[str]
) -> Iterator[tuple[int, float]]:
    """Rows and their scores, best first, after the discount for the rows before them."""
    original = scores.tolist()
    queue = [(-score, row, 0) for row, score in enumerate(original)]
    heapq.heapify(queue)
    listed: list[tuple[set[int], str]] = []
    while queue:
        _, row, compared = heapq.heappop(queue)
        own = set(words[row].tolist()) - {0}
        overlapping = [phrase for other, phrase in listed if own <= other or other <= own]
        nested = sum(not are_opposed(written[row], phrase) for phrase in overlapping)
        score = original[row] * NESTED_DISCOUNT**nested
        if nested > compared:
            heapq.heappush(queue, (-score, row, nested))
        else:
            listed.append((own, written[row]))
            yield row, score
