"""Tokens, lemmas, tags and noun phrases of Russian and English text."""

from termatlas.morphology.analysis import analyse, analyse_words, lemmatize
from termatlas.morphology.evidence import possible_lemmas, shared_lemmas
from termatlas.morphology.phrases import noun_phrases
from termatlas.morphology.presentation import display
from termatlas.morphology.stems import stem, word_family
from termatlas.morphology.tokens import Tag, Tokens

__all__ = [
    "Tag",
    "Tokens",
    "analyse",
    "analyse_words",
    "display",
    "lemmatize",
    "noun_phrases",
    "possible_lemmas",
    "shared_lemmas",
    "stem",
    "word_family",
]
