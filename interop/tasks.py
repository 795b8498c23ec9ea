"""What a model is for, and the one test of whether it is a segmenter."""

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
    name: str
    hanlp_id: int  # the first number in HanLP's .bin
    labels: tuple[str, ...] | None  # None where the corpus decides
    columns: int  # those that HanLP makes for each token
    templates: tuple[Template, ...]  # HanLP's own
    on_characters: bool  # whether a token is a character, rather than a word


SEGMENTATION = Task(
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

HANLP_TEMPLATES = SEGMENTATION.templates


def is_segmenter(model: Model) -> bool:
    return _why_no_segmenter(model) is None


def check_segmenter(model: Model, advice: str = "use `hancrf crf_test` to tag with it") -> None:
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
