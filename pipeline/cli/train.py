"""`hancrf train`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hancrf.cli import options
from hancrf.cli.terminal import STATUS_AFTER_CTRL_C, say
from hancrf.crf.support.errors import HancrfError

if TYPE_CHECKING:
    from hancrf.crf.optimisers.step import Step

_MEGABYTE = 1_000_000


@click.command("train", cls=options.OnceOnly)
@click.argument(
    "files", nargs=-1, metavar="[CORPUS]...", help="Segmented text: files, folders or -."
)
@click.option(
    "--output", "-o", type=Path, required=True, metavar="FILE", help="The model file to write."
)
@click.option(
    "--corpus", metavar="msr|pku|cityu|as|pku98", help="A corpus that `hancrf data` knows."
)
@click.option(
    "--task", default="cws", metavar="cws|pos|ner", help="Words, parts of speech or entities."
)
@click.option("--entities", metavar="TYPES", help="For --task ner. Default: nr,ns,nt.")
@click.option(
    "--preset",
    default="standard",
    metavar="standard|accurate|classic|perceptron",
    help="The recipe.",
)
@click.option(
    "--template", type=Path, metavar="FILE", help="CRF++ templates in place of the preset's."
)
@click.option(
    "--lexicon",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Words to write into the model; may be repeated.",
)
@click.option(
    "--fix",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Correctly cut fragments, one a line, to get right; may be repeated.",
)
@options.model("--init", help="A model in any format, or ready, to continue from.")
@click.option(
    "--raw", multiple=True, metavar="FILE", help="Unsegmented text to learn from; may be repeated."
)
@click.option(
    "--teacher",
    metavar="NAME_OR_FOLDER",
    help="An encoder, such as google-bert/bert-base-chinese, to label --raw.",
)
@click.option("--teacher-minutes", type=float, help="The most time that the teacher may take.")
@click.option(
    "--teacher-layers", type=int, metavar="N", help="The most layers that it may use. Default: 8."
)
@click.option(
    "--teacher-characters",
    type=int,
    metavar="N",
    help="The most text that it may label. Default: 8000000.",
)
@click.option(
    "--dev",
    type=Path,
    metavar="FILE",
    help="Segmented text to score each pass on; the best is kept.",
)
@click.option(
    "--max-size",
    type=click.FloatRange(min=0, max=1e6),
    metavar="MB",
    help="The most that HanLP's .bin may take.",
)
@options.layout
@options.encoding
@click.option("--lexicon-encoding", metavar="NAME", help="The lexicon's, if it is not --encoding.")
@options.char_table
@options.threads
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="For the order of the sentences.",
)
def train(
    output: Path,
    files: Sequence[str],
    corpus: str | None,
    task: str,
    entities: str | None,
    preset: str,
    template: Path | None,
    lexicon: Sequence[Path],
    fix: Sequence[Path],
    init: Path | None,
    raw: Sequence[str],
    teacher: str | None,
    teacher_minutes: float | None,
    teacher_layers: int | None,
    teacher_characters: int | None,
    dev: Path | None,
    max_size: float | None,
    format: str | None,
    encoding: str,
    lexicon_encoding: str | None,
    char_table: str | None,
    threads: int | None,
    seed: int,
) -> None:
    """Learn a model from a corpus, raw text or corrections."""
    from hancrf.corpora.reading import NotSegmented
    from hancrf.downloads.catalogue import prepare
    from hancrf.interop.files import unused_name
    from hancrf.interop.models import check_model_output, write_model
    from hancrf.interop.recognition import bin_beside
    from hancrf.segmenting.segmenter import load
    from hancrf.training import trainer

    if (files and corpus) or not (files or corpus or init):
        raise HancrfError("give either files of segmented text or --corpus NAME")
    if char_table and task != "cws":
        raise HancrfError(f"--char-table is for segmenters; leave it out with --task {task}")
    if char_table and not init:
        raise HancrfError("--char-table describes the model of --init; give one, or leave it out")
    check_model_output(output, *files, *raw, *filter(None, (template, dev)))
    check_model_output(output, *lexicon, *fix)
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
                named or [file if file == "-" else Path(file) for file in files] or None,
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
        written = " and ".join(map(str, write_model(segmenter.model, output)))
    except HancrfError as error:  # a format that cannot hold the model must not lose it
        kept = unused_name(output.with_suffix(""), "unexported", ".hancrf")
        segmenter.save(kept)
        raise HancrfError(f"{error}; the model is kept as {kept}") from None
    say(f"wrote {written} ({len(segmenter.model.state_keys):,} keys)")
    raise click.exceptions.Exit(status)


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
