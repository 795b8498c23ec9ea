"""`hancrf compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from hancrf.cli import options
from hancrf.cli.evaluate import show_evaluation
from hancrf.cli.gold import words_encoding_option, words_option
from hancrf.cli.printing import show
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError

if TYPE_CHECKING:
    from hancrf.corpora.corpus import Corpus
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.evaluation.systems import OpenedModel
    from hancrf.experiments.agreement import Agreement, Lines
    from hancrf.experiments.tag_agreement import TagAgreement


class _Text(NamedTuple):
    """The file to run the models on, and how to read it."""

    path: Path
    format: str | None
    encoding: str


@click.command("compare", cls=options.OnceOnly)
@click.argument(
    "files",
    type=options.model_path,
    nargs=-1,
    required=True,
    metavar="FILE...",
    help="A text or a gold; and other models, with --reference.",
)
@options.model_or_ready
@options.pos_model
@options.ner_model
@words_option
@click.option(
    "--reference", is_flag=True, help="Also score HanLP's own models, or those named, in one table."
)
@options.layout
@options.encoding
@words_encoding_option
@options.char_table
def compare(
    files: Sequence[Path],
    model: Path,
    pos: Path | None,
    ner: Path | None,
    words: str | None,
    reference: bool,
    format: str | None,
    encoding: str,
    words_encoding: str | None,
    char_table: str | None,
) -> None:
    """Run a model in real HanLP and here. Exits with 1 if any line comes out differently."""
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.evaluation.scoring import read_known_words
    from hancrf.evaluation.systems import OpenedModel
    from hancrf.interop.java.install import HanlpMissing
    from hancrf.interop.tasks import SEGMENTATION, task_of

    path, others = _text_and_models(files, reference)
    text, opened = _Text(path, format, encoding), OpenedModel.of(model, char_table, encoding)
    if (pos or ner or task_of(opened.model) is not SEGMENTATION) and (reference or words):
        raise HancrfError("--reference and --words are for a segmenter alone; see hancrf eval")
    if pos or ner:
        _conclude(_analyzer_agreement(opened, pos, ner, text))
    elif task_of(opened.model) is not SEGMENTATION:
        _conclude(_tagger_agreement(opened, text))
    else:
        known = None if words is None else read_known_words(words, words_encoding or encoding, say)
        lines, gold = _lines_and_gold(text, needs_gold=reference)
        if reference and gold:
            _score_beside(opened, others, Benchmark(str(path), gold, known), encoding)
        try:
            _conclude(_segmenter_agreement(opened, lines, gold, sorted(known or []), char_table))
        except HanlpMissing as error:
            if not reference:
                raise
            say(f"hancrf: not run in real HanLP: {error}")


def _segmenter_agreement(
    opened: "OpenedModel",
    lines: "Lines",
    gold: "Corpus | None",
    known: list[str],
    char_table: str | None,
) -> "Agreement":
    from hancrf.experiments.agreement import cross_check
    from hancrf.interop.hanlp.char_table import named_table

    table = None if char_table is None else named_table(char_table)
    return cross_check(opened.segmenter(), opened.path, lines, gold, known, table)


def _tagger_agreement(opened: "OpenedModel", text: _Text) -> "TagAgreement":
    from hancrf.corpora.reading import read_tagged_corpus
    from hancrf.experiments.tag_agreement import cross_check_tagger

    return cross_check_tagger(opened.tagger(), opened.path, read_tagged_corpus(*text))


def _analyzer_agreement(
    opened: "OpenedModel", pos: Path | None, ner: Path | None, text: _Text
) -> "TagAgreement":
    from hancrf.experiments.tag_agreement import cross_check_analyzer
    from hancrf.tagging.analyzer import Analyzer

    analyzer = Analyzer(opened.segmenter(), pos, ner, text.encoding)
    lines, _ = _lines_and_gold(text)
    return cross_check_analyzer(analyzer, [*filter(None, (opened.path, pos, ner))], lines)


def _score_beside(
    opened: "OpenedModel", references: list[Path], benchmark: "Benchmark", encoding: str
) -> None:
    from hancrf.evaluation.results import evaluate
    from hancrf.experiments.reference_models import reference_systems

    systems = [opened.system(), *reference_systems(references, benchmark, encoding)]
    show_evaluation(evaluate(systems, benchmark))
    print()


def _lines_and_gold(text: _Text, needs_gold: bool = False) -> tuple["Lines", "Corpus | None"]:
    """A gold's lines have no spaces. Any other text is run as it is, and has no gold."""
    from hancrf.corpora.plausibility import is_segmented
    from hancrf.corpora.reading import inspect_file

    file = inspect_file(*text)
    corpus = file.corpus
    if not len(corpus):
        raise HancrfError(f"{text.path} is empty; give text, one sentence a line")
    fault = file.fault() if is_segmented(corpus) else file.unsegmented()
    if text.format or not fault:
        return [(corpus.place(at), line) for at, line in enumerate(corpus.texts())], corpus
    if needs_gold:
        raise HancrfError(f"--reference needs a gold to score against, but {fault}")
    numbered = enumerate(file.text.split("\n"), 1)
    return [(f"line {number}", line) for number, line in numbered if line], None


def _conclude(agreement: "Agreement | TagAgreement") -> None:
    show(list(agreement.report()))
    if agreement.differences():
        raise click.exceptions.Exit(1)


def _text_and_models(files: Sequence[Path], reference: bool) -> tuple[Path, list[Path]]:
    """Told apart by content, so that `--reference MODEL` may stand anywhere."""
    from hancrf.interop.recognition import format_if_model

    models = [file for file in files if format_if_model(file)] if reference else []
    texts = [file for file in files if file not in models]
    if len(texts) != 1:
        found = ", ".join(map(str, texts)) or "only models"
        raise HancrfError(f"give one text or gold, and other models after --reference; got {found}")
    return texts[0], models
