"""The spans of a text that could be keyphrases, grouped by phrase."""

from dataclasses import dataclass

import numpy as np

from termatlas.keyphrases import acronyms
from termatlas.keyphrases.keys import Stems
from termatlas.morphology import Tokens


@dataclass(frozen=True)
class Mentions:
    """One item per span, phrase by phrase, and each phrase's in the order of the text."""

    start: np.ndarray
    end: np.ndarray
    key: np.ndarray
    is_acronym: np.ndarray  # it stands for a long form, whose key it has
    # One item per phrase.
    first: np.ndarray
    count: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, stems: Stems, start: np.ndarray, end: np.ndarray) -> "Mentions":
        key = stems.phrase_keys(start, end)
        long_key = acronyms.long_form_keys(tokens, stems, key)[tokens.form[start]]
        is_acronym = (long_key != 0) & (end - start == 1)
        key = np.where(is_acronym, long_key, key)
        order = np.lexsort((start, key))
        key = key[order]
        first = np.flatnonzero(np.concatenate([[True], key[1:] != key[:-1]]))
        count = np.diff(first, append=len(key))
        return cls(start[order], end[order], key, is_acronym[order], first, count)

    def only(self, is_kept: np.ndarray) -> "Mentions":
        """The mentions of the phrases that `is_kept` marks."""
        rows, count = np.repeat(is_kept, self.count), self.count[is_kept]
        start, end, key = self.start[rows], self.end[rows], self.key[rows]
        return Mentions(start, end, key, self.is_acronym[rows], np.cumsum(count) - count, count)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each phrase's mentions, which the last axis of `values` lists."""
        return np.add.reduceat(values, self.first, axis=-1, dtype=np.float32)

    def best(self, *merits: np.ndarray) -> np.ndarray:
        """Each phrase's earliest mention among the best by the first merit, then by the next."""
        faults = [-merit.astype(np.int32) for merit in reversed(merits)]
        return np.lexsort((*faults, self.key))[self.first]
