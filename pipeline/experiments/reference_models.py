"""The models that `compare --reference` sets beside the user's, on a gold they have not seen."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_file
from hancrf.crf.support.errors import HancrfError
from hancrf.downloads import catalogue
from hancrf.downloads.reference import SEGMENTERS, stored_reference
from hancrf.downloads.store import data_folder, read_record
from hancrf.evaluation.benchmark import Benchmark
from hancrf.evaluation.systems import System
from hancrf.interop.hanlp.char_table import hanlp_table, normalise

_REFERENCE_CRF_FOLDER = "pku199801"
_CHANCE_OVERLAP = 0.05  # bylines and headings recur in any month of a newspaper


def reference_systems(files: list[Path], benchmark: Benchmark, encoding: str) -> list[System]:
    """These model files, or else HanLP's own two."""
    if not files and not read_record(data_folder() / "reference", ()):
        raise HancrfError(
            "HanLP's own models are not here; run hancrf data reference (make reference), "
            "or name a model file after --reference"
        )
    named = {str(file): file for file in files} or {
        name: stored_reference(name) for name in SEGMENTERS
    }
    is_hanlps = not files or any(_REFERENCE_CRF_FOLDER in file.resolve().parts for file in files)
    if is_hanlps and _share_in_peoples_daily(benchmark.gold) > _CHANCE_OVERLAP:
        raise HancrfError(
            f"{benchmark.name} is from People's Daily, January 1998, which HanLP's CRF was "
            "trained on; use another gold, such as that of pku or msr"
        )
    systems = [System.of_file(path, name=name, encoding=encoding) for name, path in named.items()]
    for system in systems:
        if system.made.training.checksum == benchmark.gold_checksum:
            raise HancrfError(f"{system.name} was trained on {benchmark.name}; use another gold")
    return systems


def _share_in_peoples_daily(gold: Corpus) -> float:
    """How much of the gold is in the copies of that month that are on this machine."""
    stored = filter(None, map(catalogue.prepared, (catalogue.DEMO, "pku")))
    paths = [corpus.train for corpus in stored]
    if demo := catalogue.prepared(catalogue.DEMO):
        paths.append(demo.gold)
    with suppress(HancrfError):
        paths.append(catalogue.installed_demo())
    seen = {text for path in paths for text in _normalised_texts(read_file(path))}
    return sum(len(text) for text in _normalised_texts(gold) if text in seen) / len(gold.characters)


def _normalised_texts(corpus: Corpus) -> list[str]:
    return replace(corpus, characters=normalise(corpus.characters, hanlp_table())).texts()
