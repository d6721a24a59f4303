"""termatlas turns Russian and English papers into a map of their field.

Each function imports what it needs when it is called, so that commands start quickly.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from logging import getLogger
from typing import TYPE_CHECKING, Any

from termatlas.errors import RejectedError, RunError, UserError

if TYPE_CHECKING:
    import pandas as pd

    from termatlas.keyphrases.extract import Keyphrase
    from termatlas.paper import Paper
    from termatlas.paths import Location
    from termatlas.store.result import Result

__all__ = [
    "RejectedError",
    "RunError",
    "UserError",
    "extract_keyphrases",
    "lemmatize",
    "load_table",
    "pyldavis_inputs",
    "read_paper",
    "run",
]


def run(
    inputs: Location | Iterable[Location],
    out: Location,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    keep_settings: bool | None = None,
) -> Result:
    """Does what `termatlas run` does. `settings` is like {"topics.count": 8}."""
    from termatlas.pipeline import run_pipeline, settings_for

    listed = inputs if isinstance(inputs, Iterable) and not isinstance(inputs, str) else [inputs]
    chosen = settings_for(out, config, settings or {}, keep_settings, getLogger(__name__).warning)
    return run_pipeline(listed, out, chosen)


def read_paper(path: Location) -> Paper:
    """Reads a PDF, HTML, DOCX or text file as a run does, or raises RejectedError."""
    from termatlas.sources.single import read_one

    return read_one(path)


def lemmatize(words: Sequence[str], language: str) -> list[str]:
    """The lemmas of one sentence's words. `language` is "ru" or "en"."""
    from termatlas import morphology

    return morphology.lemmatize(words, language)


def extract_keyphrases(text_or_paper: str | Paper, top: int = 15) -> list[Keyphrase]:
    """The best phrases of one text, each with its score."""
    from termatlas.keyphrases import extract

    return extract.extract_keyphrases(text_or_paper, top)


def load_table(out: Location, name: str) -> pd.DataFrame:
    """One of a result's tables."""
    from termatlas.store.result import open_result

    return open_result(out).table(name).to_pandas(integer_object_nulls=True)


def pyldavis_inputs(out: Location, language: str, scope: str | int = "all") -> dict[str, Any]:
    """Keyword arguments for `pyLDAvis.prepare`."""
    from termatlas.store.result import open_result
    from termatlas.topics import ldavis

    return ldavis.pyldavis_inputs(open_result(out), language, str(scope))
