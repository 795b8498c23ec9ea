"""`hancrf eval`, `hancrf baselines` and `hancrf score`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hancrf.cli import options
from hancrf.cli.gold import (
    GoldSource,
    corpus_option,
    gold_argument,
    training_option,
    words_encoding_option,
    words_option,
)
from hancrf.cli.printing import aligned, show
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import ready

if TYPE_CHECKING:
    from hancrf.evaluation.results import Evaluation
    from hancrf.evaluation.systems import OpenedModel

_PLACES_NAMED = 50

_models_option = options.model(
    "--model", "-m", "models", multiple=True, help="In any format. Repeat it to compare several."
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
_report_option = click.option(
    "--report", type=Path, metavar="FILE", help="Also write an HTML report."
)


@click.command("eval", cls=options.OnceOnly)
@gold_argument
@_models_option
@corpus_option
@words_option
@training_option
@click.option("--safeguards", is_flag=True, help="Score the default cut, not HanLP's exact one.")
@_json_option
@_report_option
@click.option(
    "--errors", type=Path, metavar="FILE", help="Also write every error, as rows that --fix reads."
)
@options.layout
@options.encoding
@words_encoding_option
@options.char_table
def evaluate(
    gold: str | None,
    models: Sequence[Path],
    corpus: str | None,
    words: str | None,
    training: str | None,
    safeguards: bool,
    as_json: bool,
    report: Path | None,
    errors: Path | None,
    format: str | None,
    encoding: str,
    words_encoding: str | None,
    char_table: str | None,
) -> None:
    """Score models against a gold, by their task. A segmenter's last line is CWSEvaluator's.

    With no --model, the ready one is scored.
    """
    from hancrf.evaluation import results
    from hancrf.evaluation.error_list import write_errors
    from hancrf.evaluation.systems import OpenedModel
    from hancrf.interop.files import check_output
    from hancrf.interop.tasks import SEGMENTATION, task_of

    models = models or [ready.FILE]
    source = GoldSource(gold, corpus, words, training, format, encoding, words_encoding)
    if errors and len(models) > 1:
        raise HancrfError("--errors lists one model's errors; give only that model")
    if errors == Path("-"):
        raise HancrfError("the scores go to standard output; give --errors a file")
    if errors and report:
        check_output(errors, report)
    opened = [OpenedModel.of(path, char_table, encoding) for path in models]
    if all(task_of(each.model) is not SEGMENTATION for each in opened):
        if safeguards or report or errors or char_table:
            raise HancrfError(
                "--safeguards, --report, --errors and --char-table are for segmenters"
            )
        _score_taggers(opened, source, as_json)
        return
    systems = [each.system(safeguards) for each in opened]
    evaluation = results.evaluate(systems, source.benchmark(models, [report, errors]))
    if errors:
        say(f"wrote {errors} ({write_errors(evaluation, errors):,} rows)")
    _present(evaluation, as_json, report)
    if not as_json:
        _show_lines(evaluation)


@click.command("baselines", cls=options.OnceOnly)
@gold_argument
@_models_option
@corpus_option
@words_option
@training_option
@_json_option
@_report_option
@options.layout
@options.encoding
@words_encoding_option
@options.char_table
def baselines(
    gold: str | None,
    models: Sequence[Path],
    corpus: str | None,
    words: str | None,
    training: str | None,
    as_json: bool,
    report: Path | None,
    format: str | None,
    encoding: str,
    words_encoding: str | None,
    char_table: str | None,
) -> None:
    """Set a CRF beside maximum matching, an HMM and a perceptron.

    They are trained on the same data. With no --model, a CRF is trained too.
    """
    from hancrf.evaluation import results
    from hancrf.evaluation.systems import System
    from hancrf.experiments import baselines
    from hancrf.training.trainer import train

    source = GoldSource(gold, corpus, words, training, format, encoding, words_encoding)
    # Models first: a mistyped name must not wait for a download.
    systems = [System.of_file(model, char_table, encoding=encoding) for model in models]
    benchmark = source.benchmark(models, [report])
    if benchmark.training is None:
        raise HancrfError("baselines need a training corpus; give --train FILE or --corpus NAME")
    for system in systems:
        if system.made.training.checksum not in (None, benchmark.training_checksum):
            say(f"hancrf: warning: {system.name} was trained on other data than the baselines")
    say(f"training the baselines on {len(benchmark.training):,} sentences")
    systems = systems or [System.of_segmenter("CRF", train(benchmark.training))]
    systems += baselines.baselines(benchmark.training, benchmark.words)
    _present(results.evaluate(systems, benchmark), as_json, report)


@click.command("score", cls=options.OnceOnly)
@click.argument("gold", metavar="GOLD", help="Correctly segmented text.")
@click.argument(
    "outputs", nargs=-1, required=True, metavar="OUTPUT...", help="The same text, cut; or -."
)
@words_option
@_json_option
@options.layout
@options.encoding
@click.option(
    "--output-encoding",
    metavar="ENCODING",
    help="That of OUTPUT; `segment` writes utf-8. Default: --encoding.",
)
@words_encoding_option
def score(
    gold: str,
    outputs: Sequence[str],
    words: str | None,
    as_json: bool,
    format: str | None,
    encoding: str,
    output_encoding: str | None,
    words_encoding: str | None,
) -> None:
    """Score any segmenter's output, and print CWSEvaluator's line.

    Several outputs get a table too, in which each is tested against the first.
    """
    from hancrf.evaluation import scoring
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.evaluation.results import evaluate_outputs
    from hancrf.evaluation.significance import f1_interval

    scoring.check_one_standard_input(gold, *outputs)
    benchmark = Benchmark.of_files(gold, words, None, format, encoding, say, words_encoding)
    against = benchmark.gold, benchmark.name, benchmark.words
    scored = [
        scoring.score_output(*against, output, encoding, format, say, output_encoding)
        for output in outputs
    ]
    for each in scored:
        if places := each.score.other_text:
            named = ", ".join(places[:_PLACES_NAMED]) + (", …" if places[_PLACES_NAMED:] else "")
            say(f"hancrf: warning: other text than the gold's in {each.name}, {named}")
    first = scored[0].score
    if len(scored) > 1:
        evaluation = evaluate_outputs(scored, benchmark)
        _present(evaluation, as_json)
        if not as_json:
            _show_lines(evaluation)
    elif as_json:
        _print_json({**first.as_json(), "f1_interval": f1_interval(first.sentence_counts)})
    else:
        if words is None:
            say(scoring.WHY_NAN)
        print(first)


def _show_lines(evaluation: "Evaluation") -> None:
    from hancrf.evaluation.scoring import WHY_NAN

    why = [WHY_NAN] if evaluation.benchmark.words is None else []
    show(["", *why, *(str(result.score) for result in evaluation.results)])


def show_evaluation(evaluation: "Evaluation") -> None:
    from hancrf.evaluation import score_table

    signatures = [[result.system.name, result.signature] for result in evaluation.results]
    show([score_table.heading(evaluation), *evaluation.notes, ""])
    show([*aligned(score_table.rows(evaluation)), "", *aligned(signatures, left=(0, 1))])


def _present(evaluation: "Evaluation", as_json: bool, report: Path | None = None) -> None:
    if report:
        from hancrf.experiments.report import write_report

        write_report(evaluation, report, say)
        say(f"wrote {report}")
    if as_json:
        _print_json(evaluation.as_json())
    else:
        show_evaluation(evaluation)


def _score_taggers(models: list["OpenedModel"], source: GoldSource, as_json: bool) -> None:
    from hancrf.evaluation.tag_scoring import score_tagger
    from hancrf.interop.provenance import Provenance
    from hancrf.interop.tasks import ENTITIES

    title, text, known = source.tagged()
    lines, results = [f"{title}: {len(text):,} sentences, {len(text.tags):,} words"], []
    for opened in models:
        name, tagger = opened.name, opened.tagger()
        if tagger.task is ENTITIES and not text.compounds:
            raise HancrfError(f"{title} marks no entities, such as [中央/n 电台/n]/nt; use another")
        if Provenance.of(opened.model.metadata).training.checksum == text.checksum():
            say(f"hancrf: warning: {name} was trained on this gold")
        score = score_tagger(tagger, text, known)
        lines += ["", f"{name}: {tagger.task.name}", *aligned(score.rows())]
        results.append({"model": name, "task": tagger.task.code, "scores": score.as_json()})
    if as_json:
        _print_json({"gold": title, "gold_checksum": text.checksum(), "results": results})
    else:
        show(lines)


def _print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))
