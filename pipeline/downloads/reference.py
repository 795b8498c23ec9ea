"""HanLP's own segmenters and taggers, from its data pack."""

from pathlib import Path

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.sources import describe, read_download, read_source
from hancrf.downloads.store import check_writable, data_folder, read_record, store
from hancrf.interop.files import PathLike

URLS = ("http://nlp.hankcs.com/download.php?file=data",)

SEGMENTERS = ("hanlp-crf", "hanlp-perceptron")

_IN_PACK = {
    "hanlp-crf": "model/crf/pku199801/cws.txt.bin",
    "hanlp-perceptron": "model/perceptron/large/cws.bin",
    "hanlp-pos": "model/crf/pku199801/pos.txt.bin",
    "hanlp-ner": "model/crf/pku199801/ner.txt.bin",
}
_MEND = (
    "give HanLP's data pack as a URL, a zip or an installed folder with --source (make: SOURCE=)"
)


def is_stored(name: str) -> bool:
    record = read_record(data_folder() / "reference", [f"{name}.bin"])
    return record is not None and name in record.get("models", SEGMENTERS)


def stored_reference(name: str) -> Path:
    """One of the models, if it has been fetched. The pack is too large to fetch unasked."""
    folder = data_folder() / "reference"
    if not is_stored(name):
        raise HancrfError(
            "HanLP's own model is not here; name a model, or fetch it with: hancrf data reference"
        )
    return folder / f"{name}.bin"


def prepare_reference(source: PathLike | None = None) -> dict[str, Path]:
    """The models by name. With no source, what is already there is used.

    A source may lack the taggers, as an installed HanLP that only segments does.
    """
    folder = data_folder() / "reference"
    record = read_record(folder, (f"{name}.bin" for name in SEGMENTERS)) or {}
    # A record with no list of models is from a release that took no taggers.
    is_whole = "models" in record and read_record(folder, (f"{n}.bin" for n in record["models"]))
    if source or not is_whole:
        check_writable(folder)
        members = list(_IN_PACK.values())
        taggers = [member for name, member in _IN_PACK.items() if name not in SEGMENTERS]
        contents = (
            read_source(source, members, _MEND, taggers)
            if source
            else read_download(URLS, members, _MEND, keep=False, optional=taggers)
        )
        found = {name: contents[member] for name, member in _IN_PACK.items() if member in contents}
        record = {"source": describe(source or URLS[0]), "models": list(found)}
        store(folder, {f"{name}.bin": content for name, content in found.items()}, record)
    return {name: folder / f"{name}.bin" for name in record["models"]}
