"""Finds the papers of a result that match some words or another paper. Needs no JVM."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from termatlas.errors import UserError
from termatlas.letters import is_russian
from termatlas.morphology import analyse, possible_lemmas
from termatlas.paper import LANGUAGES
from termatlas.paths import locate
from termatlas.similar import arrays
from termatlas.similar.labels import labeller
from termatlas.similar.profiles import Lexicon, Profiles, across_languages, profiles_of
from termatlas.similar.stems import key_of, without_parts
from termatlas.similar.uses import count_uses, paper_terms
from termatlas.sources.kinds import is_document
from termatlas.store import parquet
from termatlas.store.result import Result
from termatlas.terms import text_terms
from termatlas.terms.stop_lists import built_in

LEXICON, PROFILES = "lexicon.npz", "profiles"  # in the stage's folder
MATCHED_TERMS = 5
PHRASE_LENGTHS = (2, 3)


@dataclass(frozen=True)
class Hit:
    paper_id: str
    year: int | None
    language: str
    score: float
    terms: list[str]  # the paper's own that matched, strongest first
    title: str | None = None
    source: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Query:
    profile: Profiles
    paper_language: str | None  # None for typed words


def search(
    result: Result,
    query: str,
    *,
    years: range | None = None,
    language: str | None = None,
    top: int = 10,
) -> list[Hit]:
    """`query` is words in either language and any inflection, or the path of a paper's file."""
    if top < 1:
        raise UserError(f"The number of papers to show must be at least 1, not {top}.")
    if language not in (None, *LANGUAGES):
        raise UserError(f'The language must be "ru" or "en", not {language!r}.')
    if "similar" not in result.manifest["stages"]:
        raise UserError(f"{result.out} has no search index. Make one with: termatlas run")
    folder = result.stage_folder("similar")
    lexicon = arrays.load(Lexicon, folder / LEXICON)
    asked = paper_query(query, lexicon) if names_file(query) else typed_query(query, lexicon)
    hits: list[Hit] = []
    for path in sorted((folder / PROFILES).glob("*.npz"), key=str):
        part = arrays.load(Profiles, path)
        allowed = [
            language in (None, own) and (years is None or (year is not None and year in years))
            for own, year in zip(part.languages, part.years, strict=True)
        ]
        hits += best_hits(part, asked, np.array(allowed, bool), top)
    return described(result, heapq.nlargest(top, hits, key=attrgetter("score")))


def names_file(query: str) -> bool:
    """A mistyped path must not be searched for as words."""
    if is_document(query):
        return True
    try:
        return "/" in query and "://" not in query and locate(query).is_file()
    except (OSError, ValueError, RuntimeError):  # words that no file could be named
        return False


def paper_query(path: str, lexicon: Lexicon) -> Query:
    from termatlas.sources.single import read_one

    paper = read_one(path)
    terms = with_phrases(text_terms(paper.text, paper.language), lexicon)
    return Query(profile_of(paper_terms(paper, terms), lexicon), paper.language)


def typed_query(text: str, lexicon: Lexicon) -> Query:
    terms = with_phrases(list(typed_lemmas(text, lexicon)), lexicon)
    if not terms:
        raise UserError("The query has no word to search for: common words are not indexed.")
    telling = [term for term in terms if term not in built_in("scholarly")]
    return Query(profile_of(Counter(telling or terms), lexicon), None)


def typed_lemmas(text: str, lexicon: Lexicon) -> Iterator[str]:
    """A query may change its language at any word."""
    for russian, words in itertools.groupby(text.lower().split(), is_russian):
        language = "ru" if russian else "en"
        tokens = analyse(" ".join(words), language)
        for form, number in zip(tokens.form.tolist(), tokens.lemma.tolist(), strict=True):
            lemma = tokens.lemmas[number]
            if any(map(str.isalpha, lemma)) and lemma not in built_in("general"):
                yield known_lemma(tokens.forms[form], lemma, lexicon, language)


def known_lemma(word: str, likeliest: str, lexicon: Lexicon, language: str) -> str:
    """A query has little context to say which word a form belongs to, so the corpus decides."""
    readings = [likeliest, *sorted(possible_lemmas(word, language))]
    return next((lemma for lemma in readings if key_of(lemma) in lexicon.rows), likeliest)


def with_phrases(lemmas: list[str], lexicon: Lexicon) -> list[str]:
    """Joins the runs of words that the corpus has as phrases."""
    terms, start = [], 0
    while start < len(lemmas):
        phrases = (" ".join(lemmas[start : start + length]) for length in reversed(PHRASE_LENGTHS))
        terms.append(next((p for p in phrases if key_of(p) in lexicon.rows), lemmas[start]))
        start += terms[-1].count(" ") + 1
    return terms


def profile_of(terms: Counter[str], lexicon: Lexicon) -> Profiles:
    return profiles_of(count_uses([terms], [""], [""], [None]), lexicon)


def best_hits(part: Profiles, query: Query, allowed: np.ndarray, top: int) -> Iterator[Hit]:
    asked = query.profile
    place = np.full(part.features, -1, np.int32)
    place[asked.feature] = np.arange(len(asked.feature))
    cells = np.flatnonzero(place[part.feature] >= 0)
    paper = np.searchsorted(part.starts, cells, side="right") - 1
    matched = place[part.feature[cells]]
    gains = part.weight[cells] * asked.weight[matched]
    scores = np.bincount(paper, gains, len(allowed)) * allowed
    if query.paper_language:
        is_foreign = np.array(part.languages) != query.paper_language
        scores = np.where(is_foreign, across_languages(scores), scores)
    elif len(cells):
        # A paper with all of the words beats one that repeats a single one.
        met = np.zeros((len(allowed), len(asked.terms)), bool)
        met[paper, asked.term[matched]] = True
        scores *= met.sum(axis=1) / len(set(asked.term.tolist()))
    for row in np.argsort(-scores, kind="stable")[: min(top, np.count_nonzero(scores))].tolist():
        own = slice(*np.searchsorted(paper, [row, row + 1]))
        strongest = part.term[cells[own][np.argsort(-gains[own])[: 2 * MATCHED_TERMS]]]
        terms = without_parts(dict.fromkeys(part.terms[term] for term in strongest))
        score = round(float(scores[row]), 6)
        yield Hit(
            part.paper_ids[row], part.years[row], part.languages[row], score, terms[:MATCHED_TERMS]
        )


def described(result: Result, hits: list[Hit]) -> list[Hit]:
    """Adds each paper's title and address, and spells out its terms."""
    details = {}
    for year in {hit.year for hit in hits}:
        missing = {hit.paper_id for hit in hits if hit.year == year}
        for path in parquet.list_parts(result.table_folder("papers"), year=year):
            for row in parquet.read_file(path, ["paper_id", "title", "source", "url"]).to_pylist():
                if row["paper_id"] in missing:
                    missing.remove(row["paper_id"])
                    details[row["paper_id"]] = row
            if not missing:
                break
    show = labeller(result.stage_folder("count"))
    return [replace(hit, terms=list(map(show, hit.terms)), **details[hit.paper_id]) for hit in hits]
