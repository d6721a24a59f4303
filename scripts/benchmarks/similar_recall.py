"""Measures how many of the exact ten nearest papers a finished result's `similar` table has.

similar_recall.py OUT [--sample 1000]
"""

import argparse
import heapq
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termatlas.similar.neighbours import MIN_COSINE, NEIGHBOURS, across_languages, as_matrix
from termatlas.store import parquet
from termatlas.store.result import Result, open_result

ROUNDING = 1e-4  # a paper that ties with the tenth is as good as the tenth


def exact_scores(result: Result, size: int) -> dict[str, list[float]]:
    """For a random sample of papers, the best scores against every other, a part at a time."""
    files = parquet.list_parts(result.stage_folder("similar") / "vectors")
    ids = [name for f in files for name in parquet.read_file(f, ["paper_id"])[0].to_pylist()]
    chosen = np.random.default_rng(0).permutation(sorted(ids))[:size].tolist()
    sample = pa.concat_tables(
        parquet.read_file(file).filter(pc.field("paper_id").isin(chosen)) for file in files
    )
    best: dict[str, list[float]] = defaultdict(list)
    for part in map(parquet.read_file, files):
        cosines = as_matrix(sample["vector"]) @ as_matrix(part["vector"]).T
        is_self, is_own_language = (
            sample[name].to_numpy()[:, None] == part[name].to_numpy()
            for name in ("paper_id", "language")
        )
        scores = np.where(is_own_language, cosines, across_languages(cosines))
        scores[is_self | (cosines < MIN_COSINE)] = 0
        tops = np.sort(scores)[:, -NEIGHBOURS:].tolist()
        for paper, top in zip(sample["paper_id"].to_pylist(), tops, strict=True):
            best[paper] = heapq.nlargest(NEIGHBOURS, filter(None, best[paper] + top))
    return {paper: scores for paper, scores in best.items() if scores}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("out")
    parser.add_argument("--sample", type=int, default=1000)
    args = parser.parse_args()
    result = open_result(args.out)
    exact = exact_scores(result, args.sample)
    found = sum(
        row["score"] >= exact[row["paper_id"]][-1] - ROUNDING
        for part in result.parts("similar", ["paper_id", "score"])
        for row in part.filter(pc.field("paper_id").isin(list(exact))).to_pylist()
    )
    share = found / sum(map(len, exact.values()))
    print(f"{share:.1%} of the exact {NEIGHBOURS} nearest, for {len(exact)} papers")


if __name__ == "__main__":
    main()
