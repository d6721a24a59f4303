import random
import unicodedata

import pytest

from termatlas.letters import fold, lowered


def test_lowering_keeps_every_offset():
    alphabet = "".join(map(chr, range(0x2200)))
    assert len(lowered(alphabet)) == len(alphabet)
    assert lowered("Ёж İ") == "еж i"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_folding_ignores_case_stress_and_how_letters_are_composed(form):
    draw = random.Random(0)
    for _ in range(200):
        word = "".join(draw.choices("аеёйк-", k=6))
        typed = "".join(draw.choice([c, c.upper()]) for c in word).replace("а", "а\u0301")
        assert fold(unicodedata.normalize(form, typed)) == word.replace("ё", "е")
