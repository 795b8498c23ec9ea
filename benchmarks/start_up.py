"""Times whole processes to their first result, with the kernels' cache warm and empty."""

import sys
import tempfile
from pathlib import Path

from inputs import dictionary_words, write_lines
from page import Table, parser_of, times
from timing import Cost, hancrf_command, process_cost

from hancrf.downloads.catalogue import prepare

TEXT = "商品和服务的价格上涨了3.5%。"
FEW_WORDS, MANY_WORDS = 100, 1_000_000
WARM_RUNS, COLD_RUNS = 7, 2


def in_python(script: str, *arguments: object) -> list[str]:
    return [sys.executable, "-c", script, *map(str, arguments)]


def first_run(command: list[str], folder: Path, runs: int = COLD_RUNS) -> Cost:
    caches = ({"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)} for _ in range(runs))
    return min(process_cost(command, settings=empty) for empty in caches)


def main(folder: Path) -> None:
    options = parser_of(__doc__).parse_args()
    corpus, model = prepare(options.corpus), folder / "model"
    train = hancrf_command("train", corpus.train, "-o", model)
    process_cost(train)
    on_ready = hancrf_command("segment", write_lines(folder / "line", [TEXT]))
    segment = [*on_ready, "-m", str(model)]
    few, many = (
        [*segment, "--dict", str(write_lines(folder / f"{count}", dictionary_words(count)))]
        for count in (FEW_WORDS, MANY_WORDS)
    )
    call = "import hancrf, sys; hancrf.load(sys.argv[1]).{}(sys.argv[2])"
    cut, weigh = (in_python(call.format(name), model, TEXT) for name in ("segment", "confidences"))
    warm = {
        '`python -c "import numba"`': in_python("import numba"),
        "`hancrf --help`": hancrf_command("--help"),
        "Python: import, `load`, one `segment`": cut,
        "`hancrf segment`, one line": segment,
        "the same with the ready model": on_ready,
        f"the same with {MANY_WORDS:,} dictionary entries": many,
    }
    rounds = [list(map(process_cost, warm.values())) for _ in range(WARM_RUNS)]
    costs = dict(zip(warm, map(min, *rounds), strict=True))
    numba = next(iter(costs.values())).seconds
    header = ("Whole process", "s", "Against importing Numba", "Peak MB")
    table = Table(options.page, "start-up", f"Model: {corpus.title}.", *header)

    def add(name: str, cost: Cost) -> None:
        table.add(name, f"{cost.seconds:.2f}", times(cost.seconds / numba), f"{cost.megabytes:.0f}")

    for name, cost in costs.items():
        add(name, cost)
    add("First run ever: Python, one `segment`", first_run(cut, folder))
    add("First run ever: Python, one `confidences`", first_run(weigh, folder))
    add("First run ever: `hancrf segment`", first_run(segment, folder))
    add("First run ever: `hancrf segment --dict`", first_run(few, folder))
    add("First run ever: `hancrf train`", first_run(train, folder))
    add("First run ever: `hancrf compile`", first_run(hancrf_command("compile"), folder, runs=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
