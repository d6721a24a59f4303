"""The one way to the terminal. Users' names, titles and ids may hold control codes."""

import re
import sys

from termatlas.passwords import without_passwords

# C0 and C1 controls, line separators, and the marks that reverse the order of what follows.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """One line that shows each control code instead of obeying it, and no password."""
    return CONTROL.sub(lambda code: ascii(code[0]).strip("'"), without_passwords(text))


def say(*lines: str) -> None:
    for line in lines:
        print(harmless(line))


def warn(line: str) -> None:
    print(harmless(line), file=sys.stderr)
