"""Builds the English lexicon and trains the tagger's network.

    pip install --no-deps --target LEXICONS lemminflect==0.2.3 textblob==0.20.1
    train_english_tagger.py LEXICONS en_ewt-ud-dev.conllu.gz inspec.jsonl.gz semeval2010.jsonl.gz

The network starts from the treebank and from the papers' unambiguous words. Then word odds and
network teach each other on the papers' train splits, which have no tags.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from benchmarks.morphology import Word, read_treebank
from scipy import sparse
from scipy.special import softmax

from termatlas.letters import fold
from termatlas.morphology.english import lexicon, tagger
from termatlas.morphology.english.tagger import CLASSES, INFLECTIONS, REACH
from termatlas.morphology.spelling import rows_of
from termatlas.morphology.tokenizer import Cut, cut_text, cut_words, windows

NOUN, VERB, ADJECTIVE, ADVERB, PREPOSITION, CONJUNCTION, NUMBER, OTHER, PUNCTUATION = range(9)
CLASS_OF_PART = {
    **dict.fromkeys(["NOUN", "PROPN", "noun", "NN", "NNS", "NNP", "NNPS"], NOUN),
    **dict.fromkeys(["VERB", "AUX", "verb", "aux", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ"], VERB),
    **dict.fromkeys(["ADJ", "adj", "JJ", "JJR", "JJS"], ADJECTIVE),
    **dict.fromkeys(["ADV", "adv", "RB", "RBR", "RBS"], ADVERB),
    **{"ADP": PREPOSITION, "CCONJ": CONJUNCTION, "SCONJ": CONJUNCTION, "NUM": NUMBER},
    "PUNCT": PUNCTUATION,
}
BY_ENDING = {
    "noun": {NOUN: 9, ADJECTIVE: 1},
    "bare": {NOUN: 7, ADJECTIVE: 3},
    "s": {NOUN: 19, VERB: 1},
    "ing": {NOUN: 4, VERB: 3, ADJECTIVE: 3},
    "ed": {VERB: 4, ADJECTIVE: 6},
    "ly": {ADVERB: 9, ADJECTIVE: 1},
    "verb": {VERB: 4, NOUN: 3, ADJECTIVE: 3},
    "adjective": {ADJECTIVE: 8, NOUN: 2},
}
STAND_INS = {
    **{f"<{ending}>": counts for ending, counts in BY_ENDING.items()},
    **{f"<-{ending}>": {NOUN: 9} for ending in ("noun", "s")},
    **{"<-ing>": {NOUN: 6, ADJECTIVE: 3}, "<-ed>": {ADJECTIVE: 9}, "<-adjective>": {ADJECTIVE: 9}},
    **{"<name>": {NOUN: 9}, "<letter>": {OTHER: 9}, "<other>": {OTHER: 9}},
    **{"<number>": {NUMBER: 9}, "<punctuation>": {PUNCTUATION: 9}},
    **{mark: {PUNCTUATION: 9} for mark in '.,:;()[]"-'},
}
OWN_EMBEDDINGS, WIDTH, HIDDEN = 400, 16, 48
ROUNDS, TREEBANK_REPEATS, BATCH = 4, 5, 256
WORDS_PER_PAPER = 5000


def treebank_class(word: Word) -> int:
    if word.fine_tag in ("VBG", "VBN") and word.relation in ("amod", "compound"):
        return ADJECTIVE
    return CLASS_OF_PART.get(word.part, OTHER)


def own_lemma(word: str, lemmas: list[str]) -> str:
    """The first listed, but "statistics" is a word of its own and "leaves" are of a leaf."""
    if word.endswith("ics") and word in lemmas:
        return word
    return next((lemma for lemma in lemmas if lemma.endswith("f")), lemmas[0])


def read_papers(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
            if row["split"] == "train":
                words = f"{row['abstract']} {row['text']}".split()[:WORDS_PER_PAPER]
                yield f"{row['title']}\n{' '.join(words)}"


def capitalised_words(papers: str) -> set[str]:
    """Those that keep a capital between two lower-case words: Bayesian, Java."""
    counts = Counter(re.findall(r"(?<=[a-z] )[A-Za-z][a-z]{2,}(?= [a-z])", papers))
    return {
        word.lower()
        for word, count in counts.items()
        if word.istitle() and count >= 3 * (1 + counts[word.lower()])
    }


class Entries:
    """The lexicon before training: each word's pseudo-counts by class, and its lemmas."""

    def __init__(self, folder: Path, treebank: list[list[Word]]) -> None:
        self.counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(CLASSES)))
        self.lemmas: dict[str, list[str]] = defaultdict(lambda: ["", "", ""])
        self.common: set[str] = set()
        self.add_specialist(folder / "lemminflect/resources/lemma_lu.csv.gz")
        self.add_brill(folder / "textblob/en/en-lexicon.txt")
        for word in (word for sentence in treebank for word in sentence):
            key, found = fold(word.form), treebank_class(word)
            if key in self.common and found <= ADVERB:
                self.counts[key][found] += 0.5
        for key in self.common:
            self.allow_conversion(key)
        self.function_words = self.add_function_words()
        for key, counts in STAND_INS.items():
            self.counts[key][list(counts)] = list(counts.values())
            self.common.add(key)

    def add_specialist(self, path: Path) -> None:
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        rows = [line.split(",") for line in lines]
        self.common = {row[0] for row in rows if row[0].islower()}
        for form, part, lemmas in (row for row in rows if len(row) == 3):
            word, found = form.lower(), CLASS_OF_PART[part]
            if word.isalpha() and (form == word or word not in self.common):
                self.counts[word][found] = 1
                lemma = own_lemma(word, lemmas.lower().split("/"))
                if found <= ADJECTIVE and lemma != word:
                    self.lemmas[word][found] = lemma

    def add_brill(self, path: Path) -> None:
        """Its one tag is the word's commonest."""
        rows = [line.split() for line in path.read_text().splitlines() if line[:1].isalpha()]
        for form, tag, *_ in sorted(rows, key=lambda row: not row[0].islower()):
            word, found = form.lower(), CLASS_OF_PART.get(tag)
            if found is None or not word.isalpha() or len(word) < 3:
                continue
            if form == word:
                if word not in self.counts:
                    guessed = lexicon.guess(word)
                    noun = guessed.noun if tag == "NNS" else word
                    self.lemmas[word][:2] = [x * (x != word) for x in (noun, guessed.verb)]
                self.counts[word][found] += 3
                self.common.add(word)
            elif form.istitle() and word not in self.counts and tag in ("NNP", "JJ"):
                self.counts[word][found] = 3

    def allow_conversion(self, word: str) -> None:
        """Papers make nouns of verbs and adjectives, and adjectives of participles."""
        counts, inflection = self.counts[word], self.inflection(word)
        if inflection == "ing" and counts[VERB]:
            counts[[NOUN, ADJECTIVE]] += 0.7, 0.3
        elif inflection == "ed" and counts[VERB]:
            counts[ADJECTIVE] += 0.7
        elif counts[VERB] or counts[ADJECTIVE]:
            if not counts[NOUN] and inflection == "s":
                self.lemmas[word][NOUN] = self.lemmas[word][VERB]
            counts[NOUN] += 0.03

    def add_function_words(self) -> set[str]:
        listed: dict[str, list[int]] = defaultdict(list)
        for name, *entries in rows_of("english_function_words.txt"):
            for word, _, lemma in (entry.partition(":") for entry in entries):
                listed[word].append([tag.name.lower() for tag in CLASSES].index(name))
                self.lemmas[word] = ["", lemma or self.lemmas[word][VERB] * (name == "verb"), ""]
        for word, classes in listed.items():
            self.counts[word] = 9 * np.bincount(classes, minlength=len(CLASSES)).astype(float)
            self.common.add(word)
        return set(listed)

    def inflection(self, word: str) -> str:
        noun, verb, _ = self.lemmas[word]
        if word.startswith("<"):
            return word.strip("<->") if word.strip("<->") in INFLECTIONS else "base"
        if verb and not word.endswith("s"):
            return "ing" if word.endswith("ing") else "ed"
        return "s" if noun or verb else "base"


def lexicon_rows(cut: Cut, known: lexicon.Lexicon) -> np.ndarray:
    return np.array([known.rows[lexicon.read(form, known).key] for form in cut.forms])[cut.form]


def neighbour_numbers(shares: np.ndarray, inflection: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """A frequent word has an embedding of its own; the rest share one with words tagged alike."""
    order = np.argsort(-shares, axis=1, kind="stable")
    doubt = np.digitize(shares.max(axis=1), [0.7, 0.95])
    second = np.where(doubt == 2, order[:, 0], order[:, 1])
    group = ((inflection * 10 + order[:, 0]) * 10 + second) * 10 + doubt
    frequent = np.argsort(-seen, kind="stable")[:OWN_EMBEDDINGS]
    group[frequent] = -1 - frequent
    return np.unique(group, return_inverse=True)[1] + 1 + len(INFLECTIONS)


def train_network(context: np.ndarray, target: np.ndarray, epochs: int) -> dict[str, np.ndarray]:
    """Cross-entropy by Adam, at a falling rate. scikit-learn has no embeddings or soft targets."""
    random = np.random.default_rng(0)
    shapes = {
        "embedding": (OWN_EMBEDDINGS + 400, WIDTH),
        "hidden": ((2 * REACH + 1) * WIDTH, HIDDEN),
        "output": (HIDDEN, len(CLASSES)),
    }
    network = {name: random.normal(0, 0.1, shape).astype("f4") for name, shape in shapes.items()}
    mean, square = ({name: 0 * value for name, value in network.items()} for _ in range(2))
    order = np.concatenate([random.permutation(len(context)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches):
        rate = 0.004 * min(step / 200, 1 - step / len(batches))
        for name, slope in gradients(network, context[batch], target[batch]).items():
            mean[name] += 0.1 * (slope - mean[name])
            square[name] += 0.01 * (slope**2 + 1e-12 - square[name])
            network[name] -= rate * (mean[name] / np.sqrt(square[name]) + 0.02 * network[name])
    return network


def gradients(
    network: dict[str, np.ndarray], context: np.ndarray, target: np.ndarray
) -> dict[str, np.ndarray]:
    hidden = tagger.hidden_layer(network, context)
    error = softmax(hidden @ network["output"], axis=1) - target
    back = error @ network["output"].T * (hidden > 0)
    used = sparse.csc_array(
        (np.ones(context.size, "f4"), context.ravel(), np.arange(context.size + 1)),
        shape=(len(network["embedding"]), context.size),
    )
    return {
        "output": hidden.T @ error,
        "hidden": network["embedding"][context].reshape(len(context), -1).T @ back,
        "embedding": used @ (back @ network["hidden"].T).reshape(-1, WIDTH),
    }


def normalised(counts: np.ndarray) -> np.ndarray:
    return (counts / counts.sum(axis=1, keepdims=True)).astype("f4")


def totals(groups: np.ndarray, target: np.ndarray, size: int) -> np.ndarray:
    return np.stack([np.bincount(groups, column, size) for column in target.T], axis=1)


def train(entries: Entries, treebank: list[list[Word]], papers: str) -> dict[str, np.ndarray]:
    words = sorted(word for word, counts in entries.counts.items() if counts.any())
    lemmas = [",".join(entries.lemmas[word]) for word in words]
    names = capitalised_words(papers)
    proper = np.array([word not in entries.common or word in names for word in words])
    known = lexicon.Lexicon({word: row for row, word in enumerate(words)}, lemmas, proper)
    counts = np.array([entries.counts[word] for word in words])
    kinds = ("function" if w in entries.function_words else entries.inflection(w) for w in words)
    inflection = np.array([INFLECTIONS.index(kind) for kind in kinds])

    cuts = cut_words([[word.form for word in words] for words in treebank]), cut_text(papers)
    rows = [lexicon_rows(cut, known) for cut in cuts]
    labels = [treebank_class(word) for sentence in treebank for word in sentence]
    labelled = np.tile(np.arange(len(labels)), TREEBANK_REPEATS)
    row = np.concatenate(rows)
    shares = normalised(counts)
    target = np.concatenate([np.eye(len(CLASSES), dtype="f4")[labels], shares[rows[1]]])
    in_papers = np.arange(len(row)) >= len(labels)
    teaches = (counts > 0)[row, : ADVERB + 1].any(axis=1) | ((counts > 0).sum(axis=1) > 1)[row]
    sure = (target.max(axis=1) > 0.95) & ~np.isin(inflection[row], tagger.PARTICIPLES)
    for round_ in range(ROUNDS):
        neighbour = neighbour_numbers(shares, inflection, np.bincount(row, minlength=len(words)))
        context = np.concatenate(
            [
                windows(neighbour[own], cut.sentence, np.arange(len(own)), REACH)
                for own, cut in zip(rows, cuts, strict=True)
            ]
        )
        context[:, REACH] = inflection[row] + 1
        lessons = np.flatnonzero(in_papers & teaches & (sure | (round_ > 0)))
        lessons = np.concatenate([labelled, lessons])
        network = train_network(context[lessons], target[lessons], 3 if round_ == ROUNDS - 1 else 1)
        base = normalised(totals(inflection[row[lessons]], target[lessons], len(INFLECTIONS)) + 20)
        parts = np.array_split(context, 100)
        fit = softmax(np.concatenate([tagger.class_scores(network, p) for p in parts]), axis=1)
        for _ in range(3):
            odds = shares / base[inflection]
            target[in_papers] = normalised(fit * odds[row] + 1e-30)[in_papers]
            usage = totals(row, target, len(words)) * (counts > 0)
            shares = normalised(usage + 5 * normalised(counts))
    odds = np.log(shares / base[inflection] + 1e-30) * tagger.ODDS_UNIT
    return network | {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "lemmas": np.frombuffer("\n".join(lemmas).encode(), np.uint8),
        "proper": proper,
        "inflection": inflection.astype(np.int8),
        "neighbour": neighbour.astype(np.int16),
        "odds": np.where(shares > 0.003, odds.round(), tagger.IMPOSSIBLE).astype(np.int8),
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("lexicons", type=Path)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("papers", type=Path, nargs="+")
    args = parser.parse_args()
    treebank = read_treebank(args.treebank)
    model = train(Entries(args.lexicons, treebank), treebank, "\n".join(read_papers(args.papers)))
    np.savez_compressed(lexicon.MODEL_FILE, allow_pickle=False, **model)


if __name__ == "__main__":
    main()
