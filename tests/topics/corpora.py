"""Made-up papers whose subjects are known."""

import numpy as np
import pyarrow as pa

from termatlas.topics.papers import encode_all_terms

SUBJECT_TERMS = 40
COMMON_TERMS = 30


def planted(papers, subjects, length=120, seed=0):
    """Records of tokens: half from the paper's subject, and half from words that all share."""
    random = np.random.default_rng(seed)
    zipf = 1 / np.arange(3, SUBJECT_TERMS + 3)
    records = []
    for number in range(papers):
        subject = number % subjects
        own = random.choice(SUBJECT_TERMS, length // 2, p=zipf / zipf.sum())
        tokens = [f"s{subject}x{term}" for term in own]
        tokens += [f"c{term}" for term in random.integers(COMMON_TERMS, size=length // 2)]
        records.append(
            {
                "id": f"{subject}-{number}",
                "language": "en",
                "tokens": random.permutation([*tokens, f"only{number}"]).tolist(),
            }
        )
    return records


def subject_of(paper_id):
    return int(paper_id.partition("-")[0])


def as_batch(texts, ids=None):
    """The batch, and its terms."""
    ids = ids or [f"{number:04}" for number in range(len(texts))]
    table = pa.table({"paper_id": ids, "terms": pa.array(texts, pa.list_(pa.string()))})
    batch, terms = encode_all_terms(table)
    return batch, terms.to_pylist()


def planted_batch(*arguments, **options):
    records = planted(*arguments, **options)
    return as_batch([r["tokens"] for r in records], [r["id"] for r in records])
