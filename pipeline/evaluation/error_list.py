"""Every error of a result, as rows whose first cell `train --fix` reads."""

from collections import Counter, defaultdict

from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.mistakes import Mistake, Stretch, kind_of, mistakes_of
from hancrf.evaluation.occurrences import occurrences
from hancrf.evaluation.results import Evaluation, Result
from hancrf.evaluation.sheets import bracketed, stays_text, write_sheet
from hancrf.interop.files import PathLike
from hancrf.segmenting.dictionary import MAX_ENTRY_LENGTH

_HEADER = ("fix", "gold", "model", "kind", "times", "gold cuts it as the model", "where")
_PLACES_NAMED = 5


def write_errors(evaluation: Evaluation, path: PathLike) -> int:
    """Those of the first result. Returns how many rows that took."""
    rows = _rows(evaluation.results[0], evaluation.benchmark)
    write_sheet(path, _HEADER, rows)
    return len(rows)


def _rows(result: Result, benchmark: Benchmark) -> list[list[str]]:
    """A row for each error in each context. Those of the commonest wrong stretch come first."""
    gold = benchmark.gold
    is_oov = None if benchmark.words is None else result.score.is_oov
    mistakes = mistakes_of(gold, result.output, context=1)
    alike: dict[Stretch, dict[str, list[Mistake]]] = defaultdict(lambda: defaultdict(list))
    for mistake in mistakes:
        alike[mistake.stretch][_fix_for(mistake)].append(mistake)
    as_the_model = occurrences(gold, (stretch.output for stretch in alike))
    return [
        [
            fix,
            *map(bracketed, stretch),
            kind_of(same[0], is_oov),
            str(len(same)),
            str(len(as_the_model[stretch.output])),
            "; ".join(dict.fromkeys(gold.place(each.sentence) for each in same[:_PLACES_NAMED])),
        ]
        for stretch, _ in Counter(each.stretch for each in mistakes).most_common()
        for fix, same in alike[stretch].items()
    ]


def _fix_for(mistake: Mistake) -> str:
    """The gold's words, and one on each side, with which a fix holds far better."""
    fix = " ".join([*mistake.before, *mistake.stretch.gold, *mistake.after])
    if not stays_text(fix):
        fix = f"。 {fix}"  # no spreadsheet takes this for a value, and to --fix it is a word
    return fix if len(fix) - fix.count(" ") <= MAX_ENTRY_LENGTH else f"# too long to fix: {fix}"
