"""The files that a run offers for the next one. One that the user has edited is theirs."""

import hashlib
from collections.abc import Iterator
from itertools import count

from termatlas.paths import write_bytes
from termatlas.settings import as_toml, non_default
from termatlas.store.result import Result

STOP_WORDS = "suggested-stop-words.txt"
TUNED_SETTINGS = "tuned.toml"


def write_advice(
    result: Result, earlier: Result | None, stop_list: list[str], tuned: bool
) -> dict[str, dict[str, str]]:
    """For the manifest: the name that each file got, and the digests of all that we wrote."""
    digests = written_before(earlier, stop_list) if earlier else {}

    def may_replace(name: str, data: bytes) -> bool:
        path = result.out / name
        if str(path) == result.settings.topics.stop_list:
            return False
        return not path.exists() or digest(path.read_bytes()) in (digests.get(name), digest(data))

    names = {}
    for usual, data in advice(result, stop_list, tuned).items():
        name = names[usual] = next(name for name in names_for(usual) if may_replace(name, data))
        write_bytes(result.out / name, data)
        digests[name] = digest(data)
    return {"names": names, "digests": digests}


def written_before(earlier: Result, stop_list: list[str]) -> dict[str, str]:
    """A manifest without digests still tells what its run would have written."""
    if "advice" in earlier.manifest:
        return dict(earlier.manifest["advice"]["digests"])
    tables = earlier.manifest["tables"]
    files = advice(earlier, stop_list, "tuning" in tables) if "stop_suggestions" in tables else {}
    return {name: digest(data) for name, data in files.items()}


def advice(result: Result, stop_list: list[str], tuned: bool) -> dict[str, bytes]:
    files = {STOP_WORDS: stop_words_file(result, stop_list)}
    if tuned:
        tuning = result.stage_summary("tuning")
        values = non_default(result.settings) | tuning["recommended"]
        files[TUNED_SETTINGS] = f"# {tuning['reason']}\n{as_toml(values)}"
    return {name: text.encode() for name, text in files.items()}


def stop_words_file(result: Result, stop_list: list[str]) -> str:
    """It repeats the list in use, so that it can replace it."""
    suggested = result.table("stop_suggestions")["display"].to_pylist()
    lines = [
        "# Copy this file, delete the lines that you disagree with, and run again with",
        "#   --set topics.stop_list=YOUR_COPY",
        *(["", "# Your list so far", *stop_list] if stop_list else []),
        *["", "# Terms that are common in every topic", *suggested],
    ]
    return "\n".join([*lines, ""])


def names_for(usual: str) -> Iterator[str]:
    yield usual
    if usual == STOP_WORDS:
        yield (usual := "more-stop-words.txt")
    yield from (usual.replace(".", f"-{number}.") for number in count(2))


def digest(data: bytes) -> str:
    return hashlib.sha1(data).hexdigest()
