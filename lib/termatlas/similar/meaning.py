"""What we ask of a sentence encoder: a vector for each paper, and translations of words."""

from collections.abc import Callable, Sequence

import numpy as np

from termatlas.letters import is_russian
from termatlas.paper import Paper
from termatlas.similar.arrays import best, unit
from termatlas.similar.census import Census
from termatlas.similar.dictionary import Entry

Encode = Callable[[Sequence[str]], np.ndarray]

ENCODER_WEIGHT = 1 / 3  # in a pair's likeness; the terms have the rest
PASSAGES, PASSAGE_WORDS = 3, 60
TRANSLATED_WORDS = 4000  # of each language
MIN_COSINE, MAX_RANK, HUB_NEIGHBOURS = 0.6, 6, 10
BEST_PAIR_WEIGHT = 2


def passages(paper: Paper) -> list[str]:
    """A paper says what it is about first: in its title, keywords, abstract and introduction."""
    texts = [paper.title, ", ".join(paper.author_keywords), paper.abstract]
    texts += [section.text for section in paper.sections]
    limit = PASSAGES * PASSAGE_WORDS
    pieces = [" ".join(text.split(maxsplit=limit)[:limit]) for text in texts if text]
    words = ". ".join(piece.rstrip(".") for piece in pieces).split() or paper.tokens or ["."]
    starts = range(0, min(len(words), limit), PASSAGE_WORDS)
    return [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts]


def paper_vector(paper: Paper, encode: Encode) -> np.ndarray:
    """From this paper alone, so that it comes out the same whichever papers are beside it."""
    texts = passages(paper)
    weights = [len(text.split()) / place**0.5 for place, text in enumerate(texts, 1)]
    return np.average(encode(texts), axis=0, weights=weights).astype(np.float32)


def telling_words(census: Census) -> tuple[list[str], list[str]]:
    """The Russian and the English words that do most to tell the papers apart."""
    usual = census.usual_terms()
    order = np.argsort(-census.importance(), kind="stable").tolist()
    words = [usual[key] for key in order if census.keys[key].isalpha()]
    russian = [word for word in words if is_russian(word)]
    english = [word for word in words if not is_russian(word)]
    return russian[:TRANSLATED_WORDS], english[:TRANSLATED_WORDS]


def word_translations(russian: list[str], english: list[str], vectors: np.ndarray) -> list[Entry]:
    """The words that are among each other's nearest. `vectors` has the Russian ones first."""
    ru, en = (unit(part - part.mean(axis=0)) for part in np.split(vectors, [len(russian)]))
    cosines = ru @ en.T
    scores = without_hubs(cosines)
    backward = [ranks(column) for column in scores.T]
    return [
        Entry(
            russian[i],
            english[j],
            BEST_PAIR_WEIGHT * float(cosines[i, j]) / (1 + rank + backward[j][i]),
        )
        for i, row in enumerate(scores)
        for j, rank in ranks(row).items()
        if i in backward[j] and cosines[i, j] > MIN_COSINE
    ]


def ranks(scores: np.ndarray) -> dict[int, int]:
    top = best(scores, MAX_RANK)
    return {place: rank for rank, place in enumerate(top[np.argsort(-scores[top])].tolist())}


def without_hubs(cosines: np.ndarray) -> np.ndarray:
    """CSLS (Conneau et al. 2018): a word that is near to everything is near to nothing."""
    rows, columns = (
        np.sort(matrix, axis=1)[:, -HUB_NEIGHBOURS:].mean(axis=1) for matrix in (cosines, cosines.T)
    )
    return 2 * cosines - rows[:, None] - columns
