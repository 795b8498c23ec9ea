"""hancrf's own model file: safetensors arrays, with a JSON description in the metadata."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from hancrf.crf.model import Model
from hancrf.crf.support.arrays import offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import Template
from hancrf.interop.codecs.cursor import damaged
from hancrf.interop.codecs.key_text import has_repeats
from hancrf.interop.provenance import Provenance

FORMAT_VERSION = 1

# safetensors writes metadata entries in random order; a single entry keeps the bytes repeatable.
_ENTRY = "hancrf"

Arrays = dict[str, NDArray[Any]]


def recognises(head: bytes) -> bool:
    return head[8:10] == b'{"' and b'"hancrf"' in head


def encode(model: Model) -> bytes:
    arrays: Arrays = {
        "state_weights": model.state_weights,
        "transition_weights": model.transition_weights,
    }
    for name, keys in (("state", model.state_keys), ("transition", model.transition_keys)):
        lengths = np.diff(keys.offsets)
        arrays[f"{name}_keys"] = keys.data
        arrays[f"{name}_key_lengths"] = lengths.astype(np.min_scalar_type(lengths.max(initial=0)))
    if model.char_table is not None:
        arrays["char_table"] = model.char_table
    description = {
        "format_version": FORMAT_VERSION,
        "labels": model.labels,
        "templates": [template.text for template in model.templates],
        "columns": model.columns,
        "metadata": model.metadata,
    }
    description["checksum"] = _checksum(description, arrays)
    return safetensors.numpy.save(arrays, {_ENTRY: json.dumps(description, sort_keys=True)})


def read(path: Path) -> Model:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            description = json.loads(file.metadata()[_ENTRY])
            if description["format_version"] != FORMAT_VERSION:
                raise HancrfError(
                    f"it has format version {description['format_version']}, and this hancrf "
                    f"reads version {FORMAT_VERSION}; upgrade hancrf"
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if description.pop("checksum") != _checksum(description, arrays):
            raise HancrfError("its checksum is wrong; copy the file again")
        Provenance.of(description["metadata"])  # to check it
        return Model(
            labels=tuple(description["labels"]),
            templates=tuple(map(Template.parse, description["templates"])),
            state_keys=_keys(arrays, "state"),
            state_weights=arrays["state_weights"],
            transition_keys=_keys(arrays, "transition"),
            transition_weights=arrays["transition_weights"],
            columns=description["columns"],
            char_table=arrays["char_table"].astype(np.uint16) if "char_table" in arrays else None,
            metadata=dict(description["metadata"]),
        )
    except HancrfError:
        raise
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise HancrfError(f"{_size_fault(path) or error}; copy the file again") from error


def _checksum(description: dict[str, Any], arrays: Arrays) -> str:
    # A round trip first, so that metadata is summed in the form in which it is read back.
    crc = zlib.crc32(json.dumps(json.loads(json.dumps(description)), sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        crc = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), crc)
        crc = zlib.crc32(array.ravel().data, crc)
    return f"crc32:{crc:08x}"


def _keys(arrays: Arrays, name: str) -> Strings:
    data, lengths = arrays[f"{name}_keys"], arrays[f"{name}_key_lengths"]
    offsets = offsets_of(lengths.astype(np.uint32, casting="safe"))
    if data.dtype != np.uint8 or data.shape != (offsets[-1],):
        raise ValueError(f"its {name} keys do not have their stated lengths")
    keys = Strings(np.require(data, requirements="W"), offsets)
    if has_repeats(keys):
        raise damaged("it lists a key twice")
    return keys


def _size_fault(path: Path) -> str | None:
    """The sizes that safetensors' own message leaves out."""
    actual = path.stat().st_size
    with path.open("rb") as stream:
        expected = 8 + int.from_bytes(stream.read(8), "little")
        if expected <= actual:
            try:
                entries = json.loads(stream.read(expected - 8)).values()
                expected += max(entry.get("data_offsets", [0])[-1] for entry in entries)
            except (AttributeError, LookupError, TypeError, ValueError):
                return None
    return None if expected == actual else f"expected {expected:,} bytes but found {actual:,}"
