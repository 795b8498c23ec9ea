"""Reads a model in any format, and writes it in any that can hold it."""

import logging
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from hancrf.crf.model import CharTable, Model
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import native
from hancrf.interop.crfpp import binary_model as crfpp_binary
from hancrf.interop.crfpp import text_model as crfpp_text
from hancrf.interop.files import PathLike, atomic_write, check_output
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp import old_binary_model as hanlp_old_binary
from hancrf.interop.hanlp import perceptron_model as hanlp_perceptron
from hancrf.interop.hanlp.cache import holds_weights_of, is_cache
from hancrf.interop.hanlp.char_table import hanlp_table, named_table
from hancrf.interop.hanlp.export import fit_for_hanlp
from hancrf.interop.hanlp.respelling import UNWRITABLE, without_table
from hancrf.interop.hanlp.table_evidence import (
    table_of_crfpp_model,
    table_of_hanlp_model,
    table_of_old_model,
)
from hancrf.interop.recognition import (
    TEXT_FORMATS,
    ModelFile,
    bin_beside,
    format_if_model,
    naming,
    open_model,
)
from hancrf.interop.tasks import is_segmenter

TARGETS = ("native", "hanlp", "hanlp-bin", "crfpp", "crfpp-text")

# A model from one of these goes to the target key for key, as the file that crf_learn wrote.
_VERBATIM_SOURCES = {
    "crfpp": ("crfpp", "crfpp-text", "hanlp-old-bin"),
    "crfpp-text": ("crfpp", "crfpp-text", "hanlp-old-bin", "hanlp", "hanlp-bin"),
}
_CACHE_FORMATS = ("hanlp-bin", "hanlp-old-bin")
_FORMAT_OF_SUFFIX = {".bin": "hanlp-bin", ".txt": "hanlp"}  # what HanLP takes each to hold

Chunks = Iterable[bytes | memoryview]


def read_model(
    path: PathLike,
    char_table: PathLike | None = None,
    encoding: str = "utf-8",
    *,
    crfpp_as_written: bool = False,
) -> Model:
    """Read a model in any format, from a file, a gzip file or a pipe.

    `char_table` is a name for --char-table or a file, in place of the model's own.
    `encoding` is that of a CRF++ model whose keys are not UTF-8.
    With `crfpp_as_written`, CRF++'s own files get no table, as in crf_test.
    """
    with open_model(path) as file:
        as_written = crfpp_as_written and file.format.startswith("crfpp")
        return read_opened(file, "none" if as_written else char_table, encoding)


def read_opened(
    file: ModelFile, char_table: PathLike | None = None, encoding: str = "utf-8"
) -> Model:
    table = None if char_table is None else named_table(char_table)
    with naming(file.path):
        if file.format == "native":
            model = native.read(file.plain)
            return model if char_table is None else replace(model, char_table=table)
        model = _decode(file.format, file.plain.read_bytes(), encoding)
        if file.format in TEXT_FORMATS:
            _warn_of_another_cache(file.path, model)
        if char_table is None and is_segmenter(model):
            table = _table_of(model, file.format)
        if file.format == "hanlp-perceptron" and table is not None:
            table = hanlp_perceptron.input_table(table)
        return replace(model, char_table=table, metadata={"source_format": file.format})


def format_for(path: PathLike, to: str | None = None) -> str:
    """The format to write: `to`, unless the name rules it out, or else what the name promises."""
    name = Path(path).name.lower().removesuffix(".gz")
    if to is None:
        return _FORMAT_OF_SUFFIX.get(Path(name).suffix, "native")
    if to not in TARGETS:
        raise HancrfError(f"unknown format {to!r}; choose from {', '.join(TARGETS)}")
    if (to == "hanlp" and name.endswith(".bin")) or (
        to != "hanlp-bin" and name.endswith(".txt.bin")
    ):
        raise HancrfError(
            f"HanLP would take {path} for its binary, not for {to}; "
            "choose another name, or use --to hanlp-bin"
        )
    return to


def check_model_output(path: PathLike, *inputs: PathLike, to: str | None = None) -> str:
    """Before any long work: the format for this name, once `check_output` passes all its files."""
    to = format_for(path, to)
    for file in (path, bin_beside(path)) if _comes_with_bin(path, to) else (path,):
        check_output(file, *inputs)
    return to


def write_model(
    model: Model,
    path: PathLike,
    to: str | None = None,
    *,
    target_table: CharTable | None = None,
    source: PathLike | None = None,
) -> list[Path]:
    """Write a model that behaves in its target as it does here, and return the files written.

    `target_table` is the character table of the HanLP that is to run it. `source` is the file
    that the model was read from: a `.bin` whose text is being recovered is left as it is.
    """
    to = format_for(path, to)
    fitted = _fit(model, to, target_table)
    files = {Path(path): _encode(fitted, to)}
    beside = bin_beside(path)
    is_source = source is not None and beside.exists() and beside.samefile(source)
    if to == "hanlp" and is_source and format_if_model(beside) != "hanlp-bin":
        raise HancrfError(f"{beside} is also an input; write to another file")
    if _comes_with_bin(path, to) and not is_source:
        files[beside] = hanlp_binary.encode(fitted)
    elif to == "crfpp-text" and not is_source:
        files |= _new_cache(model, path, target_table)
    write_together(files)
    return list(files)


def write_as_hanlp_trains(model: Model, path: PathLike) -> None:
    """The files that HanLP's CRFSegmenter.train leaves: its binary at `path`, and `path.txt`."""
    fitted, text_path = _fit(model, "hanlp", None), Path(f"{os.fspath(path)}.txt")
    files = {Path(path): _encode(fitted, "hanlp-bin"), text_path: _encode(fitted, "hanlp")}
    write_together(files | _new_cache(model, text_path))


def refresh_hanlp_cache(model: Model, text_path: PathLike) -> None:
    """For a text model from crf_learn, whose keys HanLP takes as they are."""
    write_together(_new_cache(replace(model, char_table=hanlp_table()), text_path))


def _new_cache(
    model: Model, text_path: PathLike, target_table: CharTable | None = None
) -> dict[Path, Chunks]:
    """A new `.bin` for a text model, if one is there: HanLP prefers it, however old."""
    beside = bin_beside(text_path)
    cached = format_if_model(beside) if beside.exists() else None
    if cached not in _CACHE_FORMATS:
        return {}
    if cached == "hanlp-bin":
        with suppress(HancrfError):
            return {beside: hanlp_binary.encode(_fit(model, "hanlp-bin", target_table))}
    raise HancrfError(f"HanLP would serve the older {beside} in place of {text_path}; remove it")


def _warn_of_another_cache(text_path: Path, model: Model) -> None:
    beside = bin_beside(text_path)
    with suppress(HancrfError, OSError):  # HanLP too falls back on the text
        cache = beside.read_bytes() if beside.is_file() else b""
        if is_cache(cache) and not holds_weights_of(cache, model):
            logging.getLogger("hancrf").warning(
                "hancrf: read %s, but HanLP would serve %s, which holds another model; "
                "name that to read it, or remove it",
                text_path,
                beside,
            )


def _comes_with_bin(path: PathLike, to: str) -> bool:
    """HanLP opens no gzip file or stream, so it would never look beside one."""
    is_stream = Path(path).exists() and not Path(path).is_file()
    return to == "hanlp" and not is_stream and Path(path).suffix.lower() != ".gz"


def write_together(files: dict[Path, Chunks]) -> None:
    """Replace none of the files until all are written."""
    with ExitStack() as stack:
        for path, chunks in files.items():
            check_output(path)
            stream = stack.enter_context(atomic_write(path))
            stream.writelines(chunks)
            stream.flush()


def export_obstacles(model: Model) -> dict[str, str | None]:
    """For each target, why the model would be refused, or None."""
    obstacles: dict[str, str | None] = dict.fromkeys(TARGETS)
    for to in TARGETS:
        try:
            _fit_or_explain(model, to, None)
        except HancrfError as error:
            obstacles[to] = str(error)
    return obstacles


def exported_size(model: Model, to: str = "hanlp-bin") -> int:
    """The bytes in the file that `write_model` would write; for `hanlp`, in the text."""
    return sum(memoryview(chunk).nbytes for chunk in _encode(_fit(model, to, None), to))


def needs_normalised_input(model: Model, to: str) -> bool:
    """Whether CRF++ gets the keys as they are, though they were made from normalised text."""
    verbatim = model.metadata.get("source_format") in _VERBATIM_SOURCES.get(to, ())
    return verbatim and model.char_table is not None


def _decode(source: str, data: bytes, encoding: str) -> Model:
    if source == "hanlp-bin":
        return hanlp_binary.decode(data)
    if source == "hanlp-old-bin":
        return hanlp_old_binary.decode(data)
    if source == "hanlp-perceptron":
        return hanlp_perceptron.decode(data)
    if source == "crfpp":
        return crfpp_binary.decode(data, encoding)
    return crfpp_text.decode(data, encoding)


def _table_of(segmenter: Model, source: str) -> CharTable | None:
    if source == "hanlp-old-bin":
        return table_of_old_model(segmenter)
    if source.startswith("hanlp"):
        return table_of_hanlp_model(segmenter)
    return table_of_crfpp_model(segmenter)


def _encode(fitted: Model, to: str) -> Chunks:
    if to == "native":
        return [native.encode(fitted)]
    if to == "hanlp-bin":
        return hanlp_binary.encode(fitted)
    if to == "crfpp":
        return crfpp_binary.encode(fitted)
    return crfpp_text.encode(fitted, as_hanlp=to == "hanlp")


def _fit(model: Model, to: str, target_table: CharTable | None) -> Model:
    with naming(f"the model cannot be written as {to}"):
        return _fit_or_explain(model, to, target_table)


def _fit_or_explain(model: Model, to: str, target_table: CharTable | None) -> Model:
    if to == "native":
        return model
    if to.startswith("hanlp"):
        return fit_for_hanlp(model, target_table)
    if is_segmenter(model) and not needs_normalised_input(model, to):
        model = without_table(model)
    names = "".join([*model.labels, *(template.text for template in model.templates)])
    if to == "crfpp-text" and any(
        " " in each.text or "\t" in each.text for each in model.templates
    ):
        raise HancrfError("CRF++ cannot read back a template that holds a space; use --to crfpp")
    for byte in UNWRITABLE if to == "crfpp-text" else [0]:
        if (
            chr(byte) in names
            or byte in model.state_keys.data
            or byte in model.transition_keys.data
        ):
            raise HancrfError(f"a label or key holds {chr(byte)!r}; use --to native")
    if not all(model.labels):
        raise HancrfError("a label is empty; use --to native")
    return model
