"""Papers and queries as TF-IDF vectors over features that both languages share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from termatlas.letters import is_russian
from termatlas.similar.arrays import spread
from termatlas.similar.stems import sound
from termatlas.similar.uses import Uses

SOUNDS_COMPARED = 6  # endings differ more than roots: синтаксический, syntactic
PHRASE_WEIGHT = 0.5  # its words have been counted already
# Against a third paper, a paper scores at least this many times as high as its translation does.
TRANSLATION_LOSS = 1.4


@dataclass(frozen=True)
class Lexicon:
    """The features that each key stands for.

    The corpus's keys come first and are the features: a Russian one is shared out among its
    English translations. Keys that only a query may bring follow them.
    """

    keys: list[str]
    starts: np.ndarray
    feature: np.ndarray
    share: np.ndarray
    rarity: np.ndarray  # of each feature

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def key_rarity(self) -> np.ndarray:
        return np.add.reduceat(self.share * self.rarity[self.feature], self.starts[:-1])

    def row(self, key: str) -> int:
        """-1 if neither the key nor a translation of it occurs in the corpus."""
        row = self.rows.get(key)
        return self.rows.get(sound_key(key, not is_russian(key)), -1) if row is None else row


@dataclass(frozen=True)
class Profiles:
    """A unit vector for each paper, as the rows of a sparse matrix."""

    paper_ids: list[str]
    languages: list[str]
    years: list[int | None]
    features: int
    terms: list[str]
    starts: np.ndarray
    feature: np.ndarray
    weight: np.ndarray
    term: np.ndarray  # the paper's own term that gave the feature most


def sound_key(key: str, russian: bool) -> str:
    """Names the Russian, or else the English, stems that sound like this one."""
    spoken = sound(key)
    return f"~{'ru' if russian else 'en'} {spoken[:SOUNDS_COMPARED]}" if spoken else ""


def profiles_of(uses: Uses, lexicon: Lexicon) -> Profiles:
    row = np.fromiter(map(lexicon.row, uses.keys), np.int64)[uses.term]
    known = np.flatnonzero(row >= 0)
    owner, position = spread(lexicon.starts, row[known])
    use = known[owner]
    amount = uses.count[use] * lexicon.share[position]
    cell = uses.paper[use].astype(np.int64) << 32 | lexicon.feature[position]
    order = np.lexsort((-amount, cell))
    first = np.flatnonzero(np.diff(cell[order], prepend=-1))
    paper, feature = np.divmod(cell[order[first]], 1 << 32)
    weight = np.log1p(np.add.reduceat(amount[order], first)) * lexicon.rarity[feature]
    weight /= np.sqrt(np.bincount(paper, weight**2))[paper]
    return Profiles(
        uses.paper_ids,
        uses.languages,
        uses.years,
        len(lexicon.rarity),
        uses.terms,
        np.searchsorted(paper, np.arange(len(uses.paper_ids) + 1)),
        feature.astype(np.int32),
        weight.astype(np.float32),
        uses.term[use[order[first]]],
    )


def across_languages(cosine: np.ndarray) -> np.ndarray:
    """Gives back what translation loses. Nothing in common stays 0, and a perfect match 1."""
    return 1 - np.maximum(1 - cosine, 0) ** TRANSLATION_LOSS
