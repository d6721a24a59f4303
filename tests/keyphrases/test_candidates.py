import random

import numpy as np
import pyarrow as pa
import pytest

from termatlas.keyphrases.acronyms import long_form_length
from termatlas.keyphrases.batch import CandidateBatch, candidate_row, stored_rows
from termatlas.keyphrases.candidates import CANDIDATE_SCHEMA, MAX_CANDIDATES
from termatlas.paper import Paper, Section
from tests.keyphrases.samples import ENGLISH, RUSSIAN, phrase_keys


def features_of(paper, phrase):
    batch = CandidateBatch.of([candidate_row(paper)])
    (row,) = np.flatnonzero(batch.keys == phrase_keys([phrase], paper.language))
    return lambda name: batch[name][row]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("number of sensors", "sensor number", "en"),
        ("agent's goal", "goal of agent", "en"),
        ("part-of-speech tagging", "part of speech tagging", "en"),
        ("quality of the translation of speech", "speech translation quality", "en"),
        ("real-time systems", "Real time system", "en"),
        ("multi-agent planning", "multiagent planning", "en"),
        ("акцентных схем", "акцентная схема", "ru"),
        ("поиск ошибок", "поиском ошибки", "ru"),
    ],
)
def test_variants_share_a_key(one, other, language):
    first, second = phrase_keys([one, other], language)
    assert first == second


def test_different_phrases_have_different_keys():
    phrases = ["learning", "machine learning", "learning to learn", "learning without labels"]
    assert len(set(phrase_keys(phrases, "en"))) == len(phrases)


@pytest.mark.parametrize(
    ("before", "letters", "length"),
    [
        ("we train a support vector machine", "svm", 3),
        ("the quality of service", "qs", 3),
        ("with part-of-speech", "pos", 1),
        ("в Национальном корпусе русского языка", "нкря", 4),
        ("as shown in the figure", "svm", 0),
        ("vector , machine", "vm", 0),
    ],
)
def test_long_form_is_found_by_its_initials(before, letters, length):
    assert long_form_length(before.split(), letters) == length


def test_acronym_counts_as_its_long_form():
    assert "HMM" not in candidate_row(ENGLISH)["candidate_written"]
    assert np.exp(features_of(ENGLISH, "hidden Markov model")("count")) == pytest.approx(3, 0.01)


def test_mentions_are_counted_by_section():
    feature = features_of(ENGLISH, "speech recognition")
    zones = ("title", "abstract", "introduction", "conclusion")
    assert [round(np.expm1(feature(f"in_{zone}"))) for zone in zones] == [1, 1, 1, 0]


def test_fragment_of_a_phrase_is_known_as_one():
    assert features_of(ENGLISH, "recognition")("whole") == 0
    assert features_of(ENGLISH, "speech recognition")("whole") == 1


@pytest.mark.parametrize("informal", [False, True])
@pytest.mark.parametrize("language", ["ru", "en"])
def test_any_text_gives_real_spans_and_finite_features(language, informal):
    draw = random.Random(0)
    pieces = [*(ENGLISH.text + " " + RUSSIAN.text).split(), *"\n()«»-'.,0", "(AB)", "x" * 200, "İ"]
    for size in [0, 1, 1, 2, 2, 3, 5, 8, 30, 300, 5000]:
        text = "".join(draw.choice(pieces) + draw.choice([" ", " ", ""]) for _ in range(size))
        row = candidate_row(Paper(language, sections=[Section(None, text)]), informal=informal)
        batch = CandidateBatch.of([row])
        assert all(written in text for written in batch.written)
        assert len(set(batch.keys)) == len(batch.features) == len(batch.written) <= MAX_CANDIDATES
        assert np.isfinite(batch.features).all()


def test_candidates_survive_storage():
    rows = [candidate_row(paper) for paper in (RUSSIAN, Paper("en", title="?"), ENGLISH)]
    table = pa.Table.from_pylist(rows, CANDIDATE_SCHEMA.append(pa.field("language", pa.string())))
    stored, fresh = (
        CandidateBatch.of(list(stored_rows(table.slice(1)))),
        CandidateBatch.of(rows[1:]),
    )
    assert stored.written == fresh.written
    assert np.array_equal(stored.features, fresh.features)


def test_word_spelt_like_an_acronym_stays_a_word():
    text = "We test computer aided translation (CAT). The cat sleeps while CAT runs."
    written = candidate_row(Paper("en", abstract=text))["candidate_written"]
    assert "cat" in written
    assert "CAT" not in written
