import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import random_array

from termatlas.topics import coherence, lda
from termatlas.topics.copies import copies, without_copies
from termatlas.topics.restarts import Recipe
from termatlas.topics.weighting import choose_weighting
from tests.runs import ROOT
from tests.topics.corpora import as_batch, planted_batch, subject_of


def best_model(batch, count, method="weighted", seed=0):
    matrix = choose_weighting(batch.usage(), batch.papers(), method)(batch.counts)
    recipe = Recipe(count, method, seed)
    return max(recipe.fit(batch, matrix, restart) for restart in recipe.restarts).model, matrix


@pytest.mark.parametrize("seed", range(3))
def test_kernel_divides_cells_as_the_formula_does(seed):
    random = np.random.default_rng(seed)
    matrix = random_array((12, 40), density=0.1, format="csr", dtype=np.float32, rng=random)
    mixtures, topics = random.random((12, 3)), random.random((40, 3))
    parts = mixtures[:, None] * topics
    expected = matrix.toarray()[:, :, None] * parts / parts.sum(axis=2, keepdims=True)
    assigned = lda.assign(matrix, mixtures, topics)
    assert assigned.by_paper == pytest.approx(expected.sum(axis=1), abs=1e-5)
    assert assigned.by_term == pytest.approx(expected.sum(axis=0), abs=1e-5)


@pytest.mark.parametrize("method", ["weighted", "plain"])
def test_planted_subjects_are_found(method):
    batch, _ = planted_batch(45, 3)
    model, matrix = best_model(batch, 3, method)
    found = lda.infer(matrix, model).argmax(axis=1)
    assert len(set(zip(map(subject_of, batch.paper_ids), found, strict=True))) == 3
    assert len(set(found)) == 3


def test_prior_is_learned_from_the_papers():
    random = np.random.default_rng(0)
    truth = np.array([1.0, 0.3, 0.1])
    by_paper = random.multinomial(100, random.dirichlet(truth, 2000)).astype(float)
    prior = np.ones(3)
    for _ in range(100):
        prior = lda.learn_prior(by_paper, prior)
    assert prior == pytest.approx(truth, rel=0.1)


def test_the_same_seed_gives_the_same_model():
    batch, _ = planted_batch(30, 3)
    assert np.array_equal(best_model(batch, 4)[0].topics, best_model(batch, 4)[0].topics)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names older x86-64 processors")
def test_the_model_is_the_same_with_the_code_for_an_older_processor(tmp_path):
    older = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "OPENBLAS_CORETYPE": "Nehalem",
        "OPENBLAS_NUM_THREADS": "2",
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    }
    script = (
        "import sys; from tests.topics.test_fitting import best_model, planted_batch\n"
        "best_model(planted_batch(60, 9)[0], 9)[0].topics.tofile(sys.argv[1])"
    )
    command = [sys.executable, "-c", script, tmp_path / "topics"]
    subprocess.run(command, env=os.environ | older, cwd=ROOT, check=True)
    model, _ = best_model(planted_batch(60, 9)[0], 9)
    assert np.array_equal(np.fromfile(tmp_path / "topics", np.float32), model.topics.ravel())


@pytest.mark.parametrize("count", [2, 7, 15, 50])
def test_no_topics_are_copies_though_subjects_are_fewer(count):
    batch, _ = planted_batch(120, 5)
    model, _ = best_model(batch, count)
    tops = coherence.top_terms(model.topics)
    assert max(len(set(a) & set(b)) for n, a in enumerate(tops) for b in tops[:n]) < 10
    assert model.topics.sum(axis=0) == pytest.approx(1, abs=1e-4)


def test_distinct_topics_are_left_alone():
    topics = lda.to_topics(np.random.default_rng(0).gamma(0.1, size=(500, 4)))
    assert not len(copies(coherence.top_terms(topics)))
    assert np.array_equal(without_copies(lda.Model(topics, np.ones(4))).topics, topics)


def test_identical_papers_still_give_a_model():
    batch, _ = as_batch([[f"w{term}" for term in range(40)]] * 8)
    model, _ = best_model(batch, 5)
    assert np.isfinite(model.prior).all()
    assert (model.topics > 0).all()
