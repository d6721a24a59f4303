"""`termatlas keyphrases`, `evaluate` and `train`: from the user's inputs to their answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from termatlas.errors import UserError
from termatlas.keyphrases.evaluation import Estimate, Evaluation, Lengths, evaluate
from termatlas.keyphrases.ranker import load_ranker
from termatlas.keyphrases.training import train, training_papers
from termatlas.paper import Paper
from termatlas.paths import Location, locate, write_bytes
from termatlas.settings import Settings
from termatlas.sources.kinds import is_document
from termatlas.sources.load import Loaded, Rejected, load_papers

Warn = Callable[[str], None]


def evaluate_inputs(
    inputs: Iterable[Location], settings: Settings, warn: Warn, split: str | None = None
) -> list[Evaluation]:
    """A record's collection is its `collection` field, or else its file. Documents make one."""
    collections: dict[str, list[Paper]] = {}
    for item in usable(inputs, warn, split):
        file = "papers" if is_document(item.source) else locate(item.source.rpartition(":")[0]).name
        collections.setdefault(str(item.fields.get("collection") or file), []).append(item.paper)
    return evaluate(collections, settings)


def train_on_inputs(
    inputs: Iterable[Location],
    out: Location,
    settings: Settings,
    warn: Warn,
    split: str | None = None,
) -> str:
    """Writes the ranker to `out`, and returns a line that says so."""
    path, start = locate(out), load_ranker(settings.keyphrases.ranker)
    if path.is_dir():
        raise UserError(f"{out} is a folder. Name a file, such as ranker.npz.")
    if path.exists():
        try:
            load_ranker(str(path))
        except UserError:
            raise UserError(f"{out} exists and is not a ranker. Name another file.") from None
    papers = training_papers(item.paper for item in usable(inputs, warn, split))
    write_bytes(path, train(papers, start, settings.seed).to_bytes())
    return f"Trained on {len(papers)} papers. Use it with --set keyphrases.ranker={out}"


def usable(inputs: Iterable[Location], warn: Warn, split: str | None) -> Iterator[Loaded]:
    found = False
    for item in load_papers(inputs):
        if isinstance(item, Rejected):
            warn(f"Skipped {item.source}: {item.error}")
        elif split is None or str(item.fields.get("split")) == split:
            found = True
            yield item
    if split is not None and not found:
        raise UserError(f"No record has the split {split}.")


def render_evaluations(evaluations: Sequence[Evaluation]) -> str:
    return "\n\n".join("\n".join(lines_of(evaluation)) for evaluation in evaluations)


def lines_of(result: Evaluation) -> Iterator[str]:
    by_length = ", ".join(f"{size}: {count}" for size, count in result.phrases_by_length.items())
    yield f"{result.collection}: {result.papers} papers"
    if result.trained_on:
        yield f"  The ranker was trained on {result.trained_on} of them: its figures are too high."
    yield f"  Words in a text:       {render_lengths(result.texts)}"
    yield f"  Words in a keyphrase:  {render_lengths(result.phrases)}"
    yield f"  Keyphrases by length:  {by_length}"
    yield f"  Keyphrases in the text {result.in_text}%, candidate recall {result.candidate_recall}%"
    yield ""
    yield f"  {'method':<9}{'at':>3}   {'precision':<19}{'recall':<19}F1 (95% interval)"
    for score in result.scores:
        figures = "".join(map(render_estimate, (score.precision, score.recall, score.f1)))
        yield f"  {score.method:<9}{score.cut:>3}   {figures}".rstrip()


def render_lengths(lengths: Lengths) -> str:
    spread = f"{lengths.least} to {lengths.most}, mean {lengths.mean}"
    return f"{spread}, total {lengths.total}, vocabulary {lengths.vocabulary}"


def render_estimate(estimate: Estimate) -> str:
    return f"{estimate.value:4.1f} ({estimate.low:.1f}-{estimate.high:.1f})".ljust(19)
