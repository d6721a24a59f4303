"""Recognises people's names around the title."""

import re

from termatlas.reading.language import script_language
from termatlas.reading.prose import INSTITUTION, without_addresses

MAX_BYLINE_CHARACTERS = 300
CAPITAL = "[A-ZА-ЯЁÀ-ÞČŠŽŁİ]"
NAME = rf"{CAPITAL}[^\W\d_]*(?:['’-][^\W\d_]+)?[^\W\d_]"
INITIALS = rf"(?:{CAPITAL}[hua]?\.[ -]?){{1,3}}"
PATRONYMIC = r"[А-ЯЁ](?:[а-яё]+(?:вич|вна|ична|ьич)|[А-ЯЁ]+(?:ВИЧ|ВНА))\b"
PARTICLES = r"(?:(?:van|von|de|der|den|da|di|del|la|le|al|el) )*"
# Forms that nothing but a name takes.
SURE_NAME = re.compile(
    "|".join(
        [
            rf"{NAME} {NAME} {PATRONYMIC}",
            rf"{NAME} {PATRONYMIC} {NAME}",
            rf"{NAME} {INITIALS}{NAME}(?! ?{CAPITAL}\.)(?<=[a-z])(?=\s*$|\s*[,\d*∗†(]| and )",
            rf"{INITIALS}{PARTICLES}{NAME}",
            rf"{NAME},? {INITIALS}",
            # Russian capitalises little else. The first word is no adjective.
            r"[А-ЯЁ][а-яё]+(?<!ого)(?<![аы][ях]) [А-ЯЁ][а-яё]+(?:-\w+)?(?=\s*$|\s*[,\d*(])",
        ]
    )
)
PLAIN_NAME = re.compile(rf"{NAME}(?: (?:{INITIALS}|{PARTICLES}){NAME}){{1,2}}")
LEAD_IN = re.compile(r"[\s\d©*∗†,]*(?:г\. )?(?:(?:[Bb]y|Авторы?:|Authors?:) )?")
AFTER_NAME = re.compile(rf" *(?:$|\n|[,;(<\d*∗†‡]|{CAPITAL}|(?:и|and|&) {CAPITAL}|\S+@)")
SEPARATOR = re.compile(r"\([^)]*\)|\S*@\S*|[,;\d*∗†‡§¶♣♠♦♥·•&?⋆\[\]]|\band\b|\sи\s")
DEDICATION = re.compile(r"(?:им\.|имени|ул\.|named after)\s*$")
# Places and departments, which are capitalised as names are.
NO_NAME = re.compile(
    r"\b(?:Росси|Москв|Санкт|Федерац|Республик|Нижн|Памяти|Russia|Moscow|United|Kingdom|Republic"
    r"|Science|Research|Studies|Linguisti|Comput|Language|Group|Engineering|Technolog|Translation"
    r"|Systems|Information|Abstract|Article|Author|Professor|(?:New|Inc|Ltd|Street|Road|Box|Ph)\b)"
)


def starts_with_name(text: str) -> bool:
    """Unlike a title such as «А. С. Пушкин и его время»."""
    text = LEAD_IN.sub("", text[:MAX_BYLINE_CHARACTERS], 1)
    name = SURE_NAME.match(text)
    if not name or NO_NAME.search(name[0]):
        return False
    rest = text[name.end() :]
    if INSTITUTION.search(rest):
        return True
    return bool(AFTER_NAME.match(rest)) and not goes_on_as_title(name[0], rest.partition("\n")[0])


def goes_on_as_title(name: str, rest: str) -> bool:
    """«Проза А. Б. Орлова» begins as «Орлов А. Б.» does, and capitals hide all signs of a name."""
    if NO_NAME.search(rest) or "@" in rest:
        return False
    if name.isupper() and len(re.findall("[А-ЯЁA-Z]{4,}", SURE_NAME.sub("", rest))) > 1:
        return True
    return name[-1] in ". " and bool(re.match(rf" ?{NAME}(?:$|:| [а-яё]| [А-ЯЁ]+ )", rest))


def names_in(text: str) -> list[str]:
    """The names on the lines that begin with one."""
    names: list[str] = []
    for line in text.split("\n"):
        line = LEAD_IN.sub("", line, 1)
        if INSTITUTION.search(line) and re.match(rf"{INITIALS}{NAME} {NAME}", line):
            continue  # an institute that is named after a person
        is_english = script_language(line) == "en"
        if starts_with_name(line) and not (is_english and PLAIN_NAME.match(line)):
            names += sure_names(without_addresses(line))
        elif is_english and (found := plain_names(line)):
            names += found
        elif names and INSTITUTION.search(line) and "(" not in text:
            break
    return names


def without_repeats(names: list[str]) -> list[str]:
    """A paper gives «Иванов И. И.» under its title and «Иванов Иван Иванович» with his address."""
    found: dict[tuple[str, str], str] = {}
    for name in names:
        words = re.findall(r"[\w-]+", name.lower())
        surnames = [word for word in words if not re.fullmatch(PATRONYMIC, word.title())]
        initials = "".join(sorted(word[0] for word in words))
        found.setdefault((max(surnames, key=len), initials), name)
    return list(found.values())


def sure_names(line: str) -> list[str]:
    return [
        name[0].strip()
        for name in SURE_NAME.finditer(line)
        if not DEDICATION.search(line, 0, name.start())
        and not NO_NAME.search(name[0])
        and not INSTITUTION.search(line, 0, name.end())
    ]


def plain_names(line: str) -> list[str]:
    """«Ann Lee, Bo van Dyke and Carl Marsh», up to the first thing that is no name."""
    names = []
    for piece in filter(None, map(str.strip, SEPARATOR.split(line))):
        words = piece.split()
        if len(piece) < 3:
            continue
        if INSTITUTION.search(piece) or NO_NAME.search(piece):
            break
        if PLAIN_NAME.fullmatch(piece) or SURE_NAME.fullmatch(piece):
            names.append(piece)
        elif len(words) % 2 == 0 and all(re.fullmatch(NAME, word) for word in words):
            names += [" ".join(words[index : index + 2]) for index in range(0, len(words), 2)]
        else:
            break
    return names
