"""A user name and password in a web address go to that site, and nowhere else."""

import re

# Python and Arrow's RE2 both read it. The first group is what stays.
CREDENTIALS = r"(://)[^\s/?#]*@"


def without_passwords(text: str) -> str:
    return re.sub(CREDENTIALS, r"\1", text)
