"""A finished result's model, as pyLDAvis takes it."""

from typing import Any

import numpy as np
from scipy.special import entr

from termatlas.store import parquet
from termatlas.store.result import Result
from termatlas.topics.matrices import model_terms
from termatlas.topics.schemas import MODEL_PAPERS


def pyldavis_inputs(result: Result, language: str, scope: str | int) -> dict[str, Any]:
    """Keyword arguments for pyLDAvis.prepare, which keep the tables' topic numbers and shares."""
    terms, topics = model_terms(result, language, scope)
    model: dict[str, Any] = {"language": language, "scope": scope}
    papers = parquet.read_table(
        result.stage_folder("topics") / "model_papers", MODEL_PAPERS, **model
    )
    shares = result.table("paper_topics", ["share"], **model)["share"].to_numpy()
    shown = result.table("topic_terms", ["term", "display"], **model).to_pydict()
    return {
        "topic_term_dists": topics,
        "doc_topic_dists": shares.reshape(len(papers), len(topics)),
        "doc_lengths": papers["tokens"].to_numpy(),
        "vocab": distinct_names(terms["term"].to_pylist(), dict(zip(*shown.values(), strict=True))),
        "term_frequency": terms["count"].to_numpy(),
        "mds": topic_map,
        "sort_topics": False,
        "n_jobs": 1,
    }


def distinct_names(terms: list[str], displays: dict[str, str]) -> list[str]:
    """pyLDAvis tells terms apart by name, so a display form that is taken yields to the key."""
    taken = set(terms)
    names = []
    for term in terms:
        name = displays.get(term, term)
        names.append(term if name in taken else name)
        taken.add(name)
    return names


def topic_map(topics: Any) -> np.ndarray:
    """Two coordinates a topic: classical scaling of Jensen-Shannon divergences, as in pyLDAvis.

    pyLDAvis's own uses `eig`, whose complex results its JSON cannot hold.
    """
    topics = np.asarray(topics, np.float64)
    own = entr(topics).sum(axis=1)
    mixed = np.stack([entr((topics + topic) / 2).sum(axis=1) for topic in topics])
    divergences = mixed - (own[:, None] + own) / 2
    centring = np.eye(len(topics)) - 1 / len(topics)
    values, vectors = np.linalg.eigh(-centring @ divergences**2 @ centring / 2)
    axes = (vectors * np.sqrt(values.clip(0)))[:, :-3:-1]
    return axes * np.where(axes[0] < 0, -1, 1)
