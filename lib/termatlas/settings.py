"""The settings of a run: their defaults, and how a TOML file and --set change them."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import msgspec.inspect
import tomli_w
from msgspec import Meta, Struct

from termatlas.decoding import read_text
from termatlas.errors import UserError
from termatlas.paths import Location, is_local, locate

MAX_TOPICS, MAX_SUBJECTS = 500, 200

Positive = Annotated[int, Meta(ge=1)]


class TopicSettings(Struct, frozen=True):
    count: Annotated[int, Meta(ge=2, le=MAX_TOPICS)] | Literal["auto"] = 5
    no_below: Positive = 2
    no_above: Annotated[float, Meta(gt=0, le=1)] = 0.75
    stop_list: str | None = None
    engine: Literal["auto", "mllib", "task"] = "auto"
    # "plain" is the published method: raw counts, random starts, the best of 3 by C_v.
    method: Literal["weighted", "plain"] = "weighted"


class MorphologySettings(Struct, frozen=True):
    engine: Literal["embedded", "sparknlp"] = "embedded"
    jar: str | None = None
    model_ru: str | None = None
    model_en: str | None = None


class KeyphraseSettings(Struct, frozen=True):
    method: Literal["learned", "features", "kea", "tfidf", "topical"] = "learned"
    ranker: str | None = None
    informal: bool = False


class SimilarSettings(Struct, frozen=True):
    method: Literal["terms", "encoder", "vectors"] = "terms"
    dictionary: str | None = None
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    vectors_ru: str | None = None
    vectors_en: str | None = None
    bridge: Literal["projection", "translation", "vecmap", "aligned"] = "projection"


class SubjectSettings(Struct, frozen=True):
    count: Annotated[int, Meta(ge=2, le=MAX_SUBJECTS)] | Literal["auto"] = "auto"


class Settings(Struct, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    topics: TopicSettings = TopicSettings()
    morphology: MorphologySettings = MorphologySettings()
    keyphrases: KeyphraseSettings = KeyphraseSettings()
    similar: SimilarSettings = SimilarSettings()
    subjects: SubjectSettings = SubjectSettings()


FILE_KEYS = (
    "topics.stop_list",
    "morphology.jar",
    "keyphrases.ranker",
    "similar.dictionary",
    "similar.vectors_ru",
    "similar.vectors_en",
)
# These name a folder if there is one, and otherwise a published model.
MODEL_KEYS = ("morphology.model_ru", "morphology.model_en", "similar.encoder")


def load_settings(
    config: Location | None = None, overrides: Mapping[str, Any] | None = None
) -> Settings:
    """The defaults, then the file `config`, then `overrides` such as {"topics.count": 8}."""
    values = read_config(config) if config else {}
    return settings_from(values | dict(flatten(overrides or {})))


def settings_from(values: dict[str, Any]) -> Settings:
    """A key that is left out or has no value is at its default."""
    known = by_key(Settings())
    nested: dict[str, Any] = {}
    for key, value in values.items():
        if key not in known:
            raise UserError(f"Unknown setting {key}. The nearest is {nearest(key, known)}.")
        group, _, name = key.rpartition(".")
        if value not in (None, ""):
            (nested.setdefault(group, {}) if group else nested)[name] = settled(key, value)
    return validated(nested, values)


def by_key(settings: Settings) -> dict[str, Any]:
    return dict(flatten(msgspec.to_builtins(settings)))


def differences(old: Settings, new: Settings) -> list[dict[str, Any]]:
    before = by_key(old)
    return [
        {"setting": key, "old": before[key], "new": value}
        for key, value in by_key(new).items()
        if value != before[key]
    ]


def non_default(settings: Settings) -> dict[str, Any]:
    return {change["setting"]: change["new"] for change in differences(Settings(), settings)}


def as_toml(values: Mapping[str, Any]) -> str:
    """Dotted keys and no tables, so that a line can be added anywhere."""
    lines = ((*key.rpartition("."), value) for key, value in values.items())
    return "".join(group + dot + tomli_w.dumps({name: value}) for group, dot, name, value in lines)


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """--set KEY=VALUE, where VALUE is TOML or else a bare string."""
    overrides = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, not {assignment}.")
        try:
            overrides[key.strip()] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key.strip()] = text.strip()
    return overrides


def read_config(config: Location) -> dict[str, Any]:
    path = locate(config)
    try:
        values = dict(flatten(tomllib.loads(read_text(path).replace("\N{NO-BREAK SPACE}", " "))))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{config} is not valid TOML: {error}.") from None
    # A file that a settings file names lies beside it, wherever the command is run from.
    return values | {
        key: str(locate(name, path.parent))
        for key, name in values.items()
        if name and isinstance(name, str)
        if key in FILE_KEYS
        or (key in MODEL_KEYS and is_local(path) and (path.parent / name).is_dir())
    }


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".lower(), value


def nearest(word: str, choices: Iterable[str]) -> str:
    return difflib.get_close_matches(word, list(choices), n=1, cutoff=0)[0]


def settled(key: str, value: Any) -> Any:
    """Paths become absolute, for the executors, and a choice may be in any letter case."""
    if key in FILE_KEYS:
        if not locate(value).is_file():
            raise UserError(f"{key}: there is no file {value}.")
        return str(locate(value))
    if key in MODEL_KEYS:
        return str(locate(value)) if Path(str(value)).is_dir() else value
    return value.lower() if isinstance(value, str) else value


def validated(nested: dict[str, Any], values: dict[str, Any]) -> Settings:
    try:
        return msgspec.convert(nested, Settings, strict=False)
    except msgspec.ValidationError as error:
        key = re.findall(r"`\$\.(.+)`", str(error))[0]
        kind = msgspec.inspect.type_info(Settings)
        for name in key.split("."):
            assert isinstance(kind, msgspec.inspect.StructType)
            kind = next(field.type for field in kind.fields if field.name == name)
        raise UserError(f"{key} must be {describe(kind)}, not {values[key]!r}.") from None


def describe(kind: msgspec.inspect.Type) -> str:
    types = msgspec.inspect
    match kind:
        case types.UnionType():
            return " or ".join(describe(t) for t in kind.types if not isinstance(t, types.NoneType))
        case types.LiteralType():
            return " or ".join(f'"{value}"' for value in kind.values)
        case types.IntType():
            return f"a whole number from {kind.ge}" + (f" to {kind.le}" if kind.le else "")
        case types.FloatType():
            return f"a number above {kind.gt} and at most {kind.le}"
        case types.BoolType():
            return "true or false"
    return "text"
