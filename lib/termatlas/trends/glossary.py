"""Chooses the terms that mark the field, and those that only blur its topics."""

from collections.abc import Callable

import numpy as np

from termatlas.morphology import are_opposed
from termatlas.topics.lda import TINY
from termatlas.topics.naming import Wording

GLOSSARY_TERMS = 400
GLOSSARY_SHARE = 0.25  # of a small vocabulary
SMALLEST_GLOSSARY = 40
PHRASE_BONUS = 2.5
LEAST_DISTINCTNESS = 0.15  # a term of the whole field belongs to no one topic
MOST_REPEATS = 6
# Any term has one use in one paper, so those count for little.
FIRST_USE_DISCOUNT = 0.8
FIRST_PAPER_DISCOUNT = 0.9
SHORTEST_TERM = 3
CONTENDERS_PER_TERM = 3

LEADING_TERMS = 200
LEADING_SHARE = 0.1  # of a small vocabulary
LEAST_EVENNESS = 0.4  # a term's rate in the topic that uses it least, to that in the most
MOST_SUGGESTIONS = 30


def salience(
    papers: np.ndarray, count: np.ndarray, is_phrase: np.ndarray, joint: np.ndarray
) -> np.ndarray:
    """Used by many papers, again and again in each, and telling of one topic.

    The last is the distinctiveness of Chuang, Manning and Heer 2012. `joint` is each term's tokens
    in each topic, topics by terms, and has no rows where there is no model.
    """
    topic_of_term = joint / joint.sum(axis=0).clip(TINY)
    overall = topic_of_term @ count / count.sum()
    ratio = topic_of_term.clip(TINY) / overall[:, None].clip(TINY)
    distinctness = LEAST_DISTINCTNESS + (topic_of_term * np.log(ratio)).sum(axis=0)
    repeats = np.log1p(np.minimum(count / papers, MOST_REPEATS) - FIRST_USE_DISCOUNT)
    return (
        np.sqrt(papers - FIRST_PAPER_DISCOUNT)
        * repeats
        * distinctness
        * np.where(is_phrase, PHRASE_BONUS, 1)
    )


def choose_terms(merit: np.ndarray, wordings: Callable[[list[int]], list[Wording]]) -> list[int]:
    """The most salient noun phrases, without two that differ only in derivation or by "of"."""
    wanted = min(GLOSSARY_TERMS, max(SMALLEST_GLOSSARY, int(GLOSSARY_SHARE * len(merit))))
    chosen: dict[int, Wording] = {}
    best = np.argsort(-merit, kind="stable")[: CONTENDERS_PER_TERM * wanted].tolist()
    for term, worded in zip(best, wordings(best), strict=True):
        if worded.is_nominal and (len(worded.display) >= SHORTEST_TERM or worded.display.isupper()):
            alike = [other for other in chosen.values() if other.families == worded.families]
            if all(are_opposed(worded.display, other.display) for other in alike):
                chosen[term] = worded
        if len(chosen) == wanted:
            break
    return list(chosen)


def dominant_terms(by_topic: np.ndarray) -> list[int]:
    """The terms that are among the commonest in every topic's papers, and about equally so."""
    by_topic = by_topic[by_topic.any(axis=1)]
    if len(by_topic) < 2:
        return []
    leading = min(LEADING_TERMS, LEADING_SHARE * by_topic.shape[1])
    worst_rank = np.argsort(-by_topic, axis=1, kind="stable").argsort(axis=1).max(axis=0)
    rate = by_topic / by_topic.sum(axis=1, keepdims=True)
    is_even = rate.min(axis=0) >= LEAST_EVENNESS * rate.max(axis=0)
    found = np.flatnonzero((worst_rank < leading) & is_even)
    return found[np.argsort(worst_rank[found], kind="stable")][:MOST_SUGGESTIONS].tolist()
