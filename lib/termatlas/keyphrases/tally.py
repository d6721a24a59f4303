"""What other papers say about a candidate: how many have it, and how often authors chose it.

A ranker carries a tally of its training papers, and a run makes one of its corpus.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from termatlas.keyphrases.batch import CandidateBatch, within
from termatlas.keyphrases.candidates import TRAITS, WORD_SLOTS
from termatlas.keyphrases.keys import KEY, find, text_key

# The columns of a tally. The last two count candidates, in papers that have keywords.
PAPERS, OFFERED, CHOSEN = range(3)
# The columns of `marks`.
PHRASE, WORDS, TRAIT_MARKS = 0, slice(1, 1 + WORD_SLOTS), slice(1 + WORD_SLOTS, None)
FULL_TEXT_TOKENS = 800


@dataclass(frozen=True)
class Tally:
    keys: np.ndarray  # sorted
    counts: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, counts: np.ndarray) -> "Tally":
        distinct, row = np.unique(keys, return_inverse=True)
        sums = [np.bincount(row, column, len(distinct)) for column in counts.T]
        return cls(distinct, np.array(sums, np.int32).T.copy())

    @classmethod
    def merged(cls, tallies: Iterable["Tally"]) -> "Tally":
        parts = [EMPTY, *tallies]
        keys, counts = [part.keys for part in parts], [part.counts for part in parts]
        return cls.of(np.concatenate(keys), np.concatenate(counts))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        """Each key's counts, along a new last axis."""
        counts = np.zeros((*keys.shape, 3), np.float32)
        if len(self.keys):
            is_used = keys.astype(KEY) != 0
            places, is_known = find(self.keys, keys[is_used])
            counts[is_used] = self.counts[places] * is_known[:, None]
        return counts

    def without_rare(self) -> "Tally":
        is_kept = ~is_rare(self.counts)
        return Tally(self.keys[is_kept], self.counts[is_kept])


EMPTY = Tally(np.empty(0, KEY), np.empty((0, 3), np.int32))


def is_rare(counts: np.ndarray) -> np.ndarray:
    """Most phrases occur in one paper and are not its keywords. They count as never seen."""
    return (counts[..., PAPERS] < 2) & (counts[..., CHOSEN] == 0)


def language_marks(batch: CandidateBatch) -> np.ndarray:
    """The keys under which the papers themselves are counted. They also salt all other keys."""
    return np.array([text_key(f"<{language}>") for language in batch.languages], KEY)


def marks(batch: CandidateBatch, with_traits: bool) -> np.ndarray:
    """A row of keys for each candidate: its phrase's, its words' (or zeros) and its traits'."""
    salt = language_marks(batch)[batch.paper, None]
    columns = [batch.keys[:, None] + salt, np.where(batch.words, batch.words + 2 * salt, 0)]
    if with_traits:
        # Authors choose other shapes for an abstract than for a full text.
        is_full = batch["tokens"][:, None] > np.log(FULL_TEXT_TOKENS)
        columns.append(batch.traits + salt * (3 + 2 * np.arange(len(TRAITS)) + is_full).astype(KEY))
    return np.hstack(columns)


def tally_by_paper(batch: CandidateBatch, with_traits: bool) -> Tally:
    """Each paper's own counts, under keys made by `within`."""
    salt, has_keywords = language_marks(batch), batch.author_sizes > 0
    found = marks(batch, with_traits)
    row, column = np.nonzero(found)
    paper = batch.paper[row]
    # A keyword counts even if the text lacks it, so phrases are chosen through `author_keys`.
    is_chosen = batch.chosen[row] & (column != PHRASE)
    keywords = within(batch.author_paper, batch.author_keys + salt[batch.author_paper])
    keys = [within(paper, found[row, column]), keywords, within(np.arange(len(salt)), salt)]
    counts = [
        np.column_stack([np.ones(len(row)), has_keywords[paper], is_chosen]),
        np.tile([0, 0, 1], (len(keywords), 1)),
        np.column_stack([np.ones(len(salt)), has_keywords, has_keywords]),
    ]
    tally = Tally.of(np.concatenate(keys), np.concatenate(counts))
    np.minimum(tally.counts[:, PAPERS], 1, out=tally.counts[:, PAPERS])
    return tally


def tally_of(batches: Iterable[CandidateBatch], with_traits: bool = False) -> Tally:
    own = (tally_by_paper(batch, with_traits) for batch in batches)
    return Tally.merged(Tally.of(tally.keys.astype(KEY), tally.counts) for tally in own)


@dataclass(frozen=True)
class Sightings:
    """A tally's counts for each candidate of a batch."""

    marks: np.ndarray  # candidates x marks x counts
    totals: np.ndarray  # candidates x counts: the papers in the candidate's language


def sightings(
    batch: CandidateBatch, tally: Tally, is_counted: np.ndarray | bool, with_traits: bool
) -> Sightings:
    """`is_counted` marks the papers that `tally` includes: none is evidence for itself."""
    keys = np.column_stack([marks(batch, with_traits), language_marks(batch)[batch.paper]])
    counts = tally[keys]
    if len(tally.keys) and np.any(is_counted):
        own = tally_by_paper(batch, with_traits)[within(batch.paper[:, None], keys)]
        own *= np.broadcast_to(is_counted, batch.sizes.shape)[batch.paper, None, None]
        counts = np.maximum(counts - own, 0)
    counts[is_rare(counts)] = 0
    return Sightings(counts[:, :-1], counts[:, -1])
