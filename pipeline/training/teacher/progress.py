"""Lines that say how far a long job is."""

import time

from hancrf.corpora.reading import Report

_SECONDS_PER_LINE = 30


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Progress:
    def __init__(self, job: str, report: Report, share: float = 0.0) -> None:
        """`share` of the job was done by an earlier run."""
        self._job, self._report, self._first_share = job, report, share
        self._start = self._last_line = time.monotonic()

    def reach(self, share: float) -> None:
        now = time.monotonic()
        if now - self._last_line >= _SECONDS_PER_LINE and self._first_share < share < 1:
            left = (now - self._start) * (1 - share) / (share - self._first_share)
            self._report(f"teacher: {self._job}, {share:.0%} done, {duration(left)} left")
            self._last_line = now
