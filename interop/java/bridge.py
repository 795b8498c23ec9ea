"""Runs model files in real HanLP. A JVM cannot be stopped or forked, so it lives in a child."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hancrf.crf.model import CharTable
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike
from hancrf.interop.java.install import HanlpMissing, find_hanlp
from hancrf.interop.recognition import TEXT_FORMATS, bin_beside, open_model

HANLP_READS = ("hanlp", "hanlp-bin", "crfpp-text", "hanlp-perceptron")


@dataclass(frozen=True, eq=False)
class HanlpRun:
    jar: Path
    char_table: CharTable
    cuts: list[list[str]]  # a word may start or end with half of a surrogate pair
    score: str | None  # CWSEvaluator's line
    score_with_dictionary: str | None = None  # for CRFLexicalAnalyzer as it comes
    characters_per_second: float | None = None


@dataclass(frozen=True)
class TaggerRun:
    labels: list[list[str]]
    scores: dict[str, list[float]]  # the accuracy, or P, R and F1 by type


@dataclass(frozen=True, eq=False)
class AnalyzerRun:
    char_table: CharTable
    analyses: list[str]
    characters_per_second: float | None = None


def run_hanlp(
    models: Sequence[PathLike],
    lines: Sequence[str],
    *,
    seconds: float = 0.0,
    gold: str | None = None,
    words: Iterable[str] = (),
) -> list[HanlpRun]:
    """Cut the lines with each model file, through CRFSegmenter or PerceptronSegmenter.

    With `seconds`, also repeat them for that long on one thread, and time the best pass.
    With `gold`, the same lines with spaces between their words, also score the cut.
    """
    request = {"lines": list(lines), "seconds": seconds, "has_gold": gold is not None}
    jar, table, results = _ask("segment", models, request, gold or "", words)
    return [HanlpRun(jar, table, **result) for result in results]


def run_tagger(
    model: PathLike, task: str, sentences: Sequence[tuple[list[str], list[str]]], gold: str
) -> TaggerRun:
    """Label sentences of (words, tags) through CRFPOSTagger or CRFNERecognizer.

    `task` is pos or ner, and `gold` the same sentences in HanLP's form, for its evaluator.
    """
    return TaggerRun(**_ask(task, [model], {"sentences": sentences}, gold)[2])


def run_analyzer(
    models: Sequence[PathLike], lines: Sequence[str], seconds: float = 0.0
) -> AnalyzerRun:
    """Analyse lines of the BMP with a CRFLexicalAnalyzer of these models, and no dictionary."""
    _, table, result = _ask("analyze", models, {"lines": list(lines), "seconds": seconds})
    return AnalyzerRun(table, **result)


def _ask(
    job: str,
    models: Sequence[PathLike],
    request: dict[str, Any],
    gold: str = "",
    words: Iterable[str] = (),
) -> tuple[Path, CharTable, Any]:
    """HanLP's jar, its character table, and the worker's result."""
    install = find_hanlp()
    with tempfile.TemporaryDirectory(prefix="hancrf-") as name:
        folder = Path(name)
        staged = [_stage(model, folder / f"model{at}") for at, model in enumerate(models)]
        request = request | {"job": job, "models": staged}
        (folder / "request.json").write_text(json.dumps(request))
        (folder / "gold.txt").write_text(gold, "utf-8")
        (folder / "words.txt").write_text("\n".join(words), "utf-8")
        # pyhanlp deletes a jar that fails to load, so it gets a copy.
        jar = shutil.copyfile(install.jar, folder / "hanlp-copy.jar")
        settings = {
            "HANLP_JAR_PATH": str(jar),
            "HANLP_STATIC_ROOT": str(install.static_root(folder)),
        }
        child = subprocess.run(
            [sys.executable, Path(__file__).with_name("worker.py"), folder],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if not (folder / "answer.json").is_file():
            said = (child.stdout + child.stderr).decode(errors="replace").strip().split("\n")[-1]
            raise HancrfError(
                f"HanLP ({install.jar}) stopped with status {child.returncode}: {said}"
            )
        answer = json.loads((folder / "answer.json").read_bytes())
    if "has_java" in answer:
        raise HanlpMissing("found no Java; install a JDK, or set JAVA_HOME")
    if "error" in answer:
        raise HancrfError(answer["error"])
    table = np.frombuffer(bytearray.fromhex(answer["char_table"]), np.uint16)
    return install.jar, table, answer["results"]


def _stage(model: PathLike, stem: Path) -> tuple[str, bool]:
    """Copy a model, since HanLP writes beside a text one, under a name that HanLP reads right."""
    with open_model(model) as file:
        if file.format not in HANLP_READS:
            raise HancrfError(
                f"HanLP cannot read {file.path}; export it with hancrf convert --to hanlp"
            )
        is_text = file.format in TEXT_FORMATS
        staged = shutil.copyfile(file.plain, stem.with_suffix(".txt" if is_text else ".bin"))
    if is_text and bin_beside(file.path).is_file():
        shutil.copyfile(bin_beside(file.path), bin_beside(staged))
    return str(staged), file.format == "hanlp-perceptron"
