"""What a paper alone says about each of its candidates.

The F numbers are those of Kim and Kan 2009, "Re-examining Automatic Keyphrase Extraction
Approaches in Scientific Articles".
"""

from dataclasses import dataclass

import numpy as np

from termatlas.keyphrases.keys import span_sums
from termatlas.keyphrases.mentions import Mentions
from termatlas.keyphrases.zones import Zone
from termatlas.morphology import Tag, Tokens
from termatlas.morphology.memo import remembered
from termatlas.morphology.slots import PLURAL

Columns = dict[str, np.ndarray]

QUOTES, BRACKETS, COMMAS = frozenset('"«»“”„'), frozenset("()"), frozenset(",;")
STYLES = ("capital", "upper", "hyphen", "digit", "tiny", "quote", "bracket", "comma")
NEIGHBOURS = (*(tag.name.lower() for tag in Tag), "quote", "bracket", "comma", "sentence_edge")
STRETCHES = 10
TINY_WORD = 2
FIRST_TOKENS = 3  # added to a place, so that the very first is not far better than the next

FEATURES = (
    *("russian", "tokens", "has_title", "repetition"),
    *("count", "relative_count", "once", "first", "first_share", "last_share", "mean_share"),
    *("stretches", "place_in_sentence", "title_company"),
    *(f"in_{zone.name.lower()}" for zone in Zone),
    *("whole", "whole_count", "left_free", "right_free", "left_parent", "right_parent"),
    *("tight_count", "cohesion", "word_count", "rarest_word", "first_word", "last_word"),
    *("title_words", "abstract_words", "word_company"),
    *("words", "one_word", "two_words", "letters", "linked", "acronym", "plural", "singular"),
    *("capital", "upper", "hyphen", "digit", "tiny"),
    *("starts_adjective", "starts_participle", "names"),
    *(f"{side}_{kind}" for side in ("before", "after") for kind in NEIGHBOURS),
)


@dataclass(frozen=True)
class Text:
    tokens: Tokens
    words: np.ndarray  # each token's key
    zone: np.ndarray
    everything: Mentions  # before pruning


def own_features(text: Text, kept: Mentions, shown: np.ndarray) -> np.ndarray:
    """A row of FEATURES for each kept phrase; `shown` is the mention that stands for it."""
    start, end = kept.start[shown], kept.end[shown]
    styles = np.fromiter(map(style, text.tokens.forms), np.uint8)[text.tokens.form]
    styles = np.unpackbits(styles[None], axis=0, bitorder="little").view(bool)
    columns = (
        paper_features(text)
        | position_features(text, kept)
        | nesting_features(text, kept)
        | word_features(text, kept, start, end)
        | shape_features(text, kept, start, end, styles)
        | neighbour_features(text, kept, styles)
    )
    matrix = np.empty((len(FEATURES), len(shown)), np.float32)
    for row, name in enumerate(FEATURES):
        matrix[row] = columns[name]
    return matrix.T


@remembered
def style(form: str) -> int:
    """One bit for each of STYLES."""
    if form.isalpha() and form.islower() and len(form) > TINY_WORD:
        return 0  # as most words are
    holds = (
        form[0].isupper(),
        form[1:] != form[1:].lower(),
        "-" in form[1:],
        any(map(str.isdigit, form)),
        len(form) <= TINY_WORD,
        form in QUOTES,
        form in BRACKETS,
        form in COMMAS,
    )
    return sum(flag << bit for bit, flag in enumerate(holds))


def paper_features(text: Text) -> dict[str, float]:
    return {
        "russian": text.tokens.language == "ru",
        "tokens": np.log(len(text.words)),
        "has_title": text.zone[0] == Zone.TITLE,
        "repetition": np.log(len(text.words) / len(text.tokens.lemmas)),
    }


def position_features(text: Text, kept: Mentions) -> Columns:
    """F1-F5: how often, how early, how late and in which sections."""
    size, sentence = len(text.words), text.tokens.sentence
    first = kept.start[kept.first]
    new_stretch = np.diff(kept.start * STRETCHES // size, prepend=-1) != 0
    new_stretch[kept.first] = True
    in_zone = np.log1p(kept.total(text.zone[kept.start] == np.arange(len(Zone))[:, None]))
    return {
        "count": np.log(kept.count),
        "relative_count": np.log(kept.count / kept.count.max()),
        "once": kept.count == 1,
        "first": np.log(first + FIRST_TOKENS),
        "first_share": first / size,
        "last_share": kept.start[kept.first + kept.count - 1] / size,
        "mean_share": kept.total(kept.start) / kept.count / size,
        "stretches": np.log(kept.total(new_stretch)),
        "place_in_sentence": np.log1p(first - np.searchsorted(sentence, sentence[first])),
    } | {f"in_{zone.name.lower()}": in_zone[zone] for zone in Zone}


def nesting_features(text: Text, kept: Mentions) -> Columns:
    """F1: whether the phrase stands by itself, or mostly inside one longer phrase."""
    every, size = text.everything, len(text.words) + 1
    counts = np.repeat(every.count, every.count)
    lengths = every.end - every.start
    # "of" and its like loosen a phrase: what they join stands by itself as well.
    is_tight = span_sums(is_link(text).astype(np.int32), every.start, every.end) == 0

    def commonest_longer(anchors: np.ndarray, kept_anchors: np.ndarray) -> np.ndarray:
        """For each kept mention, the counts of the phrases that extend it: any, and tight."""
        table = np.zeros((lengths.max() + 2, 2, size), np.int32)
        table[lengths, 0, anchors] = counts
        table[lengths, 1, anchors] = counts * is_tight
        for length in range(len(table) - 2, 1, -1):
            np.maximum(table[length], table[length + 1], out=table[length])
        return table[kept.end - kept.start + 1, :, kept_anchors].T

    left, tight_left = commonest_longer(every.end, kept.end)
    right, tight_right = commonest_longer(every.start, kept.start)
    whole, tight, left_free, right_free = kept.total(
        np.array([left + right, tight_left + tight_right, tight_left, tight_right]) == 0
    )
    return {
        "whole": tight / kept.count,
        "whole_count": np.log1p(whole),
        "tight_count": np.log1p(tight),
        "left_free": left_free / kept.count,
        "right_free": right_free / kept.count,
        "left_parent": np.minimum(np.maximum.reduceat(left, kept.first) / kept.count, 1),
        "right_parent": np.minimum(np.maximum.reduceat(right, kept.first) / kept.count, 1),
    }


def is_link(text: Text) -> np.ndarray:
    tag = text.tokens.tag
    return (tag == Tag.PREPOSITION) | (tag == Tag.CONJUNCTION) | (text.words == 0)


def word_features(text: Text, kept: Mentions, start: np.ndarray, end: np.ndarray) -> Columns:
    """F6-F9: how common the phrase's words are, how they cohere and what company they keep."""
    tag, sentence = text.tokens.tag, text.tokens.sentence
    _, word, counts = np.unique(text.words, return_inverse=True, return_counts=True)
    is_content = (tag >= Tag.NOUN) & (tag <= Tag.VERB) & (text.words != 0)

    def spread(values: np.ndarray) -> np.ndarray:
        """For each token, the sum of `values` over all tokens of its word."""
        return np.bincount(word, values)[word] * is_content

    count = np.maximum(counts[word] * is_content, 1)
    in_title = spread(text.zone == Zone.TITLE) > 0
    in_abstract = spread(text.zone <= Zone.ABSTRACT)
    # In how many phrases of several words the word opens or closes.
    several = text.everything.first
    several = several[text.everything.end[several] - text.everything.start[several] > 1]
    edges = np.concatenate([text.everything.start[several], text.everything.end[several] - 1])
    company = np.bincount(word[edges], minlength=len(counts))[word] * is_content

    places = np.minimum(start + np.arange((end - start).max())[:, None], end - 1)
    size = np.maximum(span_sums(is_content.astype(np.int32), start, end), 1)

    def mean(values: np.ndarray) -> np.ndarray:
        return span_sums(values.astype(np.float64), start, end) / size

    title_share = np.bincount(sentence, in_title) / (np.bincount(sentence, is_content) + 1)
    return {
        "cohesion": np.log(np.minimum(kept.count / np.maximum(mean(count * is_content), 1), 1)),
        "word_count": mean(np.log(count)),
        "rarest_word": np.log(np.where(is_content[places], count[places], count[start]).min(0)),
        "first_word": np.log(count[start]),
        "last_word": np.log(count[end - 1]),
        "title_words": mean(in_title),
        "abstract_words": mean(np.log1p(in_abstract)),
        "word_company": mean(np.log1p(company)),
        "title_company": kept.total(title_share[sentence[kept.start]]) / kept.count,
    }


def shape_features(
    text: Text, kept: Mentions, start: np.ndarray, end: np.ndarray, styles: np.ndarray
) -> Columns:
    """F10-F13: acronyms, tags, spelling and length."""
    tokens, words = text.tokens, end - start

    def share(holds: np.ndarray) -> np.ndarray:
        return span_sums(holds.astype(np.int32), start, end) / words

    capital, upper, hyphen, digit, tiny = styles[: STYLES.index("quote")]
    # Titles, headings and the starts of sentences have capitals whatever their words are.
    is_prose = (text.zone != Zone.TITLE) & (text.zone != Zone.HEADING)
    capital = capital & is_prose & (np.diff(tokens.sentence, prepend=-1) == 0)
    links = is_link(text)
    # A Russian phrase's first word has the number of its head, and an English one's last.
    head = kept.start if tokens.language == "ru" else kept.end - 1
    return {
        "words": words,
        "one_word": words == 1,
        "two_words": words == 2,
        "letters": np.log((tokens.end[end - 1] - tokens.start[start]) / words),
        "linked": share(links) > 0,
        "acronym": np.log1p(kept.total(kept.is_acronym)),
        "plural": kept.total(tokens.plural[head]) / kept.count,
        "singular": kept.total(tokens.slots[head] & PLURAL == 0) / kept.count,
        "capital": kept.total(capital[kept.start]) / kept.count,
        "upper": share(upper & is_prose),
        "hyphen": share(hyphen),
        "digit": share(digit),
        "tiny": share(tiny & ~links & ~upper),
        "starts_adjective": tokens.tag[start] == Tag.ADJECTIVE,
        "starts_participle": tokens.tag[start] == Tag.PARTICIPLE,
        "names": share(tokens.tag == Tag.NAME),
    }


def neighbour_features(text: Text, kept: Mentions, styles: np.ndarray) -> Columns:
    """The share of the phrase's mentions that each kind of token precedes, and follows."""
    kind = text.tokens.tag.astype(np.int64)
    for name in ("quote", "bracket", "comma"):
        kind[styles[STYLES.index(name)]] = NEIGHBOURS.index(name)
    kind, sentence = np.append(kind, 0), np.append(text.tokens.sentence, -1)
    row = np.repeat(np.arange(len(kept.count)) * len(NEIGHBOURS), kept.count)
    columns: Columns = {}
    for side, place in (("before", kept.start - 1), ("after", kept.end)):
        is_inside = sentence[place] == sentence[kept.start]
        cells = row + np.where(is_inside, kind[place], NEIGHBOURS.index("sentence_edge"))
        counts = np.bincount(cells, minlength=len(kept.count) * len(NEIGHBOURS))
        shares = counts.reshape(-1, len(NEIGHBOURS)).T / kept.count
        columns |= {f"{side}_{name}": share for name, share in zip(NEIGHBOURS, shares, strict=True)}
    return columns
