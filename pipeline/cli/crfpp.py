"""`hancrf crf_learn` and `hancrf crf_test`, with CRF++'s arguments."""

import codecs
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hancrf.cli.options import Encoding, InputFiles, ModelFile, version_option
from hancrf.cli.terminal import STATUS_AFTER_CTRL_C, say
from hancrf.crf.support.errors import HancrfError


def crf_learn(
    files: Annotated[
        list[Path], typer.Argument(metavar="TEMPLATE TRAIN MODEL", help="With -C: TEXT MODEL.")
    ],
    freq: Annotated[
        int, typer.Option("--freq", "-f", help="Use features that occur this often.")
    ] = 1,
    maxiter: Annotated[
        int, typer.Option("--maxiter", "-m", min=1, help="The most iterations.")
    ] = 100_000,
    cost: Annotated[
        float, typer.Option("--cost", "-c", help="Higher fits the data more closely.")
    ] = 1.0,
    eta: Annotated[
        float, typer.Option("--eta", "-e", help="Stop when the objective gains a smaller share.")
    ] = 1e-4,
    textmodel: Annotated[
        bool, typer.Option("--textmodel", "-t", help="Also write MODEL.txt.")
    ] = False,
    convert: Annotated[
        bool, typer.Option("--convert", "-C", help="Convert a text model to a binary one.")
    ] = False,
    algorithm: Annotated[
        str, typer.Option("--algorithm", "-a", metavar="CRF|CRF-L2|CRF-L1", help="The penalty.")
    ] = "CRF",
    thread: Annotated[
        int, typer.Option("--thread", "-p", min=0, help="Threads; 0 is every core.")
    ] = 0,
    shrinking_size: Annotated[int, typer.Option("--shrinking-size", "-H", help="Ignored.")] = 20,
    encoding: Encoding = "utf-8",
    version: Annotated[bool, version_option("-v")] = False,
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
        raise typer.Exit(STATUS_AFTER_CTRL_C)


def crf_test(
    model: ModelFile,
    files: InputFiles = None,
    verbose: Annotated[
        int, typer.Option("--verbose", "-v", min=0, help="1: probabilities; 2: for every label.")
    ] = 0,
    nbest: Annotated[int, typer.Option("--nbest", "-n", min=0, help="Print the n best paths.")] = 0,
    cost_factor: Annotated[
        float, typer.Option("--cost-factor", "-c", help="Multiply all scores by this.")
    ] = 1.0,
    output: Annotated[str, typer.Option("--output", "-o", help="Write to this file.")] = "-",
    encoding: Annotated[str, typer.Option(help="The encoding of input and output.")] = "utf-8",
    version: Annotated[bool, version_option()] = False,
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
