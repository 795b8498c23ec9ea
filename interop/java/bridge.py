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
    install = find_hanlp()
    with tempfile.TemporaryDirectory(prefix="hancrf-") as name:
        folder = Path(name)
        request = {
            "models": [_stage(model, folder / f"model{at}") for at, model in enumerate(models)],
            "lines": list(lines),
            "seconds": seconds,
            "gold": None if gold is None else str(folder / "gold.txt"),
            "words": str(folder / "words.txt"),
        }
        (folder / "request.json").write_text(json.dumps(request))
        (folder / "gold.txt").write_text(gold or "", "utf-8")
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
    return [HanlpRun(install.jar, table, **result) for result in answer["results"]]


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
