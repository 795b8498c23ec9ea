"""Every error of a result, as rows whose first cell `train --fix` reads."""

import re
from collections import Counter, defaultdict

from hancrf.corpora.spreadsheets import rows_of, without_totals
from hancrf.crf.support.errors import HancrfError
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.mistakes import Mistake, Stretch, kind_of, mistakes_of
from hancrf.evaluation.occurrences import occurrences
from hancrf.evaluation.results import Evaluation, Result
from hancrf.evaluation.sheets import bracketed, places_cell, stays_text, write_sheet
from hancrf.interop.files import PathLike
from hancrf.segmenting.dictionary import MAX_ENTRY_LENGTH

_HEADER = ("fix", "gold", "model", "kind", "times", "gold cuts it as the model", "where")
_FIX_COLUMN = f"# {_HEADER[0]}"
_HEADER_OR_ROW = re.compile(r'# fix"?([\t,;])|」"?([\t,;])"?「')
_BRACKETED = re.compile(r"「\S(?:.*\S)?」")  # in a fix, a space would follow the bracket
_PLACES_NAMED = 5


def lines_of_fixes(text: str, name: str) -> list[str]:
    """A file's lines; or, of such a list however it was saved again, only each line's fix."""
    text = without_totals(text)
    lines = text.split("\n")
    if not (match := _HEADER_OR_ROW.search(text)):
        return lines
    rows = dict(rows_of(text, match[1] or match[2], name))
    header = next((number for number, cells in rows.items() if _FIX_COLUMN in cells), 0)
    column = rows[header].index(_FIX_COLUMN) if header else 0
    fixes = [""] * len(lines)
    for number, cells in rows.items():
        if number > header and cells[column:] and cells[column] != '""':
            if _BRACKETED.fullmatch(cells[column]):
                raise HancrfError(f"{name}, line {number}: no fix; keep the column named # fix")
            fixes[number - 1] = cells[column]
    return fixes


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
            places_cell(benchmark.place(each.start) for each in same[:_PLACES_NAMED]),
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
