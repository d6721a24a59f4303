"""What the count stage hands to the later ones."""

import pyarrow as pa

from termatlas.store.schemas import INT, LONG, TEXT, TEXTS, schema

VOCABULARY = schema(language=TEXT, term=TEXT, written=TEXT, papers=INT, count=LONG)
DOCUMENTS = schema(
    language=TEXT,
    year=INT,
    paper_id=TEXT,
    terms=TEXTS,  # in the order of the text, those outside the vocabulary too
    # CountVectorizer's vector: rising positions in the language's sorted vocabulary, and counts.
    term_numbers=pa.list_(INT),
    term_counts=pa.list_(INT),
)
