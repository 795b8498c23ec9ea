"""`hancrf crf_learn` and `hancrf crf_test`, with CRF++'s arguments."""

import codecs
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from hancrf.cli import options
from hancrf.cli.terminal import STATUS_AFTER_CTRL_C, say
from hancrf.crf.support.errors import HancrfError

_WITH_SHORT_HELP = {"help_option_names": ["-h", "--help"]}


@click.command("crf_learn", context_settings=_WITH_SHORT_HELP)
@click.argument(
    "files",
    type=Path,
    nargs=-1,
    required=True,
    metavar="TEMPLATE TRAIN MODEL",
    help="With -C: TEXT MODEL.",
)
@click.option(
    "--freq", "-f", type=int, default=1, metavar="N", help="Use features that occur this often."
)
@click.option(
    "--maxiter",
    "-m",
    type=click.IntRange(min=1),
    default=100_000,
    metavar="N",
    help="The most iterations.",
)
@click.option("--cost", "-c", type=float, default=1.0, help="Higher fits the data more closely.")
@click.option(
    "--eta", "-e", type=float, default=1e-4, help="Stop when the objective gains a smaller share."
)
@click.option("--textmodel", "-t", is_flag=True, help="Also write MODEL.txt.")
@click.option("--convert", "-C", is_flag=True, help="Convert a text model to a binary one.")
@click.option("--algorithm", "-a", default="CRF", metavar="CRF|CRF-L2|CRF-L1", help="The penalty.")
@click.option(
    "--thread",
    "-p",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Threads; 0 is every core.",
)
@click.option("--shrinking-size", "-H", type=int, default=20, metavar="N", help="Ignored.")
@options.encoding
@options.version("-v")
def crf_learn(
    files: Sequence[Path],
    freq: int,
    maxiter: int,
    cost: float,
    eta: float,
    textmodel: bool,
    convert: bool,
    algorithm: str,
    thread: int,
    shrinking_size: int,
    encoding: str,
) -> None:
    """Train a tagger for any task, as CRF++'s crf_learn does."""
    from hancrf.interop.crfpp import binary_model as crfpp_binary
    from hancrf.interop.crfpp import text_model as crfpp_text
    from hancrf.interop.crfpp.crf_learn import Settings, learn
    from hancrf.interop.files import check_output, unused_name
    from hancrf.interop.models import read_model, refresh_hanlp_cache, write_model, write_together
    from hancrf.interop.recognition import locate

    if len(files) != (2 if convert else 3):
        raise HancrfError("give TEMPLATE TRAIN MODEL, or -C TEXT_MODEL MODEL")
    *inputs, output = files
    check_output(output, *(map(locate, inputs) if convert else inputs))
    if convert:
        write_model(read_model(inputs[0], "none", encoding), output, "crfpp")
        return
    if textmodel:
        check_output(f"{output}.txt", *inputs)
    settings = Settings(maxiter, freq, eta, cost, thread, shrinking_size, algorithm)
    model, finished = learn(inputs[0], inputs[1], settings, partial(print, flush=True), encoding)
    output = output if finished else unused_name(output, "interrupted")
    text = {Path(f"{output}.txt"): crfpp_text.encode(model)} if textmodel else {}
    write_together({output: crfpp_binary.encode(model), **text})
    for path in text:
        refresh_hanlp_cache(model, path)
    if not finished:
        say(f"hancrf: interrupted; the model so far is {output}")
        raise click.exceptions.Exit(STATUS_AFTER_CTRL_C)


@click.command("crf_test", context_settings=_WITH_SHORT_HELP)
@options.input_files
@options.model("--model", "-m", required=True, help="A model in any format.")
@click.option(
    "--verbose",
    "-v",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="1: probabilities; 2: for every label.",
)
@click.option(
    "--nbest",
    "-n",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Print the n best paths.",
)
@click.option("--cost-factor", "-c", type=float, default=1.0, help="Multiply all scores by this.")
@click.option(
    "--output", "-o", default="-", show_default=False, metavar="FILE", help="Write to this file."
)
@click.option(
    "--encoding", default="utf-8", metavar="NAME", help="The encoding of input and output."
)
@options.version()
def crf_test(
    model: Path,
    files: Sequence[str],
    verbose: int,
    nbest: int,
    cost_factor: float,
    output: str,
    encoding: str,
) -> None:
    """Tag column files, as CRF++'s crf_test does. The model may be in any format."""
    from hancrf.crf.support.threads import thread_count
    from hancrf.interop.crfpp.crf_test import ColumnTagger
    from hancrf.interop.files import STANDARD_STREAM, atomic_write, check_output
    from hancrf.interop.models import read_model
    from hancrf.interop.recognition import bin_beside

    files = files or [STANDARD_STREAM]
    check_output(output, model, bin_beside(model), *files)
    # CRF++ looks tokens up as they are, so its own files get no character table.
    loaded = read_model(model, None, encoding, crfpp_as_written=True)
    tagger = ColumnTagger(loaded, verbose, nbest, cost_factor)
    tagged = (text for path in files for text in tagger.tag_file(path, encoding, thread_count()))
    with atomic_write(output) as stream:
        encoder = None
        for text in tagged:
            # By now the reader has vouched for the encoding's name.
            encoder = encoder or codecs.getincrementalencoder(encoding)("backslashreplace")
            stream.write(encoder.encode(text))
            stream.flush()
