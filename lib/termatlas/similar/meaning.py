"""What we ask of a sentence encoder: a vector for each paper."""

from collections.abc import Callable, Sequence

import numpy as np

from termatlas.paper import Paper

Encode = Callable[[Sequence[str]], np.ndarray]

ENCODER_WEIGHT = 1 / 3  # in a pair's likeness; the words have the rest
PASSAGES, PASSAGE_WORDS = 3, 60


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
