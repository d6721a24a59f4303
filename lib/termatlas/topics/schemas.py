"""The topics stage's own tables, beside the public ones. All are partitioned by model."""

import pyarrow as pa

from termatlas.store.schemas import INT, LONG, MODEL, REAL, TEXT, schema

ALL_YEARS = "all"

# A row for each term of a model, sorted by term. `count` is of real tokens.
MODEL_TERMS = schema(
    **MODEL, term=TEXT, written=TEXT, count=LONG, probabilities=pa.list_(pa.float32())
)
MODEL_PAPERS = schema(**MODEL, paper_id=TEXT, tokens=LONG)

MODEL_SCHEMAS = {
    "model_terms": MODEL_TERMS,
    "model_papers": MODEL_PAPERS,
    # For the trends stage, of all-years models only. `tokens` is the term's in each topic's papers.
    "topic_usage": schema(**MODEL, term=TEXT, tokens=pa.list_(pa.float32())),
    "topic_years": schema(**MODEL, topic=INT, year=INT, share=REAL, papers=INT),
}
