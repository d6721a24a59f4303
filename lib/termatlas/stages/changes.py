"""What a refresh changed."""

from typing import Any

from termatlas.store import parquet
from termatlas.store.result import Result


def changes(old: Result | None, new: Result) -> dict[str, Any]:
    """The ids of added, edited and removed papers, and the earlier topic that each continues."""
    from termatlas.topics.continuity import continued_topics

    before, after = inventory(old) if old else {}, inventory(new)
    papers = {
        "added": [paper for paper in after if paper not in before],
        "edited": [paper for paper in after if before.get(paper, after[paper]) != after[paper]],
        "removed": [paper for paper in before if paper not in after],
    }
    had_topics = old is not None and "topics" in old.manifest["stages"]
    return {"papers": papers, "topics": continued_topics(old, new) if old and had_topics else []}


def inventory(result: Result) -> dict[str, str]:
    table = parquet.read_file(result.stage_folder("papers") / "inventory.parquet")
    return dict(zip(table["paper_id"].to_pylist(), table["digest"].to_pylist(), strict=True))
