"""A finished result's topic-term matrices. Needs no JVM."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termatlas.errors import UserError
from termatlas.store import parquet
from termatlas.store.result import Result
from termatlas.topics.schemas import MODEL_TERMS


def model_terms(result: Result, language: str, scope: str | int) -> tuple[pa.Table, np.ndarray]:
    """A model's term, written and count columns, and its topics-by-terms probabilities."""
    folder = result.stage_folder("topics") / "model_terms"
    table = parquet.read_table(folder, MODEL_TERMS, language=language, scope=scope)
    if not len(table):
        raise UserError(no_such_model(result, language, scope))
    probabilities = pc.list_flatten(table["probabilities"]).to_numpy().reshape(len(table), -1)
    topics = probabilities.T.astype(np.float64)
    return table.select(["term", "written", "count"]), topics / topics.sum(axis=1, keepdims=True)


def scopes_by_language(result: Result) -> dict[str, list[str]]:
    scopes: dict[str, list[str]] = {}
    for model in result.table("models", ["language", "scope"]).to_pylist():
        scopes.setdefault(model["language"], []).append(model["scope"])
    return scopes


def no_such_model(result: Result, language: str, scope: str | int) -> str:
    scopes = scopes_by_language(result)
    if not scopes:
        return f"{result.out} has no topic model: its papers were too few."
    if language not in scopes:
        return f"{result.out} has no model in language {language}. It has: {', '.join(scopes)}."
    return (
        f"{result.out} has no {language} model of {scope}. It has: {', '.join(scopes[language])}."
    )


def topic_term_matrix(result: Result, language: str, scope: str | int) -> pa.Table:
    """A row for each term, with its probability in topic_1, topic_2 and so on."""
    terms, topics = model_terms(result, language, scope)
    columns = {f"topic_{number}": topic for number, topic in enumerate(topics, 1)}
    return pa.table({"term": terms["term"], **columns})
