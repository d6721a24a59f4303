"""Papers as means of word vectors, in one space for both languages (Safaryan et al. 2020)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from termatlas.letters import is_russian
from termatlas.paper import LANGUAGES
from termatlas.similar.bridge import TRANSLATION_COSINE, unit
from termatlas.similar.space import Space, weighted_sums
from termatlas.similar.uses import Uses, in_batches
from termatlas.similar.vector_files import WordVectors

Pairs = Sequence[tuple[str, str]]  # a Russian word and its translation

PROJECTION_RIDGE = 1.0
SELF_LEARNING_WORDS, SELF_LEARNING_ROUNDS = 4000, 10
HUB_NEIGHBOURS = 10
PAIRED_WORDS, WORDS_AT_ONCE = 20_000, 1000
CENTRING_PRIOR = 2  # so that a language's only paper is not centred away


def corpus_pairs(space: Space) -> list[tuple[str, str]]:
    """Each common Russian word of the corpus with its nearest English one, by our own vectors."""
    common = sorted(space.rarity, key=space.rarity.__getitem__)
    russian = [word for word in common if is_russian(word)][:PAIRED_WORDS]
    english = [word for word in common if not is_russian(word)][:PAIRED_WORDS]
    targets, pairs = space.term_vectors(english), []
    for start in range(0, len(russian) if english else 0, WORDS_AT_ONCE):
        words = russian[start : start + WORDS_AT_ONCE]
        for word, cosines in zip(words, space.term_vectors(words) @ targets.T, strict=True):
            if cosines.max() >= TRANSLATION_COSINE:
                pairs.append((word, english[cosines.argmax()]))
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


def without_hubs(cosines: np.ndarray) -> np.ndarray:
    """CSLS (Conneau et al. 2018): a word that is near to everything is near to nothing."""
    rows, columns = (
        np.sort(matrix, axis=1)[:, -HUB_NEIGHBOURS:].mean(axis=1) for matrix in (cosines, cosines.T)
    )
    return 2 * cosines - rows[:, None] - columns


def rotation(covariance: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(covariance, full_matrices=False)
    return left @ right


def mean_vectors(papers: pa.Table, words: WordVectors, space: Space) -> np.ndarray:
    """Each paper's words, weighted by TF-IDF so that common ones do not drown the subject."""

    def means(uses: Uses) -> np.ndarray:
        known = np.array([term in words.rows for term in uses.terms], bool)
        vectors = np.zeros((len(uses.terms), words.vectors.shape[1]), np.float32)
        vectors[known] = words.of([term for term in uses.terms if term in words.rows])
        return weighted_sums(uses, space.weights(uses), vectors)

    return np.vstack([means(uses.words()) for uses in in_batches(papers)])


def language_means(vectors: np.ndarray, languages: list[str]) -> dict[str, np.ndarray]:
    """Two spaces never meet exactly, so here each language's own mean has to go."""
    groups = {name: vectors[np.equal(languages, name) & vectors.any(axis=1)] for name in LANGUAGES}
    return {name: own.sum(axis=0) / (len(own) + CENTRING_PRIOR) for name, own in groups.items()}


def coverage(uses: Uses, words: WordVectors) -> Mapping[str, Mapping[str, float]]:
    """The share of each language's running words, and of its distinct words, that has a vector."""
    counts = np.bincount(uses.term, uses.times, len(uses.terms))
    russian = np.array(list(map(is_russian, uses.terms)), bool)
    covered = np.array([term in words.rows for term in uses.terms], bool)
    return {
        language: {
            "tokens": round(float(np.average(covered[own], weights=counts[own])), 4),
            "vocabulary": round(float(covered[own].mean()), 4),
        }
        for language in LANGUAGES
        if (own := russian == (language == "ru")).any()
    }
