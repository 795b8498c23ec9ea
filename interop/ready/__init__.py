"""The model that comes with hancrf. It has a licence of its own: see NOTICE.txt."""

from pathlib import Path

NAME = "ready"
FILE = Path(__file__).with_name("ready.hancrf")
