"""`hancrf train`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hancrf.cli.options import CharTableName, Encoding, Format, Threads, model_option
from hancrf.cli.terminal import STATUS_AFTER_CTRL_C, say
from hancrf.crf.support.errors import HancrfError

if TYPE_CHECKING:
    from hancrf.crf.optimisers.step import Step

_MEGABYTE = 1_000_000


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The model file to write.", show_default=False)
    ],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="CORPUS", help="Segmented text: files, folders or -."),
    ] = None,
    corpus: Annotated[
        str | None,
        typer.Option(metavar="msr|pku|cityu|as|pku98", help="A corpus that `hancrf data` knows."),
    ] = None,
    task: Annotated[
        str, typer.Option(metavar="cws|pos|ner", help="Words, parts of speech or entities.")
    ] = "cws",
    entities: Annotated[
        str | None, typer.Option(metavar="TYPES", help="For --task ner. Default: nr,ns,nt.")
    ] = None,
    preset: Annotated[
        str, typer.Option(metavar="standard|accurate|classic|perceptron", help="The recipe.")
    ] = "standard",
    template: Annotated[
        Path | None, typer.Option(help="CRF++ templates in place of the preset's.")
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Words to write into the model; may be repeated."),
    ] = None,
    fix: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Correctly cut fragments, one a line, to get right; may be repeated.",
        ),
    ] = None,
    init: Annotated[
        Path | None, model_option(help="A model in any format, or ready, to continue from.")
    ] = None,
    raw: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Unsegmented text to learn from; may be repeated."),
    ] = None,
    teacher: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FOLDER",
            help="An encoder, such as google-bert/bert-base-chinese, to label --raw.",
        ),
    ] = None,
    teacher_minutes: Annotated[
        float | None, typer.Option(help="The most time that the teacher may take.")
    ] = None,
    teacher_layers: Annotated[
        int | None, typer.Option(help="The most layers that it may use. Default: 8.")
    ] = None,
    teacher_characters: Annotated[
        int | None, typer.Option(help="The most text that it may label. Default: 8000000.")
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Segmented text to score each pass on; the best is kept.")
    ] = None,
    max_size: Annotated[
        float | None,
        typer.Option(min=0, max=1e6, metavar="MB", help="The most that HanLP's .bin may take."),
    ] = None,
    format: Format = None,
    encoding: Encoding = "utf-8",
    lexicon_encoding: Annotated[
        str | None, typer.Option(help="The lexicon's, if it is not --encoding.")
    ] = None,
    char_table: CharTableName = None,
    threads: Threads = None,
    seed: Annotated[int, typer.Option(min=0, help="For the order of the sentences.")] = 0,
) -> None:
    """Learn a model from a corpus, raw text or corrections."""
    from hancrf.corpora.reading import NotSegmented
    from hancrf.downloads.catalogue import prepare
    from hancrf.interop.files import unused_name
    from hancrf.interop.models import check_model_output
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.training import trainer

    if (files and corpus) or not (files or corpus or init):
        raise HancrfError("give either files of segmented text or --corpus NAME")
    if char_table and task != "cws":
        raise HancrfError(f"--char-table is for segmenters; leave it out with --task {task}")
    if char_table and not init:
        raise HancrfError("--char-table describes the model of --init; give one, or leave it out")
    check_model_output(output, *files or [], *raw or [], *filter(None, (template, dev)))
    check_model_output(output, *lexicon or [], *fix or [])
    if init:
        check_model_output(output, init, bin_beside(init))
    named = prepare(corpus) if corpus else None
    if named:
        check_model_output(output, *named.files)
        say(f"corpus: {named.title}")
    status = 0
    try:
        with _progress_bar() as progress:
            segmenter = trainer.train(
                named or [file if file == "-" else Path(file) for file in files or []] or None,
                task=task,
                entities=entities,
                preset=preset,
                template=template,
                lexicon=lexicon or None,
                fix=fix or None,
                init=load(init, char_table, encoding) if init and task == "cws" else init,
                raw=raw or None,
                teacher=teacher,
                teacher_minutes=teacher_minutes,
                teacher_layers=teacher_layers,
                teacher_characters=teacher_characters,
                dev=dev,
                max_size=None if max_size is None else int(max_size * _MEGABYTE),
                threads=threads,
                seed=seed,
                format=format,
                encoding=encoding,
                lexicon_encoding=lexicon_encoding,
                report=say,
                progress=progress,
            )
    except NotSegmented as error:
        mend = "for raw text, put --raw before each file, with a corpus or --init ready"
        raise HancrfError(f"{error}; {mend}") from None
    except trainer.Interrupted as interruption:
        segmenter, output = (
            interruption.segmenter,
            unused_name(output.with_suffix(""), "interrupted", output.suffix),
        )
        status = STATUS_AFTER_CTRL_C
    try:
        segmenter.save(output)
    except HancrfError as error:  # a format that cannot hold the model must not lose it
        kept = unused_name(output.with_suffix(""), "unexported", ".hancrf")
        segmenter.save(kept)
        raise HancrfError(f"{error}; the model is kept as {kept}") from None
    say(f"wrote {output} ({len(segmenter.model.state_keys):,} keys)")
    raise typer.Exit(status)


@contextmanager
def _progress_bar() -> Iterator[Callable[["Step"], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        bar.add_task("working", total=None)

        def show(step: "Step") -> None:
            (task,) = bar.task_ids
            bar.update(task, completed=step.done, total=step.planned, description="training")
            if step.stop_reason:  # raw text may still be to learn, which has no steps to count
                bar.remove_task(task)
                bar.add_task("working", total=None)

        yield show
