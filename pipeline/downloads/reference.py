"""HanLP's own CRF and perceptron segmenters, from its data pack."""

from pathlib import Path

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.sources import describe, read_download, read_source
from hancrf.downloads.store import check_writable, data_folder, read_record, store
from hancrf.interop.files import PathLike

URLS = ("http://nlp.hankcs.com/download.php?file=data",)

_IN_PACK = {
    "hanlp-crf": "model/crf/pku199801/cws.txt.bin",
    "hanlp-perceptron": "model/perceptron/large/cws.bin",
}
_MEND = (
    "give HanLP's data pack as a URL, a zip or an installed folder with --source (make: SOURCE=)"
)


def stored_reference(name: str) -> Path:
    """One of the models, if it has been fetched. The pack is too large to fetch unasked."""
    folder = data_folder() / "reference"
    if not read_record(folder, [f"{name}.bin"]):
        raise HancrfError(
            "HanLP's own model is not here; name a model, or fetch it with: hancrf data reference"
        )
    return folder / f"{name}.bin"


def prepare_reference(source: PathLike | None = None) -> dict[str, Path]:
    """The two models by name. With no source, what is already there is used."""
    folder = data_folder() / "reference"
    models = {name: folder / f"{name}.bin" for name in _IN_PACK}
    if source or not read_record(folder, (path.name for path in models.values())):
        check_writable(folder)
        members = list(_IN_PACK.values())
        contents = (
            read_source(source, members, _MEND)
            if source
            else read_download(URLS, members, _MEND, keep=False)
        )
        files = {models[name].name: contents[member] for name, member in _IN_PACK.items()}
        store(folder, files, {"source": describe(source or URLS[0])})
    return models
