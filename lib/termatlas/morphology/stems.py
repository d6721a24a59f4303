"""Two ways to take different words for one.

`stem` joins the forms of a word, even one that no dictionary has: use it where the words must mean
the same. `word_family` also joins its derivatives: use it where they need only share a subject.
"""

import re
from functools import lru_cache

import Stemmer

from termatlas.letters import fold, is_russian

# Their own caches cost more than they save.
RUSSIAN, ENGLISH = (Stemmer.Stemmer(name, maxCacheSize=0) for name in ("russian", "porter"))
# The shortest stem of at least four letters (three for a plain Russian ending) that a suffix ends.
FAMILY = {
    "ru": re.compile(
        r"(.{4,}?)(?:ическ|ичн|ик|ис|ационн|ативн|аци|ировани|ировать|ированн|ионн|ивн|альн|ийн"
        r"|ани|ени|ость|ность|ностн|еск|ск|ов|ев|н(?=[ыо])|и)(?:ый|ий|ой|[аяеь])?"
        r"|(.{3,}?)(?:овой|евой|овый|ный|ной|ать|ять|ить|ый|ий|ой|[аяоеьй])"
    ),
    "en": re.compile(
        r"(.{4,}?)(?:(?:i[sz]|ific|ic)?(?:ation(?:al)?|ate|ative|ator)|i[sz](?:e|ed|er|ing)"
        r"|if(?:y|ier|ied|ying)|ic(?:s|al|ally)?|ion(?:al)?|ive|ity|ing|ment|u?al(?:ly)?|ly|ed"
        r"|er|or|[ey])"
    ),
}
# Consonants that alternate at the end of a stem: syntax and syntactic.
ALTERNATIONS = {"ц": "т", "ь": "", "x": "ct"}


def stem(word: str) -> str:
    """Snowball's stem of a folded word: the same for сети and сетей, or parsers and parser."""
    return (ENGLISH if word.isascii() else RUSSIAN).stemWord(word)


def without_suffix(word: str, language: str) -> str:
    match = FAMILY[language].fullmatch(word)
    return match[match.lastindex or 0] if match else word


@lru_cache(2**16)
def word_family(lemma: str) -> str:
    """The same value for семантика and семантический, or semantics and semantic."""
    language = "ru" if is_russian(lemma) else "en"
    root = without_suffix(fold(lemma), language)
    if root.endswith("er"):
        root = without_suffix(root, language)  # clustering goes where cluster does
    root = root[:-1] + ALTERNATIONS.get(root[-1:], root[-1:])
    return root[:-1] if root[-1:] == root[-2:-1] else root  # tagg-ing, программ-а
