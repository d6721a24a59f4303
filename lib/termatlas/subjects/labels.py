"""A label in each language for each group of papers, chosen as a topic's is.

A term's papers count together with its translation's. So the two labels tend to say the same, and a
group with no papers in one language is still named in it, by terms that other papers use.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from termatlas.similar.bridge import unit
from termatlas.subjects.lexicon import (
    MIN_PAPERS,
    NamingTerms,
    sure_terms,
    through_glossary,
    translations,
    with_translations,
)
from termatlas.subjects.model import PaperFeatures
from termatlas.topics import naming
from termatlas.topics.coherence import largest

CONTENDERS = 20
LEAST_REACH = 0.08  # of the terms after the first
LIFT_PRIOR = 0.015  # added to a term's share of all papers, or the rarest terms would lead
# A term's share of the group's papers, over its share of the others. The second is for a language
# that has too few papers in the group to speak for it.
LEAST_CONTRAST, BORROWED_CONTRAST = 3, 5
# Full texts mention nearly anything, so there some papers must also have it as a keyphrase.
FULL_TEXT_WORDS, BORROWED_KEY_SHARE = 150, 0.05
# What papers have as a keyphrase says more than what they merely mention. The prior is in papers.
KEYPHRASE_PRIOR, KEYPHRASE_POWER = 0.5, 2
MEANING_WEIGHT = 2  # of a term's cosine to the group's terms, in the logarithm of its lift
MOSTLY_IN_PHRASE = 0.6  # of a word's papers: "Monte" is no term beside "Monte Carlo"
ENOUGH_PAPERS, ENOUGH_SHARE = 10, 0.25  # of a group, for a minority language to speak for it

Labels = dict[str, str | None]  # by language


class GroupUse(NamedTuple):
    """Of each term, in one group of `papers`."""

    papers: int
    users: np.ndarray
    reach: np.ndarray  # the users' share
    outside: np.ndarray  # that share among the other papers
    lift: np.ndarray


def usage(uses: csr_array, group: np.ndarray, others: np.ndarray) -> GroupUse:
    papers, other_papers = int(group.sum()), int(others.sum())
    users, other_users = (marked.astype(int) @ uses for marked in (group, others))
    reach, overall = users / max(papers, 1), (users + other_users) / max(papers + other_papers, 1)
    outside = other_users / max(other_papers, 1)
    return GroupUse(papers, users, reach, outside, reach / (overall + LIFT_PRIOR))


@dataclass(frozen=True)
class Namer:
    """Names groups in one language. The matrices are papers by terms, with translations."""

    lexicon: NamingTerms
    words: np.ndarray  # each paper's distinct ones
    is_own: np.ndarray  # for each paper: is it in the language of the terms' uses?
    uses: csr_array
    key_uses: csr_array
    is_sure: np.ndarray  # for each term: may it name papers that use only its translation?

    def choices(self, group: np.ndarray) -> Iterator[list[naming.Term]]:
        """Lists of terms to make a label from, the best first. `group` marks its papers.

        What a few papers of one language are about must not pass for the name of the whole group.
        """
        own = usage(self.lexicon.uses, group & self.is_own, ~group & self.is_own)
        pooled = usage(self.uses, group, ~group)
        key_users = self.key_uses[group].sum(axis=0)
        keyed = (key_users + KEYPHRASE_PRIOR) ** KEYPHRASE_POWER
        theme = unit((pooled.users * np.log1p(pooled.lift)) @ self.lexicon.vectors)
        meaning = np.exp(MEANING_WEIGHT * (self.lexicon.vectors @ theme))
        own_reach = own.reach * (own.users >= MIN_PAPERS)
        if own.papers >= min(pooled.papers / 2, max(ENOUGH_PAPERS, ENOUGH_SHARE * pooled.papers)):
            lift = own.lift * meaning * (own.reach >= LEAST_CONTRAST * own.outside)
            yield self.terms(pooled.users, keyed, lift, own_reach)
        lift = pooled.lift * meaning * (pooled.reach >= BORROWED_CONTRAST * pooled.outside)
        if self.words[group].sum() >= FULL_TEXT_WORDS * pooled.papers:
            lift *= key_users >= BORROWED_KEY_SHARE * pooled.papers
        yield self.terms(pooled.users, keyed, lift, np.minimum(pooled.reach, own_reach))
        is_attested = (pooled.users >= MIN_PAPERS) & ((own_reach > 0) | self.is_sure)
        yield self.terms(pooled.users, keyed, lift, pooled.reach * is_attested)

    def terms(
        self, users: np.ndarray, keyed: np.ndarray, lift: np.ndarray, reach: np.ndarray
    ) -> list[naming.Term]:
        """The noun phrases that may stand in the label, or lead it."""
        merit = keyed * users * lift**naming.LABEL_LIFT_POWER
        reaches = LEAST_REACH, naming.LEADING_REACH
        best = np.union1d(*(largest(merit * (reach >= least), CONTENDERS) for least in reaches))
        rows = best[(reach[best] >= LEAST_REACH) & (merit[best] > 0)]
        keys = [self.lexicon.terms[row] for row in rows]
        written = [self.lexicon.written[row] for row in rows]
        wordings = naming.wordings(keys, written, self.lexicon.language)
        terms = [
            naming.Term(
                key,
                wording,
                probability=keyed[row],
                lift=lift[row],
                count=users[row],
                spread=users[row],
                reach=reach[row],
                is_firm=True,
            )
            for key, wording, row in zip(keys, wordings, rows, strict=True)
            if wording.is_nominal
        ]
        return [term for term in terms if not is_fragment(term, terms)]


def namers(
    ru: NamingTerms, en: NamingTerms, papers: PaperFeatures, glossary: pa.Table
) -> dict[str, list[Namer]]:
    """For each language: by its papers' terms, or else by the authors' translated keywords."""
    to_en, to_ru = translations(ru, en, papers), translations(en, ru, papers)
    sides = (ru, en, to_en, to_ru, papers.is_russian), (en, ru, to_ru, to_en, ~papers.is_russian)
    found = {}
    for ours, theirs, forth, back, is_own in sides:
        uses = with_translations(ours.uses, theirs.uses, forth)
        key_uses = with_translations(ours.key_uses, theirs.key_uses, forth)
        is_sure = sure_terms(ours, theirs, forth, back)
        listed = through_glossary(theirs, ours.language, glossary)
        all_sure = np.ones(len(listed.terms), bool)
        found[ours.language] = [
            Namer(ours, papers.words, is_own, uses, key_uses, is_sure),
            Namer(listed, papers.words, ~is_own, listed.uses, listed.key_uses, all_sure),
        ]
    return found


def find_labels(members: csr_array, by: dict[str, list[Namer]], least_reach: float) -> list[Labels]:
    """For each row of `members`, groups by papers. A first term has at least that reach."""
    taken: set[str] = set()

    def label(group: np.ndarray, language: str) -> str | None:
        for terms in chain.from_iterable(namer.choices(group) for namer in by[language]):
            if any(term.reach >= least_reach for term in terms):
                chosen = naming.label_terms(terms, naming.prune(terms), taken)
                taken.add(chosen[0].key)
                return naming.label(chosen)
        return None

    return [{name: label(group, name) for name in by} for group in members.toarray() > 0]


def is_fragment(term: naming.Term, terms: list[naming.Term]) -> bool:
    """A word gives way to the phrase that it mostly stands in, unless only it could lead."""
    return any(
        other is not term
        and f" {term.key} " in f" {other.key} "
        and other.reach >= MOSTLY_IN_PHRASE * term.reach
        and (other.reach >= naming.LEADING_REACH or term.reach < naming.LEADING_REACH)
        for other in terms
    )
