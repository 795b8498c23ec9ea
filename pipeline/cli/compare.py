"""`hancrf compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hancrf.cli.analyze import NerModel, PosModel
from hancrf.cli.evaluate import Format, Words, WordsEncoding, show_evaluation
from hancrf.cli.options import CharTableName, Encoding, ModelOrReady
from hancrf.cli.printing import show
from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import ready

if TYPE_CHECKING:
    from hancrf.experiments.agreement import Agreement
    from hancrf.experiments.tag_agreement import TagAgreement


def compare(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="TEXT_OR_GOLD [MODEL]...", help="Models go with --reference."),
    ],
    model: ModelOrReady = ready.FILE,
    pos: PosModel = None,
    ner: NerModel = None,
    words: Words = None,
    reference: Annotated[
        bool,
        typer.Option(
            "--reference", help="Also score HanLP's own models, or those named, in one table."
        ),
    ] = False,
    format: Format = None,
    encoding: Encoding = "utf-8",
    words_encoding: WordsEncoding = None,
    char_table: CharTableName = None,
) -> None:
    """Run a model in real HanLP and here. Exits with 1 if any line comes out differently."""
    from hancrf.corpora.plausibility import is_segmented
    from hancrf.corpora.reading import inspect_file, read_tagged_corpus
    from hancrf.evaluation.benchmark import Benchmark
    from hancrf.evaluation.results import evaluate
    from hancrf.evaluation.scoring import read_known_words
    from hancrf.evaluation.systems import OpenedModel, System
    from hancrf.experiments.agreement import cross_check
    from hancrf.experiments.reference_models import reference_systems
    from hancrf.experiments.tag_agreement import cross_check_analyzer, cross_check_tagger
    from hancrf.interop.hanlp.char_table import named_table
    from hancrf.interop.java.install import HanlpMissing
    from hancrf.interop.recognition import naming
    from hancrf.interop.tasks import SEGMENTATION, task_of
    from hancrf.tagging.analyzer import Analyzer
    from hancrf.tagging.taggers import tagger_of

    text, others = _text_and_models(files, reference)
    opened = OpenedModel.of(model, char_table, encoding)
    is_chain, is_tagger = bool(pos or ner), task_of(opened.model) is not SEGMENTATION
    if (is_chain or is_tagger) and (reference or words):
        raise HancrfError("--reference and --words are for a segmenter alone; see hancrf eval")
    if is_tagger and not is_chain:
        with naming(model):
            tagger = tagger_of(opened.model)
        return _conclude(
            cross_check_tagger(tagger, model, read_tagged_corpus(text, format, encoding))
        )
    segmenter = opened.segmenter()
    known = None if words is None else read_known_words(words, words_encoding or encoding, say)
    file = inspect_file(text, format, encoding)
    corpus = file.corpus
    if not len(corpus):
        raise HancrfError(f"{text} is empty; give text, one sentence a line")
    fault = file.fault() if is_segmented(corpus) else file.unsegmented()
    if format or not fault:
        gold, lines = corpus, [(corpus.place(at), each) for at, each in enumerate(corpus.texts())]
    elif reference:
        raise HancrfError(f"--reference needs a gold to score against, but {fault}")
    else:
        numbered = enumerate(file.text.split("\n"), 1)
        gold, lines = None, [(f"line {number}", line) for number, line in numbered if line]
    if is_chain:
        analyzer, paths = Analyzer(segmenter, pos, ner, encoding), filter(None, (model, pos, ner))
        return _conclude(cross_check_analyzer(analyzer, list(paths), lines))
    if reference:
        benchmark = Benchmark(str(text), corpus, known)
        own = System.of_segmenter(opened.name, segmenter, size=opened.size)
        show_evaluation(evaluate([own, *reference_systems(others, benchmark, encoding)], benchmark))
        print()
    table = None if char_table is None else named_table(char_table)
    try:
        agreement = cross_check(segmenter, model, lines, gold, sorted(known or []), table)
    except HanlpMissing as error:
        if not reference:
            raise
        say(f"hancrf: not run in real HanLP: {error}")
        return None
    return _conclude(agreement)


def _conclude(agreement: "Agreement | TagAgreement") -> None:
    show(list(agreement.report()))
    if agreement.differences():
        raise typer.Exit(1)


def _text_and_models(files: list[Path], reference: bool) -> tuple[Path, list[Path]]:
    """Told apart by content, so that `--reference MODEL` may stand anywhere."""
    from hancrf.interop.recognition import format_if_model

    models = [file for file in files if format_if_model(file)] if reference else []
    texts = [file for file in files if file not in models]
    if len(texts) != 1:
        found = ", ".join(map(str, texts)) or "only models"
        raise HancrfError(f"give one text or gold, and other models after --reference; got {found}")
    return texts[0], models
