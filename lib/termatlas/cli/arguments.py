"""The commands and their options."""

import argparse
import re
from typing import NoReturn

from termatlas.cli.output import harmless

FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx")
INPUT_HELP = "a folder, file, glob or URI of papers (PDF, HTML, DOCX, text) or records"
LABELLED_HELP = "records with keywords, or papers that print them"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(harmless(message))  # it repeats the wrong argument


def parser() -> argparse.ArgumentParser:
    root = Parser(
        "termatlas", description="Turns Russian and English papers into a map of their field."
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    run = command("run", "find topics, trends, keyphrases and neighbours, and write the report")
    add_run_arguments(run)

    tune = command("tune", "try topic counts and thresholds, and write the best as a settings file")
    add_run_arguments(tune)
    tune.add_argument("--counts", type=numbers, metavar="2-15", help="topic counts to try")
    tune.add_argument("--no-below", type=numbers, metavar="1-3", help="values of topics.no_below")
    tune.add_argument("--no-above", type=shares, metavar="0.5,0.75", help="and of topics.no_above")
    tune.add_argument("--repeats", type=positive, default=3, help="fits of each setting (3)")
    tune.add_argument("--years", type=span, metavar="2015-2020", help="tune on these years alone")

    export = command("export", "write one of a result's tables")
    export.add_argument("out", metavar="OUT", help="a result's folder")
    export.add_argument("table", metavar="TABLE", help="papers, topics, keyphrases, matrix, ...")
    export.add_argument("-o", "--output", metavar="FILE", help="by default, standard output")
    export.add_argument("--format", choices=FORMATS, help="by default that of FILE, or csv")
    export.add_argument("--language", choices=("ru", "en"), help="only this language's rows")
    export.add_argument("--scope", help="only the rows of this model: all, or a year")

    search = command("search", "find papers by a query in either language, or like a given file")
    search.add_argument("out", metavar="OUT", help="a result's folder")
    search.add_argument("query", metavar="QUERY", nargs="+", help="words, or a paper's file")
    search.add_argument("--years", "--year", type=span, metavar="2015-2020")
    search.add_argument("--language", choices=("ru", "en"))
    add_list_arguments(search, top=10)

    keyphrases = command("keyphrases", "list the keyphrases of single papers")
    keyphrases.add_argument("inputs", metavar="FILE", nargs="+")
    add_list_arguments(keyphrases, top=15)
    add_settings_arguments(keyphrases)

    evaluate = command("evaluate", "score the keyphrase methods against given keywords")
    add_labelled_arguments(evaluate)
    evaluate.add_argument("--format", choices=("text", "jsonl"), default="text")

    train = command("train", "fit the keyphrase ranker to your own papers")
    add_labelled_arguments(train)
    train.add_argument("--out", required=True, metavar="RANKER", help="the file to write")

    scrape = command("scrape", "download a site's papers into a corpus folder")
    add_site_arguments(scrape)
    scrape.add_argument("--out", required=True, metavar="CORPUS", dest="corpus")

    refresh = command("refresh", "scrape, then run: the job for a schedule")
    add_site_arguments(refresh)
    refresh.add_argument("--corpus", required=True, help="the folder for the papers")
    add_result_arguments(refresh)
    return root


def add_run_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", metavar="INPUT", nargs="+", help=INPUT_HELP)
    add_result_arguments(command)


def add_result_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--out", required=True, help="a new folder, or a result to refresh")
    add_settings_arguments(command)
    command.add_argument(
        "--keep-settings",
        action=argparse.BooleanOptionalAction,
        help="start from OUT's settings, not the defaults (yes, unless there is a --config)",
    )


def add_labelled_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", metavar="LABELLED", nargs="+", help=LABELLED_HELP)
    command.add_argument("--split", help="only the records whose `split` field is this")
    add_settings_arguments(command)


def add_settings_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--config", metavar="FILE", help="a TOML file of settings")
    command.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="such as topics.count=8"
    )


def add_list_arguments(command: argparse.ArgumentParser, top: int) -> None:
    command.add_argument("--top", type=positive, default=top, help=f"how many to list ({top})")
    command.add_argument("--format", choices=("text", "csv", "jsonl"), default="text")


def add_site_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("site", metavar="SITE", help="dialogue, or the address of an index page")
    command.add_argument("--years", type=span, metavar="2000-2020")
    command.add_argument("--delay", type=float, help="seconds between requests")
    command.add_argument(
        "--host", action="append", default=[], help="another host that papers may come from"
    )


def span(text: str) -> range:
    match = re.fullmatch(r"\s*(\d{1,4})(?:\s*[-–:]\s*(\d{1,4}))?\s*", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(f"{text} is not a number or a rising range such as 2-15")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def numbers(text: str) -> list[int]:
    return sorted({number for piece in text.split(",") for number in span(piece)})


def shares(text: str) -> list[float]:
    return sorted({float(piece) for piece in text.split(",")})


def positive(text: str) -> int:
    if not text.isdigit() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1")
    return int(text)
