"""`hancrf.train`: its options, and which trainer gets them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from hancrf.corpora.reading import Report
from hancrf.crf.optimisers.step import Step
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.support.threads import thread_count
from hancrf.downloads.catalogue import NamedCorpus
from hancrf.interop.files import PathLike
from hancrf.interop.tasks import SEGMENTATION, task_named
from hancrf.segmenting.segmenter import Segmenter
from hancrf.training.inputs import (
    CorpusSource,
    FixSource,
    LexiconSource,
    corrections_of,
)
from hancrf.training.options import Options
from hancrf.training.segmenter_trainer import train_segmenter
from hancrf.training.teacher.asking import request_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from hancrf.corpora.tagged_corpus import TaggedCorpus
    from hancrf.tagging.taggers import EntityRecognizer, PosTagger, WordTagger

    TaggedSource = (
        PathLike | Iterable[PathLike] | Iterable[Iterable[Any]] | TaggedCorpus | NamedCorpus
    )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during training. `segmenter`, or for other tasks `tagger`, has the model so far."""

    def __init__(self, trained: Any) -> None:
        super().__init__()
        self.segmenter = self.tagger = trained


class _Keywords(TypedDict, total=False):
    """Those of `train` but `task`, for type checkers."""

    entities: str | Iterable[str] | None
    preset: str
    template: PathLike | None
    lexicon: LexiconSource | None
    fix: FixSource | None
    init: PathLike | Segmenter | WordTagger | None
    raw: PathLike | Iterable[PathLike] | None
    teacher: PathLike | None
    teacher_minutes: float | None
    teacher_layers: int | None
    teacher_characters: int | None
    dev: CorpusSource | TaggedSource | None
    max_size: int | None
    threads: int | None
    seed: int
    format: str | None
    encoding: str
    lexicon_encoding: str | None
    report: Report | None
    progress: Callable[[Step], None] | None


@overload
def train(
    corpus: CorpusSource | None = None,
    *,
    task: Literal["cws"] = "cws",
    **options: Unpack[_Keywords],
) -> Segmenter: ...
@overload
def train(
    corpus: TaggedSource, *, task: Literal["pos"], **options: Unpack[_Keywords]
) -> PosTagger: ...
@overload
def train(
    corpus: TaggedSource, *, task: Literal["ner"], **options: Unpack[_Keywords]
) -> EntityRecognizer: ...
@overload
def train(
    corpus: CorpusSource | TaggedSource | None, *, task: str, **options: Unpack[_Keywords]
) -> Segmenter | WordTagger: ...


def train(
    corpus: CorpusSource | TaggedSource | None = None,
    *,
    task: str = "cws",
    entities: str | Iterable[str] | None = None,
    preset: str = "standard",
    template: PathLike | None = None,
    lexicon: LexiconSource | None = None,
    fix: FixSource | None = None,
    init: PathLike | Segmenter | WordTagger | None = None,
    raw: PathLike | Iterable[PathLike] | None = None,
    teacher: PathLike | None = None,
    teacher_minutes: float | None = None,
    teacher_layers: int | None = None,
    teacher_characters: int | None = None,
    dev: CorpusSource | TaggedSource | None = None,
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
        from hancrf.training.tagging.trainer import train_tagger  # a segmenter need not wait for it

        teacher_option = teacher or teacher_minutes or teacher_layers or teacher_characters
        for_segmenters = {"lexicon": lexicon, "fix": fix, "raw": raw, "teacher": teacher_option}
        for name, value in for_segmenters.items():
            if value is not None:
                raise HancrfError(f"--{name} is for segmenters; leave it out with --task {task}")
        trained, is_finished = train_tagger(options, task_named(task), entities)
    if not is_finished:
        raise Interrupted(trained)
    return trained
