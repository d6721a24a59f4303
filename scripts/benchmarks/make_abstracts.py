"""Makes a large file of abstracts: the real ones of some sets, and then mixed ones.

A mixed abstract has a title and sentences from different papers of one field.
"""

import argparse
import gzip
import json
import random
from collections import defaultdict
from pathlib import Path

SENTENCES = 6
YEARS = range(2001, 2021)
LEAST_FIELD = 200  # papers; the mixes of fewer would be taken for copies of each other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="gzipped JSON Lines")
    parser.add_argument("--papers", type=int, default=250_000)
    arguments = parser.parse_args()
    chance = random.Random(0)

    real, fields = [], defaultdict(list)
    for path in arguments.sets:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for row in map(json.loads, file):
                if row.get("title") and row.get("abstract"):
                    field = path, row.get("language"), row.get("subdomain") or row.get("domain")
                    real.append((row, field))
                    fields[field].append(row)
    mixable = [field for _, field in real if len(fields[field]) >= LEAST_FIELD]

    for number in range(arguments.papers):
        if number < len(real):
            title, abstract = real[number][0]["title"], real[number][0]["abstract"]
        else:
            first, *others = chance.sample(fields[chance.choice(mixable)], SENTENCES + 1)
            title = first["title"]
            abstract = ". ".join(chance.choice(row["abstract"].split(". ")) for row in others)
        record = {"id": number, "year": chance.choice(YEARS), "title": title, "abstract": abstract}
        print(json.dumps(record, ensure_ascii=False))


if __name__ == "__main__":
    main()
