"""How the benchmarks time a call."""

import time


def best_seconds(work, runs=3):
    """The fastest of a few runs, which leaves out compiling and most of the machine's noise."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
