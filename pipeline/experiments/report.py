"""One self-contained HTML page. It has no script, and all corpus text in it is escaped."""

from collections import Counter
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

import numpy as np

from hancrf.corpora.reading import Report
from hancrf.crf.support.arrays import Offsets
from hancrf.evaluation import mistakes, score_table
from hancrf.evaluation.mistakes import Stretch
from hancrf.evaluation.results import Evaluation, Result
from hancrf.experiments.charts import curve_chart, recall_chart, series_class
from hancrf.experiments.curves import learning_curve, training_corpus
from hancrf.interop.files import PathLike, atomic_write

_ERRORS_SHOWN = 8
_SENTENCES_SHOWN = 10
_STRETCHES_SHOWN = 80
_CHARACTERS_SHOWN = 40
_NO_CURVE = (
    '<p class="faint">The curve needs a model made by a preset alone, and the corpus that it was '
    "trained on: give <code>--corpus NAME</code> or <code>--train FILE</code>.</p>"
)


def write_report(evaluation: Evaluation, path: PathLike, report: Report | None = None) -> None:
    benchmark, results = evaluation.benchmark, evaluation.results
    gold = benchmark.gold
    curves = {
        index: curve
        for index, result in enumerate(results)
        if (curve := learning_curve(result, benchmark, report))
    }
    training = benchmark.training or training_corpus(results[0].system, benchmark)
    resources = files(__package__)
    page = Template(resources.joinpath("report.html").read_text("utf-8")).substitute(
        style=resources.joinpath("report.css").read_text("utf-8"),
        heading=escape(score_table.heading(evaluation)),
        notes=_each("p", evaluation.notes),
        table=_results_table(evaluation),
        curve=curve_chart(curves, "share of the training corpus") if curves else _NO_CURVE,
        by_length=_recall(results, np.diff(gold.word_bounds()), mistakes.LENGTH_BANDS),
        counted_in="training" if training else "the gold",
        by_frequency=_recall(
            results, mistakes.frequencies(gold, training or gold), mistakes.FREQUENCY_BANDS
        ),
        errors="".join(_errors(evaluation, index) for index in range(len(results))),
        signatures="".join(
            f"<dt>{escape(result.system.name)}</dt><dd>{escape(result.signature)}</dd>"
            for result in results
        ),
    )
    with atomic_write(path) as stream:
        stream.write(page.encode(errors="backslashreplace"))


def _results_table(evaluation: Evaluation) -> str:
    header, *rows = score_table.rows(evaluation)
    lines = [f"<tr>{_each('th', header)}</tr>"]
    for index, (name, *cells) in enumerate(rows):
        key = _key(index) if index < len(evaluation.results) else ""
        lines.append(f"<tr><td>{key}{escape(name)}</td>{_each('td', cells)}</tr>")
    return "\n".join(lines)


def _recall(results: list[Result], values: Offsets, bands: tuple[int, ...]) -> str:
    return recall_chart([mistakes.recall_by_band(each.score, values, bands) for each in results])


def _errors(evaluation: Evaluation, index: int) -> str:
    benchmark, result = evaluation.benchmark, evaluation.results[index]
    gold, has_words = benchmark.gold, benchmark.words is not None
    kinds = mistakes.errors_by_kind(gold, result.output, result.score, has_words)
    sentences = []
    for sentence in mistakes.worst_sentences(result.score, _SENTENCES_SHOWN):
        words, _, right = result.score.sentence_counts[sentence]
        stretches = mistakes.stretches(gold, result.output, sentence)
        place = escape(benchmark.place(gold.starts[sentence]))
        sentences.append(
            f'<div class="sentence"><p class="faint">{place}<br>'
            f'{right} of {words} right</p><p lang="zh">{_sentence(stretches)}</p></div>'
        )
    return (
        f"<details{'' if index else ' open'}>"
        f"<summary>{_key(index)}Errors of {escape(result.system.name)}</summary>\n"
        f'<div class="kinds">{"".join(_kind(*each) for each in kinds.items())}</div>\n'
        '<h3>Worst sentences <span class="faint"><span class="gold">gold</span> above '
        '<span class="output">output</span></span></h3>\n'
        f"{''.join(sentences) or '<p>Every sentence is right.</p>'}</details>\n"
    )


def _kind(kind: str, errors: Counter[Stretch]) -> str:
    rows = "".join(
        f'<tr lang="zh"><td>{_words(gold)}</td><td>{_words(output)}</td><td>{count:,}</td></tr>'
        for (gold, output), count in errors.most_common(_ERRORS_SHOWN)
    )
    return (
        f'<section><h3>{kind} <span class="faint">{errors.total():,}</span></h3>'
        f'<p class="faint">{mistakes.KINDS[kind]}</p>'
        f"<table><tr>{_each('th', ['gold', 'output', 'times'])}</tr>{rows}</table></section>"
    )


def _sentence(stretches: list[Stretch]) -> str:
    """A long sentence is shown from just before its first error."""
    first_wrong = next(at for at, (gold, output) in enumerate(stretches) if gold != output)
    start = max(0, min(first_wrong - 3, len(stretches) - _STRETCHES_SHOWN))
    parts = [
        _words(gold)
        if gold == output
        else f'<span class="pair"><span class="gold">{_words(gold)}</span>'
        f'<span class="output">{_words(output)}</span></span>'
        for gold, output in stretches[start : start + _STRETCHES_SHOWN]
    ]
    before, after = "…" * bool(start), "…" * (start + _STRETCHES_SHOWN < len(stretches))
    return " ".join([before, *parts, after])


def _words(words: tuple[str, ...]) -> str:
    text = " ".join(words)
    if len(text) > _CHARACTERS_SHOWN:
        text = text[:_CHARACTERS_SHOWN] + "…"
    return "<i></i>".join(f"<bdi>{escape(word)}</bdi>" for word in text.split())


def _key(index: int) -> str:
    return f'<span class="key {series_class(index)}"></span>'


def _each(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
