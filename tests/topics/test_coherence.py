from dataclasses import replace

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from termatlas.topics import coherence
from termatlas.topics.papers import within_thresholds
from tests.topics.corpora import as_batch


def random_texts(seed):
    """Skewed, so that terms repeat within windows, and of lengths around both widths."""
    random = np.random.default_rng(seed)
    lengths = [1, 9, 10, 11, 109, 110, 111, *random.integers(1, 300, 10)]
    return [[f"w{term % 80}" for term in random.zipf(1.3, length)] for length in lengths]


@pytest.mark.parametrize("seed", range(4))
def test_scores_are_those_of_gensim(seed):
    texts = random_texts(seed)
    batch, terms = as_batch(texts)
    tops = coherence.top_terms(np.random.default_rng(seed).random((len(terms), 3)))

    def gensim(measure):
        return CoherenceModel(
            topics=[[terms[term] for term in top] for top in tops],
            texts=texts,
            dictionary=Dictionary(texts),
            coherence=measure,
            processes=1,
        ).get_coherence()

    kept = np.isin(np.arange(len(terms)), tops)
    thresholded, renumbered = batch.with_terms(kept), (np.cumsum(kept) - 1)[tops]
    wide = coherence.count_windows(thresholded, renumbered, coherence.C_V_WINDOW)
    narrow = coherence.count_windows(thresholded, renumbered, coherence.NPMI_WINDOW)
    assert wide.c_v() == pytest.approx(gensim("c_v"), abs=1e-6)
    assert narrow.npmi() == pytest.approx(gensim("c_npmi"), abs=1e-6)


def test_windows_of_batches_add_up_even_if_one_is_empty():
    batch, _ = as_batch([["a", "b", "a", "c"] * 5, ["c", "a", "b"]])
    tops = np.array([[0, 1, 2]])
    first, _ = as_batch([["a", "b", "a", "c"] * 5])
    second, _ = as_batch([["c", "a", "b"]])
    empty = replace(batch, tokens=batch.tokens[:0], offsets=np.array([0]))
    parts = [coherence.count_windows(part, tops, 3) for part in (first, second, empty)]
    total, whole = parts[0] + parts[1] + parts[2], coherence.count_windows(batch, tops, 3)
    assert (total.total, total.pairs.tolist()) == (whole.total, whole.pairs.tolist())


@pytest.mark.parametrize(("no_below", "no_above"), [(1, 1.0), (2, 0.75), (3, 0.3), (9, 0.1)])
def test_thresholds_are_those_of_gensim(no_below, no_above):
    texts = random_texts(0)
    batch, terms = as_batch(texts)
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below, no_above)
    kept = within_thresholds(batch.usage()[0], len(texts), no_below, no_above)
    assert set(np.array(terms)[kept]) == set(dictionary.token2id)


def test_equal_values_keep_their_order():
    assert coherence.largest(np.array([1, 3, 2, 3, 2, 2]), 3).tolist() == [1, 3, 2]
