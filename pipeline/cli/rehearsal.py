"""Uses all of hancrf once on a toy text, so that each kernel is compiled for its real arguments.

A test fails if a kernel is never reached from here.
"""

import importlib.util
import os
import random
import re
import struct
import tempfile
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

from hancrf.crf.model import Model
from hancrf.crf.optimisers.copies import Copies
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.bmes import LABELS
from hancrf.interop.models import TARGETS, read_model, write_model
from hancrf.interop.tasks import is_segmenter
from hancrf.segmenting.segmenter import Segmenter
from hancrf.tagging.analyzer import Analyzer
from hancrf.tagging.taggers import EntityRecognizer, PosTagger
from hancrf.training.presets import PRESETS

_CLAUSES = (
    "[中央/n 电台/n]nt 说/v 北京/ns 很/d 好/a",
    "商品/n 和/c 服务/n 都/d 好/a",
    "[绿茶/n 研究/v 中心/n]nt 在/p 北京/ns",
    "研究生/n 研究/v 绿茶/n",
    "乌龙茶/n 和/c 绿茶/n 很/d 香/a",
)
_TEXT = "研究生说 T恤和乌龙茶很好"
_LINES = 200

Run = Callable[[str], None]


def rehearse(program: Any, models: Iterable[Model], report: Callable[[str], None]) -> None:
    """`program` is the `hancrf` command, and `models` are used beside the toy ones."""
    with tempfile.TemporaryDirectory(prefix="hancrf-") as temporary:
        folder = Path(temporary)
        _write_inputs(folder)
        run = partial(_run, program, folder)
        report("training")
        _train(run)
        report("reading and writing models")
        _convert(run, folder)
        report("tagging")
        _tag(run, folder)
        report("scoring")
        _score(run)
        # Kernels are compiled for each number of labels; every preset has the same four.
        for model in (read_model(folder / "standard"), *models):
            report(f"running a model of {len(model.labels)} labels")
            _use(model, run, folder)


def _run(program: Any, folder: Path, command: str) -> None:
    """Run a command quietly. A name after `@` is a file in the folder."""
    arguments = [str(folder / each[1:]) if each[0] == "@" else each for each in command.split()]
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        status = program.main(arguments, standalone_mode=False)
    if status:  # as after Ctrl-C
        raise SystemExit(status)


def _write_inputs(folder: Path) -> None:
    chance = random.Random(0)
    tagged = "".join(
        " ，/w ".join(chance.choices(_CLAUSES, k=4)) + " 。/w\n" for _ in range(_LINES)
    )
    cut = re.sub(r"[][/a-z]", "", tagged)
    texts = {
        "tagged": tagged,
        "cut": cut,
        "raw": cut.replace(" ", "").replace("绿茶", "铁观音"),
        "words": "乌龙茶\n铁观音\n",
        "fixes": "研究 生 说\n",
        "columns": "绿\tB\n茶\tE\n很\tS\n好\tS\n\n茶\tS\n很\tB\n好\tM\n喝\tE\n\n",
        "template": "U0:%x[0,0]\nB\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    # HanLP's older binary, which hancrf does not write: one label, and every other count 0.
    (folder / "older").write_bytes(struct.pack(">iH1s", 1, 1, b"S") + bytes(4 * (65_535 + 4)))


def _train(run: Run) -> None:
    for preset in PRESETS:
        run(f"train @cut --preset {preset} --dev @cut --lexicon @words --fix @fixes -o @{preset}")
    for preset in ("standard", "accurate"):
        run(f"train @cut --preset {preset} --raw @raw --max-size 1 -o @more")
        run(f"train @cut --init @{preset} -o @more")
    run("train --init ready --raw @raw --fix @fixes -o @more")
    for algorithm in ("CRF-L1", "CRF-L2"):
        run(f"crf_learn -a {algorithm} -t @template @columns @learnt")
    Copies((1, len(LABELS)), 2).merged(threads=1)  # only a very large corpus is trained in shards


def _convert(run: Run, folder: Path) -> None:
    for target in TARGETS:
        run(f"convert @standard @as-{target} --to {target}")
        run(f"inspect @as-{target}")
    read_model(folder / "older")


def _tag(run: Run, folder: Path) -> None:
    for task in ("pos", "ner"):
        run(f"train @tagged --task {task} -o @{task}")
        run(f"eval -m @{task} @tagged")
    run("analyze -m @standard --pos @pos --ner @ner @raw")
    Analyzer(folder / "standard", folder / "pos", folder / "ner").analyze(_TEXT)


def _score(run: Run) -> None:
    run("eval -m @standard -m @accurate --train @cut @cut")
    run("baselines --train @cut @cut")
    run("audit --folds 2 @cut")


def _use(model: Model, run: Run, folder: Path) -> None:
    write_model(model, folder / "model")
    (folder / "row").write_text("\t".join(["茶"] * model.columns) + "\n", "utf-8")
    for options in ("", "-v2", "-n2"):
        run(f"crf_test -m @model {options} @row")
    if is_segmenter(model):
        for words in ("", "--dict @words"):
            run(f"segment -m @model {words} --index @raw")
            run(f"segment -m @model {words} --format jsonl --confidence @raw")
        run("explain -m @model 乌龙茶")
        run("discover -m @model @raw")
        _segment(Segmenter(model))
        _segment(Segmenter(model).with_dictionary(folder / "words"))
    with suppress(HancrfError):  # each refuses a model for another task
        PosTagger(model).tag(["绿茶"])
    with suppress(HancrfError):
        EntityRecognizer(model).recognize(["绿茶"], ["n"])


def _segment(segmenter: Segmenter) -> None:
    segmenter.segment(_TEXT)
    segmenter.segment_batch([_TEXT])
    segmenter.confidences(_TEXT)
    segmenter.nbest(_TEXT, 2)
    segmenter.index(_TEXT)
    lattice = segmenter.lattice(_TEXT)
    lattice.probability(lattice.viterbi()[0])
    lattice.nbest(2)
    if importlib.util.find_spec("pyarrow"):
        import pyarrow

        for kind in (pyarrow.string(), pyarrow.large_string()):
            segmenter.segment_batch(pyarrow.array([_TEXT], kind))
