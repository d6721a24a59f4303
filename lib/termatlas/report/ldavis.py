"""What `pyLDAvis.prepare(...).to_dict()` gives, in milliseconds and without importing pandas.

Sievert and Shirley 2014, "LDAvis: A method for visualizing and interpreting topics".
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from termatlas.topics.ldavis import topic_map

BARS = 30
LAMBDA_STEP = 0.1  # also the step of the page's slider
MIN_TOKENS = 0.5  # LDAvis leaves rarer pairs of term and topic off its map


def ldavis_data(
    topics: np.ndarray, topic_tokens: np.ndarray, name: Callable[[list[int]], list[str]]
) -> dict[str, Any]:
    """`topics` is topics by terms. `name` gives distinct names to the few terms that are shown."""
    shares = topic_tokens / topic_tokens.sum()
    frequencies = topics * topic_tokens[:, None]
    totals = frequencies.sum(axis=0)
    log_probabilities = np.log(topics)
    log_lifts = log_probabilities - np.log(totals / totals.sum())

    salient = most_salient(topics, shares, totals)
    relevant = [ever_relevant(*logs) for logs in zip(log_probabilities, log_lifts, strict=True)]
    topic, term = np.repeat(range(len(topics)), [*map(len, relevant)]), np.concatenate(relevant)
    shown = np.union1d(salient, term)
    names = np.empty(len(totals), object)
    names[shown] = name(shown.tolist())

    ranks = np.arange(len(salient), 0, -1)
    holder, held = np.nonzero(frequencies[:, shown] >= MIN_TOKENS)
    held = shown[held]
    numbers = list(range(1, len(topics) + 1))
    x, y = topic_map(topics).T
    return {
        "mdsDat": {"x": short(x), "y": short(y), "topics": numbers, "Freq": short(100 * shares)},
        "tinfo": {
            "Term": [*names[salient], *names[term]],
            "Category": ["Default"] * len(salient) + [f"Topic{number}" for number in topic + 1],
            "Freq": short(np.floor(totals[salient]), frequencies[topic, term]),
            "Total": short(np.floor(totals[salient]), totals[term]),
            "logprob": short(ranks, log_probabilities[topic, term]),
            "loglift": short(ranks, log_lifts[topic, term]),
        },
        "token.table": {
            "Term": names[held].tolist(),
            "Topic": (holder + 1).tolist(),
            "Freq": short(frequencies[holder, held].round() / totals[held]),
        },
        "R": len(salient),
        "lambda.step": LAMBDA_STEP,
        "plot.opts": {"xlab": "PC1", "ylab": "PC2"},
        "topic.order": numbers,
    }


def most_salient(topics: np.ndarray, shares: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Frequent terms that tell topics apart (Chuang, Manning and Heer 2012)."""
    given_term = topics / topics.sum(axis=0)
    distinctiveness = (given_term * np.log(given_term / shares[:, None])).sum(axis=0)
    return np.argsort(-totals * distinctiveness, kind="stable")[:BARS]


def ever_relevant(log_probabilities: np.ndarray, log_lifts: np.ndarray) -> np.ndarray:
    """The terms that are among a topic's top bars at some position of the slider."""
    weights = np.linspace(0, 1, round(1 / LAMBDA_STEP) + 1)[:, None]
    relevance = weights * log_probabilities + (1 - weights) * log_lifts
    bars = min(BARS, len(log_lifts))
    return np.unique(np.argpartition(relevance, -bars, axis=1)[:, -bars:])


def short(*columns: np.ndarray) -> list[float]:
    values: list[float] = np.concatenate(columns).round(4).tolist()
    return values
