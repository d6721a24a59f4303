"""Which language a text is written in."""

import re
from string import ascii_letters

from termatlas.letters import CYRILLIC, LATIN
from termatlas.paper import LANGUAGES

SAMPLES = 12
SAMPLE_CHARACTERS = 200
# English prose has three times this share of these words, and no other language has them.
ENGLISH_WORD = re.compile(
    "the|of|and|that|with|for|this|are|which|from|by|be|have|has|it|not|these|can|its|our|using"
)
ENGLISH_SHARE = 0.07
# Of the languages that have «ы», all but Russian have some letter of the neighbours' too.
YERY_SHARE = 0.003
NEIGHBOURS_LETTERS = frozenset("іїєґўђјљњћџѓќѕәғқңөұүһҗҙҫҡӑӗӳҳҷӣӯ")
NEIGHBOURS_SHARE = 0.015
# Below this many words, langid takes names and terms for a sign of some other language.
MIN_WORDS = 5
# How far a third language's log-probability must lead, plus so much for each character.
MIN_LEAD = 12.0
LEAD_PER_CHARACTER = 0.02


def detect_language(text: str) -> str:
    """An ISO 639 code. langid's model is slow to load, so plain cases do without it."""
    sample = spread_sample(text).lower()
    words = sample.split()
    english = len(list(filter(ENGLISH_WORD.fullmatch, words)))
    russian = [word for word in words if not word.isascii() and CYRILLIC.search(word)]
    # Russian prose quotes English terms and English prose Russian examples, but without the
    # small words that hold sentences together.
    if english > max(ENGLISH_SHARE * len(words), 1, len(russian) / 6):
        return "en"
    if script_language(sample) == "en":
        is_short = len(words) < MIN_WORDS and bool(LATIN.search(sample) or sample.isascii())
        return "en" if is_short else unless_surely_another("en", sample)
    sample = " ".join(russian)
    if sum(map(sample.count, NEIGHBOURS_LETTERS)) > NEIGHBOURS_SHARE * len(sample):
        return next(code for code in likelihoods(sample) if code not in LANGUAGES)
    if len(russian) < MIN_WORDS or sample.count("ы") > YERY_SHARE * len(sample):
        return "ru"
    return unless_surely_another("ru", sample)


def unless_surely_another(expected: str, sample: str) -> str:
    scores = likelihoods(sample)
    best = next(iter(scores))
    lead = scores[best] - scores[expected]
    # "zxx" is no language, and a learned English title is all Latin.
    is_unlikely = best == "zxx" or (best == "la" and len(sample) < SAMPLE_CHARACTERS)
    is_sure = lead > MIN_LEAD + LEAD_PER_CHARACTER * len(sample)
    return best if is_sure and not is_unlikely else expected


def script_language(text: str) -> str:
    """Russian or English by the letters alone. Russian titles hold many Latin ones."""
    if text.isascii():
        return "en"
    # Every Russian letter starts with one of two bytes in UTF-8.
    encoded = text[:: 1 + len(text) // 1000].encode(errors="ignore")
    cyrillic = encoded.count(0xD0) + encoded.count(0xD1)
    latin = len(encoded) - len(encoded.translate(None, ascii_letters.encode()))
    return "ru" if 2 * cyrillic > latin else "en"


def spread_sample(text: str) -> str:
    if len(text) <= SAMPLES * SAMPLE_CHARACTERS:
        return text
    starts = range(0, len(text), len(text) // SAMPLES)
    return " ".join(text[start : start + SAMPLE_CHARACTERS] for start in starts)


def likelihoods(sample: str) -> dict[str, float]:
    """Each language's log-probability, the best first."""
    import py3langid

    return dict(py3langid.rank(sample))
