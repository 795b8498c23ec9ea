"""Model files: which format one is in, reading it, and writing it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from hancrf.crf.model import CharTable, Model
from hancrf.crf.support.errors import HancrfError
from hancrf.interop import native
from hancrf.interop.crfpp import binary_model as crfpp_binary
from hancrf.interop.crfpp import text_model as crfpp_text
from hancrf.interop.files import PathLike, atomic_write, check_output
from hancrf.interop.hanlp import binary_model as hanlp_binary
from hancrf.interop.hanlp import perceptron_model as hanlp_perceptron
from hancrf.interop.hanlp.char_table import hanlp_table, named_table
from hancrf.interop.hanlp.export import fit_for_hanlp
from hancrf.interop.hanlp.respelling import UNWRITABLE, infer_table, without_table
from hancrf.interop.tasks import is_segmenter

TARGETS = ("native", "hanlp", "hanlp-bin", "crfpp", "crfpp-text")

# A model from one of these goes to the target key for key, as the file that crf_learn wrote.
_VERBATIM_SOURCES = {
    "crfpp": ("crfpp", "crfpp-text"),
    "crfpp-text": ("crfpp", "crfpp-text", "hanlp", "hanlp-bin"),
}
_JAVA_OBJECT_STREAM = b"\xac\xed"

Chunks = Iterable[bytes | memoryview]


def locate(path: PathLike) -> Path:
    """The file meant: as in HanLP, `m.txt` may stand for `m.txt.bin`."""
    return (
        bin_beside(path) if not Path(path).exists() and bin_beside(path).is_file() else Path(path)
    )


def detect_format(path: PathLike) -> str:
    """One of TARGETS, where `hanlp` is the text form as HanLP writes it, or `hanlp-perceptron`."""
    path = locate(path)
    with _naming(path):
        with path.open("rb") as stream:
            head = stream.read(256)
        if native.recognises(head):
            return "native"
        if crfpp_text.recognises(head):
            return "hanlp" if crfpp_text.is_by_hanlp(head) else "crfpp-text"
        if crfpp_binary.recognises(head):
            return "crfpp"
        if hanlp_binary.recognises(head):
            is_crf = hanlp_binary.has_templates(path.read_bytes())
            return "hanlp-bin" if is_crf else "hanlp-perceptron"
        if head.startswith(_JAVA_OBJECT_STREAM):
            raise HancrfError(
                "this is a Java object stream, as HanLP's port of crf_learn writes; "
                f"use the text model beside it, {path.name}.txt"
            )
        found = "this is not" if head else "the file is empty, and not"
        raise HancrfError(f"{found} a hancrf, HanLP or CRF++ model; make one with hancrf train")


def format_if_model(path: PathLike) -> str | None:
    """The format, or None for anything but a whole model file."""
    try:
        return detect_format(path) if locate(path).is_file() else None
    except HancrfError:
        return None


def read_model(
    path: PathLike, char_table: PathLike | None = None, encoding: str = "utf-8"
) -> Model:
    """Read a model in any format.

    `char_table` is `hanlp`, `portable`, `none` or a file, in place of the model's own.
    `encoding` is that of a CRF++ model whose keys are not UTF-8.
    """
    path, source = locate(path), detect_format(path)
    table = None if char_table is None else named_table(char_table)
    with _naming(path):
        if source == "native":
            model = native.read(path)
            return model if char_table is None else replace(model, char_table=table)
        model = _decode(source, path.read_bytes(), encoding)
        if char_table is None and is_segmenter(model):
            table = hanlp_table() if source.startswith("hanlp") else infer_table(model)
        if source == "hanlp-perceptron" and table is not None:
            table = hanlp_perceptron.input_table(table)
        return replace(model, char_table=table, metadata={"source_format": source})


def write_model(
    model: Model,
    path: PathLike,
    to: str = "native",
    *,
    target_table: CharTable | None = None,
    source: PathLike | None = None,
) -> list[Path]:
    """Write a model that behaves in its target as it does here, and return the files written.

    `target_table` is the character table of a HanLP other than 1.8.6. `source` is the file
    that the model was read from: a `.bin` whose text is being recovered is left as it is.
    """
    if to == "hanlp" and os.fspath(path).endswith(".bin"):
        raise HancrfError(
            f"HanLP would not read {path} as text; name it .txt or use --to hanlp-bin"
        )
    fitted = _fit(model, to, target_table)
    files = {Path(path): _encode(fitted, to)}
    beside = bin_beside(path)
    is_source = source is not None and beside.exists() and beside.samefile(source)
    if to == "hanlp" and is_source and format_if_model(beside) != "hanlp-bin":
        raise HancrfError(f"{beside} is also an input; write to another file")
    if to == "hanlp" and not is_source:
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
    if not beside.exists() or format_if_model(beside) != "hanlp-bin":
        return {}
    try:
        return {beside: hanlp_binary.encode(_fit(model, "hanlp-bin", target_table))}
    except HancrfError:
        raise HancrfError(
            f"HanLP would serve the older {beside} in place of {text_path}; remove it"
        ) from None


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
    if source == "hanlp-perceptron":
        return hanlp_perceptron.decode(data)
    if source == "crfpp":
        return crfpp_binary.decode(data, encoding)
    return crfpp_text.decode(data, encoding)


def _encode(fitted: Model, to: str) -> Chunks:
    if to == "native":
        return [native.encode(fitted)]
    if to == "hanlp-bin":
        return hanlp_binary.encode(fitted)
    if to == "crfpp":
        return crfpp_binary.encode(fitted)
    return crfpp_text.encode(fitted, as_hanlp=to == "hanlp")


def _fit(model: Model, to: str, target_table: CharTable | None) -> Model:
    if to not in TARGETS:
        raise HancrfError(f"unknown format {to!r}; choose from {', '.join(TARGETS)}")
    with _naming(f"the model cannot be written as {to}"):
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


def bin_beside(path: PathLike) -> Path:
    return Path(f"{os.fspath(path)}.bin")


@contextmanager
def _naming(subject: PathLike) -> Iterator[None]:
    try:
        yield
    except HancrfError as error:
        raise HancrfError(f"{subject}: {error}") from None
