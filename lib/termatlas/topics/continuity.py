"""Which topic of the last result each topic of a refreshed one continues."""

from typing import Any

import numpy as np

from termatlas.store.result import Result
from termatlas.topics.matrices import scopes_by_language
from termatlas.topics.schemas import ALL_YEARS

MIN_CONTINUITY = 0.3


def continued_topics(old: Result, new: Result) -> list[dict[str, Any]]:
    """For each all-years topic of `new`, the topic of `old` that it continues, if any."""
    rows = []
    for language in scopes_by_language(new):
        before, after = leading_terms(old, language), leading_terms(new, language)
        pairs = [(cosine(after[n], before[o]), n, o) for n in after for o in before]
        matches: dict[int, tuple[int, float]] = {}
        for similarity, topic, earlier in sorted(pairs, reverse=True):
            if similarity >= MIN_CONTINUITY and topic not in matches and earlier in before:
                matches[topic] = earlier, round(similarity, 3)
                del before[earlier]
        for topic in after:
            previous, closeness = matches.get(topic, (None, None))
            rows.append(
                {
                    "language": language,
                    "topic": topic,
                    "previous_topic": previous,
                    "similarity": closeness,
                }
            )
    return rows


def leading_terms(result: Result, language: str) -> dict[int, dict[str, float]]:
    columns = ["topic", "term", "probability"]
    topics: dict[int, dict[str, float]] = {}
    for row in result.table("topic_terms", columns, language=language, scope=ALL_YEARS).to_pylist():
        topics.setdefault(row["topic"], {})[row["term"]] = row["probability"]
    return topics


def cosine(one: dict[str, float], other: dict[str, float]) -> float:
    shared = sum(value * other.get(term, 0) for term, value in one.items())
    return float(shared / np.linalg.norm([*one.values()]) / np.linalg.norm([*other.values()]))
