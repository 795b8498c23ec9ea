"""`hancrf.train`: its options, and which trainer gets them."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, overload

from hancrf.corpora.reading import Report
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.interop.files import PathLike
from hancrf.interop.tasks import SEGMENTATION, task_named
from hancrf.segmenting.segmenter import Segmenter
from hancrf.tagging.taggers import EntityRecognizer, PosTagger, WordTagger
from hancrf.training.inputs import (
    CorpusSource,
    FixSource,
    LexiconSource,
    corrections_of,
)
from hancrf.training.options import Options
from hancrf.training.segmenter_trainer import train_segmenter
from hancrf.training.tagging.trainer import train_tagger
from hancrf.training.teacher.asking import request_of


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter`, or for other tasks `tagger`, has the model so far."""

    def __init__(self, trained: Any) -> None:
        super().__init__()
        self.segmenter = self.tagger = trained


@overload
def train(
    corpus: CorpusSource | None = None, *, task: Literal["cws"] = "cws", **options: Any
) -> Segmenter: ...
@overload
def train(corpus: Any, *, task: Literal["pos"], **options: Any) -> PosTagger: ...
@overload
def train(corpus: Any, *, task: Literal["ner"], **options: Any) -> EntityRecognizer: ...
@overload
def train(corpus: Any, *, task: str, **options: Any) -> Segmenter | WordTagger: ...


def train(  # type: ignore[misc]
    corpus: CorpusSource | None = None,
    *,
    task: str = "cws",
    entities: str | Iterable[str] | None = None,
    preset: str = "standard",
    template: PathLike | None = None,
    lexicon: LexiconSource | None = None,
    fix: FixSource | None = None,
    init: PathLike | Segmenter | None = None,
    raw: PathLike | Iterable[PathLike] | None = None,
    teacher: PathLike | None = None,
    teacher_minutes: float | None = None,
    teacher_layers: int | None = None,
    teacher_characters: int | None = None,
    dev: CorpusSource | None = None,
    max_size: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    format: str | None = None,
    encoding: str = "utf-8",
    lexicon_encoding: str | None = None,
    report: Report | None = None,
    progress: Callable[[Step], None] | None = None,
) -> Segmenter | WordTagger:
    """Learn from files, folders or lists of words. The options are those of `hancrf train`.

    `max_size` is in bytes of HanLP's .bin. `report` is given lines for the user to read.
    """
    thread_count(threads)  # refuses a bad number before any file is read
    options = Options(
        corpus,
        preset,
        template,
        init,
        dev,
        max_size,
        threads,
        seed,
        format,
        encoding,
        report or (lambda line: None),
        progress or (lambda step: None),
    )
    if entities is not None and task != "ner":
        raise HancrfError("--entities needs --task ner")
    trained: Segmenter | WordTagger
    if task_named(task) is SEGMENTATION:
        request = request_of(teacher, teacher_minutes, teacher_layers, teacher_characters)
        list_encoding = lexicon_encoding or encoding
        corrections = corrections_of(lexicon, fix, list_encoding, encoding, options.report)
        trained, is_finished = train_segmenter(options, corrections, raw, request)
    else:
        teacher_option = teacher or teacher_minutes or teacher_layers or teacher_characters
        for_segmenters = {"lexicon": lexicon, "fix": fix, "raw": raw, "teacher": teacher_option}
        for name, value in for_segmenters.items():
            if value is not None:
                raise HancrfError(f"--{name} is for segmenters; leave it out with --task {task}")
        trained, is_finished = train_tagger(options, task_named(task), entities)
    if not is_finished:
        raise Interrupted(trained)
    return trained
