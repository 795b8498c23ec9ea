"""The model that comes with hancrf. It has a licence of its own: see NOTICE.txt."""

from pathlib import Path

NAME = "ready"
FILE = Path(__file__).with_name("ready.hancrf")
CORPUS_CHECKSUM = "ef69f3f24b27"  # of what it was trained on, as `hancrf inspect ready` shows
