"""The words by which papers announce their parts."""

import re

NUMBER = r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.|[A-H](?:\.\d)+\.?)"
SECTION_NUMBER = re.compile(rf"{NUMBER}(?:\s+|(?<=\.))(?=[A-ZА-ЯЁ«“\"])")
LABEL_END = r"(?:\s*[.:—–]+\s*|\s+-\s+|\s*[\d*]?\s*$| ?\d?\n|\s+(?=(?-i:[A-ZА-ЯЁ])))"

KEYWORD_NAMES = (
    r"(?:ключевые\s*(?:слова|понятия|термины)(?:\s+и\s+(?:фразы|словосочетания|выражения))?"
    r"|key[\s-]*words?(?:\s+and\s+phrases)?|index\s+terms|ключові\s+слова|author\s+keywords)"
)
KEYWORDS = re.compile(rf"{KEYWORD_NAMES}(?:\s*/\s*{KEYWORD_NAMES})?{LABEL_END}", re.I)
ABSTRACT = re.compile(rf"(?:abstract|аннотация|резюме|реферат|summary|annotation){LABEL_END}", re.I)
INTRODUCTION = re.compile(
    rf"(?:{NUMBER}\s*)?(?:introduction|введение|вступление|постановка (?:проблемы|задачи))"
    + LABEL_END,
    re.I,
)
REFERENCES = re.compile(
    rf"(?:{NUMBER}\s*)?(?:(?:bibliographical |language resource |list of )?references?"
    r"(?: and notes| cited)?|bibliography|works cited|literature(?: cited)?"
    r"|(?:(?:использ|цитир)\w+ )?(?:литература|источники)"
    r"(?: и (?:источники|литература|примечания))?"
    r"|(?:список|перечень) (?:(?:использ|цитир)\w+ )?(?:литератур\w+|источников|ссылок)"
    r"(?: (?:и )?(?:источников|литературы))?|библиография|(?:пристатейный )?библиографическ\w+ \w+"
    r"|література|перелік посилань|ссылки)(?:\s*[/(]\s*\w+\)?)?[\s.:\d*]*$",
    re.I,
)
# Parts that follow the body and say nothing of its subject.
BACK_MATTER = re.compile(
    rf"(?:{NUMBER}\s*)?(?:acknowledge?ments?|благодарност[иь]|финансирование|funding|примечания"
    r"|(?:end)?notes|(?:сведения|информация) об авторах?е?|об авторах?е?|конфликт интересов"
    r"|(?:information )?about the authors?|(?:список )?(?:условных |условные )?сокращени[яй]"
    rf"|conflicts? of interests?|abbreviations){LABEL_END}",
    re.I,
)
PLAIN_HEADING = re.compile(
    r"(?:introduction|conclusions?|discussion|results|methods?|related work|background"
    r"|введение|заключение|выводы|результаты|обсуждение|методы|постановка задачи)\.?$",
    re.I,
)
CAPTION = re.compile(
    r"(?:Table|TABLE|Tab\.|Таблица|ТАБЛИЦА|Табл\.|(?:Продолжение|Окончание) табл\w*\.?"
    r"|Figure|FIGURE|Fig\.?|FIG\.|Рисунок|РИСУНОК|Рис\.?|Схема|Диаграмма|График|Илл?\.|Листинг"
    r"|Listing|Algorithm|Алгоритм|Chart|Graph)\s*№?\s*(?:[A-Z]?\.?\d+(?:\.\d+)*[a-zа-я]?|[IVX]+\b)"
    r"(?:\s*[.:—–|-](?!\d)|\s*$|\s+(?=[A-ZА-ЯЁ(«]))"
)
# What a journal prints about a paper, as opposed to the paper.
IMPRINT = re.compile(
    r"(?:УДК|UDC|ББК|DOI|doi|ISSN|ISBN|EDN|ORCID|ГРНТИ|PACS|JEL|MSC|©|Copyright|E-?mail|e-?mail"
    r"|https?://|(?:Для|Ссылка для|Образец) цитирования|For citation|Цитирование:|Citation:"
    r"|How to cite|To cite|Формат цитирования|ОБРАЗЕЦ ЦИТИРОВАНИЯ|FOR CITATION"
    r"|Cite this|(?:Статья |Рукопись |Материал )?[Пп]оступила?\b|Received:? \d"
    r"|Дата поступления|Permission to make|This work is licen[sc]ed|CCS Concepts|CCS CONCEPTS"
    r"|Categories and Subject|General Terms|ACM Reference)(?![a-zа-я])"
)
SENTENCE_END = re.compile(r"[.!?…:;][\"»”’)\]]*$")
LETTER_SPACED = re.compile(r"(?<!\S)(?:[^\W\d_] ){4,}[^\W\d_](?![^\W\d_])")


def opens(text: str, *labels: re.Pattern[str]) -> bool:
    """Whether one of the labels opens the text."""
    return any(label.match(text) for label in labels)


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text, max(len(text) - 4, 0)))


def in_capitals(text: str) -> bool:
    """Units and abbreviations keep their small letters even then."""
    return not text[1:4].islower() and sum(map(str.isupper, text)) > 4 * sum(map(str.islower, text))


def without_letter_spacing(text: str) -> str:
    """«Л и т е р а т у р а». A row of variables has no vowel, or runs through the alphabet."""

    def closed_up(match: re.Match[str]) -> str:
        word = match[0].replace(" ", "")
        is_word = re.search("[aeiouаеиоуыя]", word, re.I) and list(word) != sorted(word)
        return re.sub("(?<=[a-zа-я])(?=[A-ZА-Я])", " ", word) if is_word else match[0]

    return LETTER_SPACED.sub(closed_up, text)
