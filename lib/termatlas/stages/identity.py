"""Which papers share an id, and which are versions of one paper.

A paper is known here by its number: its shard's, and then its row. Only the exceptions that Spark
finds come to the driver.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from termatlas.sources import duplicates
from termatlas.stages.cluster import collect, mapped
from termatlas.store.schemas import FLAG, INT, LONG, TEXT, schema

PAPERS = schema(
    number=LONG, paper_id=TEXT, year=INT, length=LONG, has_text=FLAG, signature=pa.binary()
)
PAIRS = schema(number=LONG, other=LONG)
BANDS = schema(number=LONG, likeness=LONG, bands=pa.list_(LONG))

# A paper is compared with this many others in a bucket, so that boilerplate costs linear time.
BUCKET_REACH = 4


def new_ids(papers: DataFrame) -> dict[int, str]:
    """The second paper with the id "a" becomes "a#2", or "a#3" if that is someone's own."""
    namesakes = Window.partitionBy(F.regexp_replace("paper_id", r"(#\d+)+$", ""))
    counted = papers.select("number", "paper_id", F.count("*").over(namesakes).alias("namesakes"))
    clashing = sorted(counted.where(F.col("namesakes") > 1).collect())
    taken = {row.paper_id for row in clashing}
    uses: Counter[str] = Counter()
    renamed = {}
    for number, name, _ in clashing:
        uses[name] += 1
        if uses[name] > 1:
            while f"{name}#{uses[name]}" in taken:
                uses[name] += 1
            renamed[number] = f"{name}#{uses[name]}"
    return renamed


def originals(papers: DataFrame) -> dict[int, tuple[int, str]]:
    """For each duplicate, the number and id of the version that counts: earliest, then longest.

    A record that is only a title never stands for one that has more.
    """
    pairs = version_pairs(papers)
    if not len(pairs):
        return {}
    number, group = duplicates.groups(pairs["number"].to_numpy(), pairs["other"].to_numpy())
    members = pa.table({"number": number, "group": group}).to_pandas()
    versions = papers.join(F.broadcast(papers.sparkSession.createDataFrame(members)), "number")
    best_first = Window.partitionBy("group").orderBy(
        F.desc("has_text"), F.asc_nulls_last("year"), F.desc("length"), "paper_id", "number"
    )
    kept = (F.first(name).over(best_first) for name in ("number", "paper_id"))
    found = versions.select("number", *kept).collect()
    return {number: (original, name) for number, original, name in found if number != original}


def version_pairs(papers: DataFrame) -> pa.Table:
    first = papers.select("number", "signature")
    second = first.toDF("other", "other_signature")
    compared = candidate_pairs(first).join(first, "number").join(second, "other")
    return collect(mapped(compared, only_versions, PAIRS), PAIRS)


def candidate_pairs(signed: DataFrame) -> DataFrame:
    """Papers that agree in a band of their signatures."""
    bands = mapped(signed, with_bands, BANDS).withColumn("band", F.explode("bands")).drop("bands")
    bands = bands.where(F.col("band") != duplicates.NO_BAND)
    bucket = Window.partitionBy("band").orderBy("likeness", "number")
    following = (F.lead("number", step + 1).over(bucket) for step in range(BUCKET_REACH))
    near = bands.select("number", F.array(*following).alias("near"))
    near = near.where(F.col("near")[0].isNotNull())
    return near.select("number", F.explode("near").alias("other")).dropna().distinct()


def with_bands(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    for batch in batches:
        signatures = duplicates.parsed(batch["signature"].to_pylist())
        bands = duplicates.bands(signatures)
        lists = pa.FixedSizeListArray.from_arrays(np.ravel(bands), bands.shape[1])
        yield pa.table([batch["number"], duplicates.likeness(signatures), lists], BANDS.names)


def only_versions(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    for batch in batches:
        sides = (duplicates.parsed(batch[n].to_pylist()) for n in ("signature", "other_signature"))
        yield pa.table(batch.filter(duplicates.are_versions(*sides)))
