"""Distils the word vectors that ship in lib/termatlas/similar/data. Needs the `encoder` extra.

    train_word_vectors.py --texts SET.jsonl.gz... --dictionaries PAIRS.jsonl.gz... --cache FOLDER

The texts only choose the words: no label or pairing is read. A dictionary's records have `ru` and
`en`, each a term or a list. Encoding takes about half an hour on one core, and is cached.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from anyascii import anyascii
from scipy import sparse
from scipy.stats import ortho_group

from termatlas.letters import is_russian
from termatlas.morphology import analyse, word_family
from termatlas.morphology.analysis import DICTIONARIES
from termatlas.similar import bridge
from termatlas.similar.bridge import LEVELS, WIDTH, unit, words_of
from termatlas.similar.encoder import load_encoder
from termatlas.similar.space import aligned

# Each model, the directions kept of it, and its weight. The first translates single words better,
# and the second knows better which words share a subject.
TEACHERS = [
    ("sentence-transformers/LaBSE", 448, 0.85),
    ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 192, 0.5),
]
TEACHER_WHITENING, FINAL_WHITENING = 0.35, 0.25  # powers of the variance; 0.5 would whiten fully
ONE_SCRIPT = re.compile("[a-z]{2,30}|[а-я]{2,30}")
TEXT_READ = 20_000  # characters of each paper
MAX_ROWS = 74_500  # with the list of words, just under 15 MB
COMMON_WORDS = 40_000  # rarer ones are too noisy to estimate anything from
ENGLISH_TARGETS = 25_000  # the commonest; a translation is sought among them
LISTED_BONUS = 3  # in papers: a word that some dictionary has is no misprint
MAX_WEIGHT = 1000  # in papers, of a word in its language's mean
MIN_DERIVATIVE_COSINE = 0.5  # keeps "station" from "state"
# A Russian word moves toward its likeliest translations. All but the first two are in cosines.
CANDIDATES, SHARPNESS = 12, 12
OWN_SCORE, DICTIONARY_BONUS, SPELLING_BONUS, RARITY_PENALTY = 0.55, 0.4, 0.3, 0.02
MIN_SPELLING = 0.75
OWN_WEIGHT = 0.1  # the least that it keeps of its own vector
STEP = 0.335  # between levels, in standard deviations: the best for 16 levels of a normal value
BLOCK = 256

Pair = tuple[list[str], list[str]]  # the words of a Russian term and of its translation


def records(paths: list[Path]) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path) as lines:
            yield from map(json.loads, lines)


def lemmas(text: str, language: str) -> list[str]:
    return list(filter(ONE_SCRIPT.fullmatch, words_of(" ".join(analyse(text, language).lemmas))))


def paper_counts(paths: list[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for record in records(paths):
        text = "\n".join(record.get(field) or "" for field in ("title", "abstract", "text"))
        text = " ".join(record.get("tokens", [])) or text
        counts.update(set(lemmas(text[:TEXT_READ], record["language"])))
    return counts


def dictionary_pairs(paths: list[Path]) -> list[Pair]:
    def terms(record: dict[str, Any], language: str) -> list[list[str]]:
        listed = record[language] if isinstance(record[language], list) else [record[language]]
        return [lemmas(term.lower(), language) for term in listed]

    return [pair for r in records(paths) for pair in product(terms(r, "ru"), terms(r, "en"))]


def vocabulary(counts: Counter[str], pairs: list[Pair]) -> dict[str, int]:
    """The commonest word first."""
    listed = {word for pair in pairs for term in pair for word in term}
    listed |= {word for word in counts if DICTIONARIES["ru" if is_russian(word) else "en"](word)}
    counts = counts + Counter(dict.fromkeys(listed, LISTED_BONUS))
    return {w: counts[w] for w in sorted(counts, key=lambda w: (-counts[w], w)) if counts[w] > 1}


def encoded(model: str, words: list[str], cache: Path) -> np.ndarray:
    file = cache / f"{Path(model).name}.npz"
    known = dict(zip(*np.load(file).values(), strict=True)) if file.exists() else {}
    if missing := [word for word in words if word not in known]:
        known |= zip(missing, load_encoder(model).encode(missing).astype(np.float16), strict=True)
        np.savez(file, list(known), list(known.values()))
    return np.array([known[word] for word in words], np.float32)


def centred(vectors: np.ndarray, russian: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Over so many fields, what sets one language's words apart is the language itself."""
    weights = counts.clip(max=MAX_WEIGHT)
    means = [weights[own] @ vectors[own] / weights[own].sum() for own in (~russian, russian)]
    return vectors - np.array(means)[russian.astype(int)]


def whitened(vectors: np.ndarray, width: int, power: float) -> np.ndarray:
    variances, directions = np.linalg.eigh(vectors[:COMMON_WORDS].T @ vectors[:COMMON_WORDS])
    return unit(vectors @ (directions[:, -width:] / variances[-width:] ** power))


def shared_rows(words: list[str], vectors: np.ndarray) -> np.ndarray:
    """Each word's row: that of a commoner derivative with much the same meaning, or a new one."""
    heads: dict[str, list[int]] = defaultdict(list)
    head_of = np.arange(len(words))
    for place, word in enumerate(words):
        family = heads[word_family(word)]
        cosines = vectors[family] @ vectors[place]
        if cosines.max(initial=0) >= MIN_DERIVATIVE_COSINE:
            head_of[place] = family[cosines.argmax()]
        else:
            family.append(place)
    return np.unique(head_of, return_inverse=True)[1]


def paired_words(pairs: list[Pair], words: list[str], vectors: np.ndarray) -> set[tuple[int, int]]:
    places, found = {word: place for place, word in enumerate(words)}, set()
    for russian, english in pairs:
        ru = [places[word] for word in russian if is_russian(word)]
        en = [places[word] for word in english if not is_russian(word)]
        if len(ru) == len(en):
            found |= {(ru[i], en[j]) for i, j in aligned(vectors[ru] @ vectors[en].T)}
    return found


def nearest_english(vectors: np.ndarray, russian: np.ndarray) -> Iterator[tuple[int, int]]:
    ru, en = np.flatnonzero(russian), np.flatnonzero(~russian)[:ENGLISH_TARGETS]
    english = vectors[en]
    for block in np.array_split(ru, len(ru) // BLOCK):
        best = np.argpartition(vectors[block] @ english.T, -CANDIDATES)[:, -CANDIDATES:]
        yield from zip(block.repeat(CANDIDATES).tolist(), en[best].ravel().tolist(), strict=True)


def translation_shares(
    words: list[str], vectors: np.ndarray, counts: np.ndarray, listed: set[tuple[int, int]]
) -> sparse.csr_array:
    """For each word, how it is shared out among itself and its translations."""
    russian = np.array(list(map(is_russian, words)))
    spelt = [anyascii(word_family(word)).replace("c", "k").replace("y", "i") for word in words]
    pairs = sorted(listed.union(nearest_english(vectors, russian)))
    scores = np.array([
        vectors[ru] @ vectors[en]
        + DICTIONARY_BONUS * ((ru, en) in listed)
        + SPELLING_BONUS * are_cognates(spelt[ru], spelt[en])
        for ru, en in pairs
    ])  # fmt: skip
    ru, en = np.transpose(pairs)
    scores -= RARITY_PENALTY * np.abs(np.log(counts[ru] / counts[en]))
    odds = np.exp(SHARPNESS * (scores - OWN_SCORE))
    shares = sparse.csr_array((odds, (ru, en)), (len(words),) * 2) + sparse.eye_array(len(words))
    return (sparse.diags_array(1 / shares.sum(axis=1)) @ shares).astype(np.float32)


def are_cognates(first: str, second: str) -> bool:
    return first[0] == second[0] and SequenceMatcher(a=first, b=second).ratio() >= MIN_SPELLING


def distil(
    words: list[str], counts: np.ndarray, pairs: list[Pair], cache: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's row, and the rows."""
    russian = np.array(list(map(is_russian, words)))
    taught = [
        weight
        * whitened(centred(encoded(model, words, cache), russian, counts), width, TEACHER_WHITENING)
        for model, width, weight in TEACHERS
    ]
    vectors = whitened(np.hstack(taught), WIDTH, FINAL_WHITENING)
    rows = shared_rows(words, vectors)
    members = sparse.csr_array((np.log(counts), (rows, np.arange(len(words)))))
    shares = translation_shares(words, vectors, counts, paired_words(pairs, words, vectors))
    shared = unit(members @ vectors)[rows]
    tied = centred(unit(shares @ shared + OWN_WEIGHT * shared), russian, counts)
    return rows, unit(members @ tied)


def packed(vectors: np.ndarray) -> np.ndarray:
    """A random rotation gives every number the same spread, so that one step suits them all."""
    rotated = vectors @ ortho_group.rvs(WIDTH, random_state=0).astype(np.float32)
    levels = (rotated * WIDTH**0.5 / STEP + LEVELS / 2).clip(0, LEVELS - 1).astype(np.uint8)
    high, low = np.hsplit(levels, 2)  # read back in turn, which is one more rotation
    return high * LEVELS + low


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--texts", nargs="+", type=Path, required=True)
    parser.add_argument("--dictionaries", nargs="+", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    pairs = dictionary_pairs(args.dictionaries)
    counts = vocabulary(paper_counts(args.texts), pairs)
    rows, vectors = distil(list(counts), np.float32(list(counts.values())), pairs, args.cache)
    write(dict(zip(counts, rows.tolist(), strict=True)), vectors)


def write(rows: dict[str, int], vectors: np.ndarray) -> None:
    lines = [f"{word} {row}\n" for word, row in sorted(rows.items()) if row < MAX_ROWS]
    (bridge.DATA / bridge.WORDS_FILE).write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    np.save(bridge.DATA / bridge.VECTORS_FILE, packed(vectors[:MAX_ROWS]))
    print(f"{len(lines)} of {len(rows)} words, in {min(len(vectors), MAX_ROWS)} rows")


if __name__ == "__main__":
    main()
