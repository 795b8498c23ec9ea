"""An evaluation as rows of text, which the terminal and the HTML report both show."""

from hancrf.evaluation.results import Evaluation, Result
from hancrf.evaluation.significance import LEVEL

INTERVAL = f"{LEVEL:.0%} interval"

_COLUMNS = (
    "model",
    "P",
    "R",
    "F1",
    INTERVAL,
    "vs first",
    "p",
    "OOV rate",
    "OOV-R",
    "IV-R",
    "MB",
    "M chars/s",
)
_PUBLISHED = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "oov_recall": "OOV-R",
    "iv_recall": "IV-R",
}


def heading(evaluation: Evaluation) -> str:
    benchmark, words = evaluation.benchmark, evaluation.results[0].score.gold_words
    return f"{benchmark.name}: {len(benchmark.gold):,} sentences, {words:,} words"


def rows(evaluation: Evaluation) -> list[list[str]]:
    """A header, each result, then the published rows. Columns with nothing in them are left out."""
    has_words = evaluation.benchmark.words is not None
    cells = [_cells(result, has_words) for result in evaluation.results]
    for name, figures in evaluation.published.items():
        published = {_PUBLISHED[figure]: str(value) for figure, value in figures.items()}
        cells.append({"model": f"published: {name}", **published})
    columns = [column for column in _COLUMNS if any(column in row for row in cells)]
    return [columns, *([row.get(column, "") for column in columns] for row in cells)]


def _cells(result: Result, has_words: bool) -> dict[str, str]:
    cells = {"model": result.system.name, **result.score.printed()}
    if result.system.size is not None:
        cells["MB"] = f"{result.system.size / 1e6:.2f}"
    if result.speed is not None:
        cells["M chars/s"] = f"{result.speed / 1e6:.1f}"
    if has_words:
        cells["OOV rate"] = f"{result.score.oov_rate:.2f}"
    else:
        del cells["OOV-R"], cells["IV-R"]
    if result.interval:
        cells[INTERVAL] = "{:.2f}–{:.2f}".format(*result.interval)
    if difference := result.difference:
        cells["vs first"] = f"{difference.f1:+.2f}"
        cells["p"] = "<0.001" if difference.p_value < 0.001 else f"{difference.p_value:.3f}"
    return cells
