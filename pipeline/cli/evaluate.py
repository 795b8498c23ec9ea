"""`hancrf eval`, `hancrf baselines` and `hancrf score`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hancrf.cli.evaluate_taggers import evaluate_taggers
from hancrf.cli.options import CharTableName, Encoding
from hancrf.cli.printing import aligned, show
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import ready

if TYPE_CHECKING:
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.evaluation.results import Evaluation
    from hancrf.evaluation.systems import System

_PLACES_NAMED = 50

_MODELS = typer.Option(
    "--model", "-m", metavar="MODEL", help="In any format. Repeat it to compare several."
)
Gold = Annotated[
    str | None, typer.Argument(metavar="GOLD", help="Correctly segmented, or tagged, text.")
]
CorpusName = Annotated[
    str | None,
    typer.Option(
        "--corpus", metavar="NAME", help="msr, pku, cityu, as or pku98, in place of GOLD."
    ),
]
Words = Annotated[
    str | None, typer.Option(metavar="FILE", help="The known words; any other is OOV.")
]
WordsEncoding = Annotated[
    str | None, typer.Option(metavar="ENCODING", help="That of --words. Default: --encoding.")
]
Training = Annotated[
    str | None,
    typer.Option("--train", metavar="FILE", help="The training corpus; also the default --words."),
]
Format = Annotated[
    str | None,
    typer.Option(
        metavar="LAYOUT",
        help="words, slashes, pos, labels, bmes, rows, conllu, jsonl or csv. "
        "Default: decided for each file.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print everything as JSON.")]
ReportFile = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Also write an HTML report.")
]


def evaluate(
    gold: Gold = None,
    models: Annotated[list[Path] | None, _MODELS] = None,
    corpus: CorpusName = None,
    words: Words = None,
    training: Training = None,
    safeguards: Annotated[
        bool, typer.Option("--safeguards", help="Score the default cut, not HanLP's exact one.")
    ] = False,
    as_json: AsJson = False,
    report: ReportFile = None,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write every error, as rows that --fix reads."),
    ] = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    words_encoding: WordsEncoding = None,
    char_table: CharTableName = None,
) -> None:
    """Score models against a gold, by their task. A segmenter's last line is CWSEvaluator's.

    With no --model, the ready one is scored.
    """
    from hancrf.evaluation.systems import OpenedModel
    from hancrf.interop.files import check_output
    from hancrf.interop.tasks import SEGMENTATION, task_of

    models = models or [ready.FILE]
    _check_sources(gold, corpus, words, training)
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
        sources = gold, corpus, words, training, format, encoding, words_encoding
        lines, record = evaluate_taggers(opened, *sources)
        if as_json:
            _print_json(record)
        else:
            show(lines)
        return
    systems = [each.system(safeguards) for each in opened]
    benchmark = _benchmark(
        models, gold, corpus, words, training, [report, errors], format, encoding, words_encoding
    )
    evaluation = _evaluate(systems, benchmark, as_json, report, errors)
    if not as_json:
        _show_lines(evaluation)


def baselines(
    gold: Gold = None,
    models: Annotated[list[Path] | None, _MODELS] = None,
    corpus: CorpusName = None,
    words: Words = None,
    training: Training = None,
    as_json: AsJson = False,
    report: ReportFile = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    words_encoding: WordsEncoding = None,
    char_table: CharTableName = None,
) -> None:
    """Set a CRF beside maximum matching, an HMM and a perceptron trained on the same data.

    With no --model, a CRF is trained too.
    """
    from hancrf.evaluation.systems import System
    from hancrf.experiments import baselines
    from hancrf.training.trainer import train

    benchmark = _benchmark(
        models or [], gold, corpus, words, training, [report], format, encoding, words_encoding
    )
    if benchmark.training is None:
        raise HancrfError("baselines need a training corpus; give --train FILE or --corpus NAME")
    systems = [System.of_file(model, char_table, encoding=encoding) for model in models or []]
    for system in systems:
        if system.made.training.checksum not in (None, benchmark.training_checksum):
            say(f"hancrf: warning: {system.name} was trained on other data than the baselines")
    say(f"training the baselines on {len(benchmark.training):,} sentences")
    systems = systems or [System.of_segmenter("CRF", train(benchmark.training))]
    systems += baselines.baselines(benchmark.training, benchmark.words)
    _evaluate(systems, benchmark, as_json, report)


def score(
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="Correctly segmented text.")],
    outputs: Annotated[
        list[str], typer.Argument(metavar="OUTPUT...", help="The same text, cut; or -.")
    ],
    words: Words = None,
    as_json: AsJson = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    output_encoding: Annotated[
        str | None,
        typer.Option(
            metavar="ENCODING", help="That of OUTPUT; `segment` writes utf-8. Default: --encoding."
        ),
    ] = None,
    words_encoding: WordsEncoding = None,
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
    if len(scored) > 1 and as_json:
        _print_json(evaluate_outputs(scored, benchmark).as_json())
    elif len(scored) > 1:
        evaluation = evaluate_outputs(scored, benchmark)
        show_evaluation(evaluation)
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


def _check_sources(gold: str | None, corpus: str | None, *others: str | None) -> None:
    if corpus and (gold or any(others)):
        raise HancrfError("--corpus brings its own files; leave out GOLD, --words and --train")
    if not corpus and not gold:
        raise HancrfError("nothing to score against; give a GOLD file or --corpus NAME")


def _benchmark(
    models: list[Path],
    gold: str | None,
    corpus: str | None,
    words: str | None,
    training: str | None,
    to_write: list[Path | None],
    format: str | None,
    encoding: str,
    words_encoding: str | None,
) -> "Benchmark":
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.interop.files import check_output
    from hancrf.interop.recognition import detect_format, locate

    _check_sources(gold, corpus, words, training)
    for model in models:
        detect_format(model)  # a mistyped name must not wait for a download
    if corpus:
        benchmark = Benchmark.named(corpus, say)
    else:
        assert gold is not None
        benchmark = Benchmark.of_files(gold, words, training, format, encoding, say, words_encoding)
    inputs = benchmark.corpus.files if benchmark.corpus else (gold, words, training)
    for output in filter(None, to_write):
        check_output(output, *models, *map(locate, models), *(path for path in inputs if path))
    return benchmark


def _evaluate(
    systems: list["System"],
    benchmark: "Benchmark",
    as_json: bool,
    report: Path | None,
    errors: Path | None = None,
) -> "Evaluation":
    from hancrf.evaluation import results

    evaluation = results.evaluate(systems, benchmark)
    if report:
        from hancrf.experiments.report import write_report

        write_report(evaluation, report, say)
        say(f"wrote {report}")
    if errors:
        from hancrf.evaluation.error_list import write_errors

        say(f"wrote {errors} ({write_errors(evaluation, errors):,} rows)")
    if as_json:
        _print_json(evaluation.as_json())
    else:
        show_evaluation(evaluation)
    return evaluation


def _print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False))
