"""Stage `similar`: each paper's neighbours, the bilingual glossary and the search index.

Tasks count the terms of groups of shards. One task joins the counts into the lexicon. Tasks then
weigh their papers, and last of all look up neighbours, each task for its share of the papers.
"""

import math
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
import pyarrow as pa
from upath import UPath

from termatlas.paths import locate, write_bytes
from termatlas.settings import SimilarSettings
from termatlas.similar import arrays, neighbours
from termatlas.similar.bridge import build_lexicon, links_of
from termatlas.similar.census import take_census
from termatlas.similar.dictionary import (
    common_words,
    dictionary_files,
    in_lemmas,
    read_dictionary,
)
from termatlas.similar.labels import labeller
from termatlas.similar.profiles import Lexicon, Profiles, profiles_of
from termatlas.similar.search import LEXICON, PROFILES
from termatlas.similar.translations import KeywordLists, keyword_lists, mine_translations
from termatlas.similar.uses import Uses, count_uses, paper_terms
from termatlas.stages.corpus import Corpus, Shard
from termatlas.stages.similar_methods import Method, choose_method
from termatlas.stages.stage import Output, Run, Summary
from termatlas.stages.versions import file_version
from termatlas.store import parquet
from termatlas.store.schemas import NEIGHBOURS, TABLES

SHARDS_PER_GROUP = 10
# Every task that looks up neighbours loads the whole index, so there are few.
PAPERS_PER_TASK, MIN_PAPERS_TO_SPLIT = 20_000, 500
WORK = "work"

Group = tuple[str, list[Shard]]


def similar(run: Run, corpus: Corpus, counted: Output) -> Output:
    settings = run.settings.similar
    method = choose_method(run, corpus, counted)
    files = dictionary_files(locate(settings.dictionary)) if settings.dictionary else []
    papers = sum(sum(by_year.values()) for by_year in corpus.counts.values())

    def build(folder: UPath) -> Summary:
        groups = grouped(corpus.shards)
        names = [name for name, _ in groups]
        documents = parts_by_shard(counted.folder / "documents")
        jobs = [(name, [(s, documents[s.name]) for s in shards]) for name, shards in groups]
        run.cluster.map(lambda job: write_uses(folder, *job), jobs)
        summary = run.cluster.call(partial(write_lexicon, folder, names, settings, method))
        run.cluster.map(partial(write_profiles, folder, method), groups)
        find = partial(write_neighbours, folder, names, counted.folder, method)
        found, foreign = np.sum(run.cluster.map(find, shares(papers)), axis=0)
        shown = (foreign[found > 0] / found[found > 0]).round(4).tolist()
        folder.fs.rm((folder / WORK).path, recursive=True)
        return {"method": settings.method, "other_language_share": shown} | summary

    versions = [file_version(str(file)) for file in files]
    return run.stage("similar", [corpus.key, counted.key, versions, method.key], build)


def grouped(shards: list[Shard]) -> list[Group]:
    count = min(len(shards), 2 * math.ceil(len(shards) / SHARDS_PER_GROUP / 2))
    return [(f"{number:05}", shards[number::count]) for number in range(count)]


def shares(papers: int) -> list[range]:
    tasks = 2 * math.ceil(papers / PAPERS_PER_TASK / 2) if papers >= MIN_PAPERS_TO_SPLIT else 1
    return [range(papers * task // tasks, papers * (task + 1) // tasks) for task in range(tasks)]


def parts_by_shard(folder: UPath) -> dict[str, list[UPath]]:
    parts: dict[str, list[UPath]] = {}
    for path in parquet.list_parts(folder):
        parts.setdefault(path.stem.removeprefix("part-"), []).append(path)
    return parts


def write_uses(folder: UPath, name: str, shards: list[tuple[Shard, list[UPath]]]) -> None:
    paper_ids, languages, years, counts, keywords = [], [], [], [], []
    for shard, parts in shards:
        terms: dict[str, np.ndarray] = {}
        for part in parts:
            table = parquet.read_file(part, ["paper_id", "terms"])
            terms.update(zip(table["paper_id"].to_pylist(), table["terms"].to_numpy(), strict=True))
        for row, paper in zip(shard.roster().to_pylist(), shard.papers(), strict=True):
            paper_ids.append(row["paper_id"])
            languages.append(row["language"])
            years.append(row["year"])
            counts.append(paper_terms(paper, terms[row["paper_id"]].tolist()))
            keywords.append(keyword_lists(paper))
    arrays.save(count_uses(counts, paper_ids, languages, years), folder / WORK / f"{name}.npz")
    write_bytes(folder / WORK / f"{name}.json", msgspec.json.encode(list(filter(None, keywords))))


def write_lexicon(
    folder: UPath, names: list[str], settings: SimilarSettings, method: Method
) -> Summary:
    census = take_census(arrays.load(Uses, folder / WORK / f"{name}.npz") for name in names)
    entries = in_lemmas(read_dictionary(locate(settings.dictionary))) if settings.dictionary else []
    entries += common_words() + method.translations(folder, census)

    stored = ((folder / WORK / f"{name}.json").read_bytes() for name in names)
    keywords = [
        pair for data in stored for pair in msgspec.json.decode(data, type=list[KeywordLists])
    ]
    glossary = mine_translations(keywords, links_of(entries) if keywords else {})
    table = pa.Table.from_pylist([row._asdict() for row in glossary], TABLES["translations"])
    parquet.write_part(table, folder / "translations", "0")
    entries += [row.entry for row in glossary]

    lexicon = build_lexicon(census, links_of(entries))
    arrays.save(lexicon, folder / LEXICON)
    prepared = method.prepare(folder / WORK, census, lexicon, entries)
    return {"translations": len(glossary)} | prepared


def write_profiles(folder: UPath, method: Method, group: Group) -> None:
    name, shards = group
    uses = arrays.load(Uses, folder / WORK / f"{name}.npz")
    lexicon = arrays.load(Lexicon, folder / LEXICON)
    arrays.save(profiles_of(uses, lexicon), folder / PROFILES / f"{name}.npz")
    if method.vector_weight:
        vectors = method.vectors(folder / WORK, shards, uses, lexicon)
        arrays.save(arrays.Rows(vectors), folder / WORK / f"{name}-vectors.npz")


def write_neighbours(
    folder: UPath, names: list[str], counted_folder: UPath, method: Method, papers: range
) -> np.ndarray:
    """Gives, for each rank, how many neighbours it has and how many are in the other language."""
    space, show = load_space(folder, names, method.vector_weight), labeller(counted_folder)
    paper_ids = pa.array(space.paper_ids, pa.string())
    tallies = np.zeros((2, neighbours.NEIGHBOURS + 1))
    overall, foreign = [], []
    for found in neighbours.nearest(space, papers):
        columns = [
            paper_ids.take(found.paper),
            found.rank,
            paper_ids.take(found.other),
            found.score,
        ]
        table = pa.table([*columns, neighbours.shared_terms(space, found, show)], schema=NEIGHBOURS)
        is_near = found.rank <= neighbours.NEIGHBOURS
        overall.append(table.filter(is_near))
        reranked = table.set_column(1, "rank", pa.array(found.foreign_rank, pa.int32()))
        foreign.append(reranked.filter(found.foreign_rank > 0))
        is_foreign = space.languages[found.paper] != space.languages[found.other]
        np.add.at(tallies[0], found.rank[is_near], 1)
        np.add.at(tallies[1], found.rank[is_near & is_foreign], 1)
    for name, tables in (("similar", overall), ("similar_other_language", foreign)):
        parquet.write_part(pa.concat_tables(tables), folder / name, f"{papers.start:09}")
    return tallies


def load_space(folder: UPath, names: list[str], vector_weight: float) -> neighbours.Space:
    parts = (arrays.load(Profiles, folder / PROFILES / f"{name}.npz") for name in names)
    space = neighbours.term_space(parts)
    if not vector_weight:
        return space
    stored = [arrays.load(arrays.Rows, folder / WORK / f"{name}-vectors.npz") for name in names]
    vectors = neighbours.comparable(np.vstack([part.rows for part in stored]), space.languages)
    return replace(space, vectors=vectors, vector_weight=vector_weight)
