"""Links each year's topics to those of the next year that has a model."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from termatlas.topics.lda import TINY

# Small years share few terms, so a pair is also linked if it stands well above the typical pair.
SURE_SIMILARITY = 0.3
LEAST_SIMILARITY = 0.1
TIMES_TYPICAL = 1.4
TIMES_TYPICAL_IF_MUTUAL = 1.15

Row = dict[str, Any]


class YearTopics(NamedTuple):
    year: int
    profiles: np.ndarray  # topics by terms


def profiles(probabilities: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Unit vectors of what sets each topic apart: words common to all would link any two."""
    lift = np.maximum(probabilities / background, 1)
    weights = probabilities * np.log(lift)
    return np.sqrt(weights / weights.sum(axis=1, keepdims=True).clip(TINY))


def link_years(years: Iterable[YearTopics]) -> Iterator[Row]:
    """A row for each link, and for each topic that has none. Takes the years in order."""
    new: set[int] = set()
    for this, following in pairwise(chain(years, [None])):
        assert this
        if following:
            similarity = this.profiles @ following.profiles.T
            linked = strong_links(similarity)
        for topic in range(len(this.profiles)):
            status = "new" if topic in new else "continuing"
            row = {"year": this.year, "topic": topic + 1, "status": status}
            if not following:
                yield row
            elif linked[topic].any():
                for heir in np.flatnonzero(linked[topic]).tolist():
                    link = {"next_topic": heir + 1, "similarity": float(similarity[topic, heir])}
                    yield row | link | {"next_year": following.year}
            else:
                if topic in new:
                    yield row
                yield row | {"status": "ended"}
        if following:
            new = set(np.flatnonzero(~linked.any(axis=0)).tolist())


def strong_links(similarity: np.ndarray) -> np.ndarray:
    """A pair is linked if either is the other's nearest, so topics can split and merge."""
    is_best_heir = similarity == similarity.max(axis=1, keepdims=True)
    is_best_source = similarity == similarity.max(axis=0, keepdims=True)
    times = np.where(is_best_heir & is_best_source, TIMES_TYPICAL_IF_MUTUAL, TIMES_TYPICAL)
    asked = np.clip(times * np.median(similarity), LEAST_SIMILARITY, SURE_SIMILARITY)
    return (is_best_heir | is_best_source) & (similarity >= asked)
