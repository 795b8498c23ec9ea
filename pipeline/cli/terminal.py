"""Messages for the user. They go to standard error, so that results can be piped."""

import re
import sys

STATUS_AFTER_CTRL_C = 130

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that a terminal only shows it."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
