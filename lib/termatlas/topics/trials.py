"""The scores of a setting, over repeated fits."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from termatlas.topics import coherence, lda
from termatlas.topics.copies import diversity
from termatlas.topics.grid import Setting
from termatlas.topics.lda import Model
from termatlas.topics.papers import NumberedPapers, encode_all_terms, within_thresholds
from termatlas.topics.restarts import Recipe, windows
from termatlas.topics.scope import Scope, most_topics, too_small
from termatlas.topics.weighting import Weighting, choose_weighting, with_values

FOLDS = 10
SHOWN_SHARE = 0.5


@dataclass(frozen=True)
class Scores:
    c_v: float
    npmi: float
    diversity: float
    stability: float | None  # needs two repeats
    perplexity: float | None  # needs held-out papers with two tokens

    @property
    def merit(self) -> float:
        return self.c_v * self.diversity * (1 if self.stability is None else self.stability)


def score_settings(
    scope: Scope, settings: Sequence[Setting], method: str, seed: int, repeats: int
) -> dict[Setting, Scores]:
    """Leaves out the settings that the scope is too small for."""
    whole, _ = encode_all_terms(pa.concat_tables(scope.documents(["paper_id", "terms"])))
    term_papers = whole.usage()[0]
    found = {}
    for setting in settings:
        kept = within_thresholds(term_papers, scope.papers, setting.no_below, setting.no_above)
        if scores := score(whole.with_terms(kept), setting.count, method, seed, repeats):
            found[setting] = scores
    return found


def score(batch: NumberedPapers, count: int, method: str, seed: int, repeats: int) -> Scores | None:
    """Each repeat has its own seed, and holds out its own tenth of the papers.

    Copies among a model's topics are left as they are, because they show a count to be too high.
    """
    rows = np.flatnonzero(batch.lengths())
    if too_small(len(rows), batch.terms) or count > most_topics(len(rows)):
        return None
    by_hash = np.argsort(
        [zlib.crc32(f"{seed} {paper}".encode()) for paper in batch.paper_ids[rows]]
    )
    weigh = choose_weighting(batch.usage(), len(rows), method)
    models, perplexities = [], []
    for repeat in range(repeats):
        held_out = np.sort(rows[by_hash[repeat % FOLDS :: FOLDS]])
        training = batch.counts[np.setdiff1d(rows, held_out)]
        recipe, matrix = Recipe(count, method, seed + repeat), weigh(training)
        models.append(recipe.train(matrix, recipe.start(matrix, 0))[0])
        perplexities += perplexity(models[-1], weigh, training, batch.counts[held_out], seed)
    return Scores(
        c_v=fmean(windows(batch, model, coherence.C_V_WINDOW).c_v() for model in models),
        npmi=fmean(windows(batch, model, coherence.NPMI_WINDOW).npmi() for model in models),
        diversity=fmean(diversity(coherence.top_terms(m.topics)) for m in models),
        stability=fmean(agreement(*two) for two in combinations(models, 2))
        if repeats > 1
        else None,
        perplexity=fmean(perplexities) if perplexities else None,
    )


def perplexity(
    model: Model, weigh: Weighting, training: csr_array, held_out: csr_array, seed: int
) -> list[float]:
    """Half of each held-out paper's tokens give its topics, which predict the other half."""
    seen = np.random.default_rng(seed).binomial(held_out.data.astype(np.int64), SHOWN_SHARE)
    shown = with_values(held_out, seen.astype(np.float32))
    hidden = with_values(held_out, held_out.data - shown.data)
    if not hidden.sum():
        return []
    tokens = lda.assign(training, lda.infer(weigh(training), model), model.topics).by_term
    real = Model(lda.to_topics(tokens), model.prior)
    by_paper = lda.assign(shown, lda.infer(shown, real), real.topics).by_paper
    fitted = lda.assign(hidden, lda.rows_to_one(by_paper + real.prior), real.topics).fitted
    return [float(np.exp(-lda.log_likelihood(hidden, fitted) / hidden.sum()))]


def agreement(one: Model, other: Model) -> float:
    """The share of top terms in common, with topics paired one to one as well as they can be."""
    from scipy.optimize import linear_sum_assignment

    ours, theirs = (list(map(set, coherence.top_terms(model.topics))) for model in (one, other))
    shared = np.array([[len(a & b) / len(a) for b in theirs] for a in ours])
    return float(shared[linear_sum_assignment(shared, maximize=True)].mean())
