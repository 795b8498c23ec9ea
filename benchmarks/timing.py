"""How the benchmarks time a call, and a whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")

# A child's peak memory starts at its parent's, so a small process stands between them.
_LAUNCHER = """\
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def best_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The fastest of a few runs, which leaves out compiling and most of the machine's noise."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turns(works: Mapping[Key, Callable[[], object]], rounds: int) -> dict[Key, float]:
    """Each one's best seconds. In turns, all meet one noise and none keeps the CPU's cache."""
    times = [[best_seconds(work, runs=1) for work in works.values()] for _ in range(rounds)]
    return dict(zip(works, map(min, *times), strict=True))


def hancrf_command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "hancrf", *map(str, arguments)]


def process_cost(
    command: Sequence[str], runs: int = 1, settings: Mapping[str, str] | None = None
) -> Cost:
    """The fastest run of a command, from start to exit. `settings` adds to its environment."""
    costs = []
    for _ in range(runs):
        child = subprocess.run(
            [sys.executable, "-S", "-c", _LAUNCHER, *command],
            env={**os.environ, **(settings or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if child.returncode:
            raise SystemExit(
                f"{' '.join(command)} failed:\n{child.stderr.decode(errors='replace')}"
            )
        seconds, peak = map(float, child.stdout.split())
        costs.append(Cost(seconds, peak * _BYTES_PER_RSS_UNIT / 1e6))
    return min(costs)
