"""A paper's candidate phrases, found and described from that paper alone."""

from typing import Any

import numpy as np
import pyarrow as pa

from termatlas.keyphrases.features import Text, own_features
from termatlas.keyphrases.informal import informal_phrases
from termatlas.keyphrases.keys import BASE, KEY, Stems, keyword_keys, text_key
from termatlas.keyphrases.mentions import Mentions
from termatlas.keyphrases.zones import Zone, token_zones
from termatlas.morphology import Tag, Tokens, noun_phrases
from termatlas.paper import Paper

MAX_CANDIDATES = 300
MAX_CHARACTERS = 120
# For 1 to 5 or more words. Russian authors list single words more often than English ones.
LENGTH_BONUS = {"en": (-1.2, 0.3, 0, -0.6, -1.2), "ru": (-0.5, 0.3, -0.2, -0.8, -1.4)}
# A phrase's promise falls with its first place, counted from so many tokens before the text.
LATENESS_WEIGHT, LEAD_IN = 0.4, 50
FRONT_BONUS = 0.5
WORD_SLOTS = 6
ENDING_LETTERS = 3
# Keys of a candidate's traits, by which a ranker looks up how often authors chose its like.
TRAITS = ("first", "last", "before", "after", "tags", "ending")

CANDIDATE_SCHEMA = pa.schema(
    {
        "candidate_keys": pa.list_(pa.uint32()),
        "candidate_written": pa.list_(pa.string()),
        # These three hold a matrix row by row, with a row for each candidate.
        "candidate_words": pa.list_(pa.uint32()),
        "candidate_traits": pa.list_(pa.uint32()),
        "candidate_features": pa.list_(pa.float16()),
        # The key and the bag of each of the author's keywords, which count for other papers only.
        "candidate_author_keys": pa.list_(pa.uint32()),
    }
)


def candidate_columns(paper: Paper, tokens: Tokens, informal: bool = False) -> dict[str, Any]:
    """One row of CANDIDATE_SCHEMA. `tokens` is the analysis of `paper.text`."""
    row: dict[str, Any] = {name: [] for name in CANDIDATE_SCHEMA.names}
    row["candidate_author_keys"] = distinct_rows(
        keyword_keys(paper.author_keywords, paper.language)
    )
    start, length = informal_phrases(tokens) if informal else noun_phrases(tokens)
    start, end = start.astype(np.int64), (start + length).astype(np.int64)
    characters = tokens.end[end - 1] - tokens.start[start]
    is_sane = (characters > 1) & (characters <= MAX_CHARACTERS)
    if not is_sane.any():
        return row

    stems = Stems.of(tokens)
    words = stems.word_keys()
    everything = Mentions.of(tokens, stems, start[is_sane], end[is_sane])
    text = Text(tokens, words, token_zones(paper, tokens), everything)
    kept = everything.only(promising(text))
    shown = typical_mentions(text, kept)
    start, end = kept.start[shown], kept.end[shown]
    offsets = zip(tokens.start[start].tolist(), tokens.end[end - 1].tolist(), strict=True)
    written = [tokens.text[left:right] for left, right in offsets]
    return row | {
        "candidate_keys": kept.key[shown],
        "candidate_written": written,
        "candidate_words": slots(words, start, end).ravel(),
        "candidate_traits": traits(text, start, end).ravel(),
        "candidate_features": own_features(text, kept, shown).astype(np.float16).ravel(),
    }


def distinct_rows(keywords: np.ndarray) -> np.ndarray:
    """The rows of `keyword_keys`, each once, one after another."""
    return np.array(sorted(dict(keywords.tolist()).items()), KEY).ravel()


def promising(text: Text) -> np.ndarray:
    """Marks the phrases worth ranking: the frequent and the early, of the usual lengths."""
    every = text.everything
    if len(every.count) <= MAX_CANDIDATES:
        return np.ones(len(every.count), bool)
    first = every.start[every.first]
    length = every.end[every.first] - first
    length_bonus = np.take(LENGTH_BONUS[text.tokens.language], length - 1, mode="clip")
    lateness = LATENESS_WEIGHT * np.log(first + LEAD_IN)
    in_front = text.zone[first] <= Zone.ABSTRACT
    promise = np.log(every.count) - lateness + FRONT_BONUS * in_front + length_bonus
    is_kept = np.zeros(len(promise), bool)
    is_kept[np.argsort(-promise, kind="stable")[:MAX_CANDIDATES]] = True
    return is_kept


def typical_mentions(text: Text, kept: Mentions) -> np.ndarray:
    """For each phrase a mention in its commonest wording: in full, and in prose if there is one."""
    lemmas = slots(text.tokens.lemma + 1, kept.start, kept.end)
    wording = lemmas.astype(np.uint64) @ (np.uint64(BASE) ** np.arange(WORD_SLOTS, dtype="u8"))
    _, same, counts = np.unique(wording, return_inverse=True, return_counts=True)
    in_prose, mid_sentence = text.in_prose[kept.start], text.mid_sentence[kept.start]
    return kept.best(~kept.is_acronym, counts[same], in_prose, mid_sentence)


def slots(values: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Each span's first values as a row, padded with zeros."""
    places = start + np.arange(WORD_SLOTS)[:, None]  # NumPy is quickest along the longer axis
    return (values.take(places, mode="clip") * (places < end)).T


def traits(text: Text, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    tokens, is_single = text.tokens, end - start == 1
    # Linking words and punctuation have no key, so their tags and lengths tell them apart.
    neighbour = text.words + tokens.tag + len(Tag) * (tokens.end - tokens.start) * (text.words == 0)
    last_lemmas = (tokens.lemmas[lemma] for lemma in tokens.lemma[end - 1].tolist())
    endings = np.array([text_key(lemma[-ENDING_LETTERS:]) for lemma in last_lemmas], KEY)
    columns = {
        "first": text.words[start] + is_single,
        "last": text.words[end - 1] + is_single,
        "before": neighbour.take(start - 1, mode="clip"),
        "after": neighbour.take(end, mode="clip"),
        "tags": slots(tokens.tag + 1, start, end) @ ((len(Tag) + 1) ** np.arange(WORD_SLOTS)),
        "ending": endings + is_single,
    }
    return np.array([columns[name] for name in TRAITS]).astype(KEY).T
