"""Which files are inputs, going by their names."""

CATALOGUE = "catalogue.csv"
DOCUMENT_SUFFIXES = (".pdf", ".html", ".htm", ".xhtml", ".docx", ".txt")
RECORD_SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet")
# A record needs one of these.
CONTENT_FIELDS = ("text", "abstract", "title", "tokens")


def is_document(name: str) -> bool:
    """A file that holds one paper."""
    return name.lower().endswith(DOCUMENT_SUFFIXES)


def is_records(name: str) -> bool:
    """A file that holds a paper a row."""
    return name.lower().removesuffix(".gz").endswith(RECORD_SUFFIXES)


def suffix_of(name: str) -> str:
    """ "csv" for "a.CSV.gz"."""
    return name.lower().removesuffix(".gz").rpartition(".")[2]
