"""What a model is for: segmenting, parts of speech or entities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hancrf.crf.keys import parse_character_keys
from hancrf.crf.model import Model
from hancrf.crf.support.errors import HancrfError
from hancrf.crf.template import Template, columns_used, parse_templates
from hancrf.interop.bmes import LABELS, equivalents, label_names

_SHOWN_LABELS = 20
_SAMPLED_KEYS = 256


@dataclass(frozen=True)
class Task:
    code: str  # as in --task, and in the names of HanLP's files
    name: str
    hanlp_id: int  # the first number in HanLP's .bin
    labels: tuple[str, ...] | None  # None where the corpus decides
    columns: int  # those that HanLP makes for each token
    templates: tuple[Template, ...]  # HanLP's own
    on_characters: bool  # whether a token is a character, rather than a word


SEGMENTATION = Task(
    code="cws",
    name="segmentation",
    hanlp_id=0,
    labels=LABELS,
    columns=1,
    templates=parse_templates(
        [
            "U0:%x[-1,0]",
            "U1:%x[0,0]",
            "U2:%x[1,0]",
            "U3:%x[-2,0]%x[-1,0]",
            "U4:%x[-1,0]%x[0,0]",
            "U5:%x[0,0]%x[1,0]",
            "U6:%x[1,0]%x[2,0]",
            "B",
        ]
    ),
    on_characters=True,
)

# The columns are the word, its first character, first two, last character and last two.
PARTS_OF_SPEECH = Task(
    code="pos",
    name="parts of speech",
    hanlp_id=1,
    labels=None,
    columns=5,
    templates=parse_templates(
        [
            *(f"U{row + 1}:%x[{row},0]" for row in (-1, 0, 1)),
            *(f"U{column + 2}:%x[0,{column}]" for column in (1, 2, 3, 4)),
            "B",
        ]
    ),
    on_characters=False,
)

# The columns are the word and its tag.
ENTITIES = Task(
    code="ner",
    name="entities",
    hanlp_id=2,
    labels=None,
    columns=2,
    templates=parse_templates(
        [
            *(f"U{row + 2}:%x[{row},0]" for row in range(-2, 3)),
            *(f"U{row + 7}:%x[{row},1]" for row in range(-2, 3)),
            *(f"U{row + 12:X}:%x[{row},1]%x[{row + 1},1]" for row in range(-2, 3)),
            "B",
        ]
    ),
    on_characters=False,
)

TASKS = (SEGMENTATION, PARTS_OF_SPEECH, ENTITIES)
HANLP_TEMPLATES = SEGMENTATION.templates

# Goes between the cells of a key. It is whitespace, so no corpus has it in a word or a tag, and
# HanLP's character table takes it out of any text. Unlike a tab, CRF++ reads it back.
SEPARATOR = "\x1f"


def separator_count(template: Template) -> int:
    return "".join(template.literals[1:-1]).count(SEPARATOR)


def task_named(code: str) -> Task:
    for task in TASKS:
        if task.code == code:
            return task
    raise HancrfError(f"unknown task {code!r}; choose from cws, pos, ner")


def task_of(model: Model) -> Task:
    """By its labels, as HanLP decides for a text model."""
    return task_of_labels(model.labels)


def task_of_labels(labels: Sequence[str]) -> Task:
    if "O" in labels and any(re.match("[BMES]-+[^-]", label) for label in labels):
        return ENTITIES
    return PARTS_OF_SPEECH if equivalents(labels) is None else SEGMENTATION


def check_tagger(model: Model, task: Task, advice: str) -> None:
    """That its templates read the columns that HanLP makes for this task."""
    if (own := task_of(model)) is not task:
        raise HancrfError(
            f"the model's labels, {_shown(model.labels)}, are for {own.name}, not {task.name}"
        )
    marks_spans = all(re.fullmatch("[BMESIO](-.*)?", label) for label in model.labels)
    if task is PARTS_OF_SPEECH and marks_spans and any(each[0] == "B" for each in model.labels):
        raise HancrfError(
            f"the model's labels, {_shown(model.labels)}, mark spans, but HanLP knows entities "
            f"only by O beside such as B-nt; {advice}"
        )
    if columns_used(model.templates) > 1 and model.columns != task.columns:
        raise HancrfError(
            f"the model was trained on {model.columns} columns, but HanLP makes {task.columns} "
            f"for {task.name}; {advice}"
        )


def is_segmenter(model: Model) -> bool:
    return _why_no_segmenter(model) is None


def check_segmenter(
    model: Model, advice: str = "use `hancrf crf_test` or `hancrf analyze` to tag with it"
) -> None:
    if reason := _why_no_segmenter(model):
        raise HancrfError(f"{reason}; {advice}")


def with_standard_labels(segmenter: Model) -> Model:
    """A segmenter that gives every cut the same score, with labels B, E, M, S and any B2, B3…"""
    if sorted(segmenter.labels) == sorted(LABELS):
        return segmenter  # in its own order, which settles ties
    check_segmenter(segmenter)
    sources = equivalents(segmenter.labels)
    assert sources is not None
    return segmenter.relabelled(label_names(len(sources)), sources)


def as_bmes(segmenter: Model, advice: str = "train a model with four labels") -> Model:
    """The same segmenter with just B, E, M and S, in some order. Six labels are refused."""
    standard = with_standard_labels(segmenter)
    if len(standard.labels) > len(LABELS):
        raise HancrfError(
            f"the model's labels, {_shown(segmenter.labels)}, count a word's characters, "
            f"and no model with B E M S cuts alike; {advice}"
        )
    return standard


def _why_no_segmenter(model: Model) -> str | None:
    if equivalents(model.labels) is None:
        return (
            f"the model's labels are {_shown(model.labels)}, "
            "but a segmenter's are such as B E M S, B I, or B B2 B3 M E S"
        )
    for template in model.templates:
        if columns_used([template]) > SEGMENTATION.columns:
            return f"the model's template {template.text} reads a column beside the character"
    if sorted(model.labels) != sorted(LABELS) and _reads_words(model):
        return "the model's tokens are words, but a segmenter's are characters"
    return None


def _reads_words(model: Model) -> bool:
    """A chunker too has labels such as B and I, but most of its keys hold whole words."""
    count = len(model.state_keys)
    sample = model.state_keys.take(np.arange(0, count, count // _SAMPLED_KEYS + 1))
    of_characters = np.zeros(len(sample), np.bool_)
    for template in model.state_templates:
        of_characters[parse_character_keys(template, sample)[0]] = True
    return 2 * int(of_characters.sum()) < len(sample)


def _shown(labels: tuple[str, ...]) -> str:
    return " ".join(map(str.strip, labels[:_SHOWN_LABELS])) + " …" * (len(labels) > _SHOWN_LABELS)
