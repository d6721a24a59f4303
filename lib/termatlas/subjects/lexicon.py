"""The terms of each language that may name a subject, and which of them translate each other."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from termatlas.letters import fold, is_russian
from termatlas.morphology import is_russian_word, stem
from termatlas.similar.bridge import unit, words_of
from termatlas.similar.space import Space
from termatlas.subjects.graph import nearest
from termatlas.subjects.model import PaperFeatures
from termatlas.topics.coherence import largest

MAX_TERMS = 4000  # the commonest
MIN_PAPERS = 2
UNKNOWN_WORD_PAPERS = 5  # with fewer, it may be one author's misprint
# Derivatives such as "gesture" and "gestural" are equally near, and the commonest should win.
RIVALS, COMMONNESS_BONUS = 4, 0.02
MIN_COSINE, SURE_COSINE = 0.45, 0.75  # of a term and its translation
MIN_CONTEXT_COSINE = 0.3  # of the papers that use the one and the other: «образ» is no "image"
MIN_SUM = 1.15  # of those two cosines
NO_TRANSLATION = -1


class NamingTerms(NamedTuple):
    language: str
    terms: list[str]
    written: list[str]
    vectors: np.ndarray
    uses: csr_array  # papers by terms: whether the paper uses the term
    key_uses: csr_array  # and whether it is one of the paper's keyphrases


def lexicon_of(
    language: str,
    vocabulary: pa.Table,
    papers: PaperFeatures,
    keyphrases: list[list[str]],
    space: Space,
) -> NamingTerms:
    uses = papers.uses
    places = pc.index_in(pa.array(uses.terms, pa.string()), vocabulary["term"].combine_chunks())
    column = places.fill_null(-1).to_numpy()[uses.term]
    matrix = marks(uses.paper[column >= 0], column[column >= 0], (uses.papers, len(vocabulary)))
    users = matrix.sum(axis=0)
    keys, forms = (vocabulary[name].to_pylist() for name in ("term", "written"))
    rows = [row for row in largest(users, MAX_TERMS) if users[row] >= MIN_PAPERS]
    if language == "ru":
        rows = [row for row in rows if suits_russian(forms[row], users[row])]
    terms, written = [keys[row] for row in rows], [forms[row] for row in rows]
    vectors = space.term_vectors(terms)
    return NamingTerms(
        language, terms, written, vectors, matrix[:, rows], key_uses(terms, keyphrases)
    )


def suits_russian(written: str, papers: int) -> bool:
    """A name such as WordNet does, and a plain English word does not."""
    if not is_russian(written):
        return not written[1:].islower()
    words = filter(is_russian, words_of(written))
    return papers >= UNKNOWN_WORD_PAPERS or all(map(is_russian_word, words))


def key_uses(terms: list[str], keyphrases: list[list[str]]) -> csr_array:
    places = {stems_of(term): place for place, term in enumerate(terms)}
    column = np.array([places.get(stems_of(key), -1) for keys in keyphrases for key in keys], int)
    paper = np.arange(len(keyphrases)).repeat(list(map(len, keyphrases)))
    return marks(paper[column >= 0], column[column >= 0], (len(keyphrases), len(terms)))


def stems_of(phrase: str) -> str:
    return " ".join(map(stem, fold(phrase).split()))


def marks(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def translations(ours: NamingTerms, theirs: NamingTerms, papers: PaperFeatures) -> np.ndarray:
    """For each of our terms, the place of its translation among theirs."""
    if not (ours.terms and theirs.terms):
        return np.full(len(ours.terms), NO_TRANSLATION)
    rivals, cosines = nearest(ours.vectors, theirs.vectors, RIVALS)
    our_words, their_words = (np.char.count(side.terms, " ") for side in (ours, theirs))
    our_contexts, their_contexts = (unit(side.uses.T @ papers.vectors) for side in (ours, theirs))
    contexts = np.stack(
        [(our_contexts * their_contexts[rival]).sum(axis=1) for rival in rivals.T], 1
    )
    is_sound = (cosines + contexts >= MIN_SUM) & (their_words[rivals] == our_words[:, None])
    is_sound &= (cosines >= MIN_COSINE) & (contexts >= MIN_CONTEXT_COSINE)
    commonness = COMMONNESS_BONUS * np.log(theirs.uses.sum(axis=0))[rivals]
    best = (is_sound * (cosines + contexts / 2 + commonness)).argmax(axis=1)
    return np.where(is_sound.any(axis=1), rivals[np.arange(len(rivals)), best], NO_TRANSLATION)


def sure_terms(
    ours: NamingTerms, theirs: NamingTerms, forth: np.ndarray, back: np.ndarray
) -> np.ndarray:
    """Marks our terms that are their translations' translations, and very near to them."""
    terms = np.flatnonzero(np.append(back, NO_TRANSLATION)[forth] == np.arange(len(forth)))
    is_near = (ours.vectors[terms] * theirs.vectors[forth[terms]]).sum(axis=1) >= SURE_COSINE
    return np.isin(np.arange(len(forth)), terms[is_near])


def through_glossary(lexicon: NamingTerms, language: str, glossary: pa.Table) -> NamingTerms:
    """Those of its terms that the authors translate, as they most often do, into `language`."""
    pairs = {row[f"{lexicon.language}_term"]: row for row in reversed(glossary.to_pylist())}
    rows = [row for row, term in enumerate(lexicon.terms) if term in pairs]
    terms, written = (
        [pairs[lexicon.terms[row]][column] for row in rows]
        for column in (f"{language}_term", language)
    )
    marked = lexicon.uses[:, rows], lexicon.key_uses[:, rows]
    return NamingTerms(language, terms, written, lexicon.vectors[rows], *marked)


def with_translations(ours: csr_array, theirs: csr_array, translated: np.ndarray) -> csr_array:
    """Papers by our terms: marked under the term or under its translation."""
    terms = np.flatnonzero(translated != NO_TRANSLATION)
    return ours + theirs @ marks(translated[terms], terms, (theirs.shape[1], ours.shape[1]))
