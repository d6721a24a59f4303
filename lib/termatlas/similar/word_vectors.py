"""Papers as means of word vectors, in one space for both languages (Safaryan et al. 2020)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from termatlas.letters import is_russian
from termatlas.paper import LANGUAGES
from termatlas.similar.arrays import unit
from termatlas.similar.census import Census
from termatlas.similar.meaning import without_hubs
from termatlas.similar.profiles import Lexicon
from termatlas.similar.stems import key_of
from termatlas.similar.uses import Uses
from termatlas.similar.vector_files import WordVectors

Pairs = Sequence[tuple[str, str]]  # a Russian word and its translation

PROJECTION_RIDGE = 1.0
SELF_LEARNING_WORDS, SELF_LEARNING_ROUNDS = 4000, 10


def corpus_pairs(census: Census, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Each Russian word of the corpus with its likeliest English one."""
    usual, pairs = census.usual_terms(), []
    for term, key in zip(census.terms, census.term_key.tolist(), strict=True):
        cells = slice(lexicon.starts[key], lexicon.starts[key + 1])
        likeliest = usual[lexicon.feature[cells][lexicon.share[cells].argmax()]]
        if is_russian(term) and not is_russian(likeliest):
            pairs.append((term, likeliest))
    return pairs


def one_space(found: Mapping[str, WordVectors], pairs: Pairs, bridge: str) -> WordVectors:
    """A word's script says whose vector it takes, whichever paper it stands in."""
    spaces = {
        name: words if bridge == "aligned" else centred(words) for name, words in found.items()
    }
    if len(spaces) < len(LANGUAGES):
        return next(iter(spaces.values()), WordVectors([], np.zeros((0, 1), np.float32)))
    en = spaces["en"]
    ru = bridged(spaces["ru"], en, pairs, bridge)
    russian = [word for word in ru.words if is_russian(word)]
    english = [word for word in en.words if not is_russian(word)]
    vectors = np.vstack([ru.of(russian), en.of(english)])
    return WordVectors(russian + english, unit(vectors).astype(np.float32))


def bridged(ru: WordVectors, en: WordVectors, pairs: Pairs, bridge: str) -> WordVectors:
    """The Russian words in the English words' space."""
    if bridge == "aligned":
        return ru
    if bridge == "translation":
        return translated(en, pairs)
    seeds = [(a, b) for a, b in pairs if a in ru.rows and b in en.rows]
    source, target = ru.of([a for a, _ in seeds]), en.of([b for _, b in seeds])
    if not seeds:
        return WordVectors([], target)
    if bridge == "projection":
        return WordVectors(ru.words, ru.vectors @ projection(source, target))
    return WordVectors(ru.words, ru.vectors @ self_learned(source, target, ru.vectors, en.vectors))


def centred(words: WordVectors) -> WordVectors:
    """VecMap's preparation: length 1, mean 0, and length 1 again."""
    vectors = unit(words.vectors)
    return WordVectors(words.words, unit(vectors - vectors.sum(axis=0) / (len(vectors) + 1)))


def translated(en: WordVectors, pairs: Pairs) -> WordVectors:
    translations = defaultdict(list)
    for russian, english in pairs:
        if english in en.rows:
            translations[russian].append(english)
    means = [en.of(words).mean(axis=0) for words in translations.values()]
    return WordVectors(list(translations), np.reshape(means, (-1, en.vectors.shape[1])))


def projection(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The least-squares map (Mikolov et al. 2013), held steady where the pairs are few."""
    ridge = PROJECTION_RIDGE * np.eye(source.shape[1], dtype=np.float32)
    return np.linalg.solve(source.T @ source + ridge, source.T @ target)


def self_learned(
    source: np.ndarray, target: np.ndarray, ru: np.ndarray, en: np.ndarray
) -> np.ndarray:
    """VecMap (Artetxe et al. 2018): rotate, add the words that then meet to the pairs, repeat."""
    ru, en = ru[:SELF_LEARNING_WORDS], en[:SELF_LEARNING_WORDS]  # files list common words first
    seeded = source.T @ target
    mapping = rotation(seeded)
    for _ in range(SELF_LEARNING_ROUNDS):
        scores = without_hubs(ru @ mapping @ en.T)
        partner = scores.argmax(axis=1)
        mutual = scores.argmax(axis=0)[partner] == np.arange(len(ru))
        mapping = rotation(seeded + ru[mutual].T @ en[partner[mutual]])
    return mapping


def rotation(covariance: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(covariance, full_matrices=False)
    return left @ right


def paper_vectors(uses: Uses, words: WordVectors, lexicon: Lexicon) -> np.ndarray:
    """Each paper's words, weighted by TF-IDF so that common ones do not drown the subject."""
    shape = (len(uses.paper_ids), len(uses.terms))
    counts = sparse.csr_array((uses.count, (uses.paper, uses.term)), shape).log1p()
    known = [number for number, term in enumerate(uses.terms) if term in words.rows]
    rarity = lexicon.key_rarity[[lexicon.rows[uses.keys[number]] for number in known]]
    vectors = words.of([uses.terms[number] for number in known])
    return counts[:, known] @ (vectors * rarity[:, None])


def coverage(census: Census, words: WordVectors) -> Mapping[str, Mapping[str, float]]:
    """The share of each language's running words, and of its distinct words, that has a vector."""
    is_word = np.array([" " not in key_of(term) for term in census.terms], bool)
    russian = np.array(list(map(is_russian, census.terms)), bool)
    covered = np.array([term in words.rows for term in census.terms], bool)
    return {
        language: {
            "tokens": round(float(np.average(covered[own], weights=census.term_count[own])), 4),
            "vocabulary": round(float(covered[own].mean()), 4),
        }
        for language in LANGUAGES
        if (own := is_word & (russian == (language == "ru"))).any()
    }
