"""What a model is for."""

from hancrf.crf.model import Model
from hancrf.crf.template import Template, columns_used

HANLP_TEMPLATES = tuple(
    map(
        Template.parse,
        (
            "U0:%x[-1,0]",
            "U1:%x[0,0]",
            "U2:%x[1,0]",
            "U3:%x[-2,0]%x[-1,0]",
            "U4:%x[-1,0]%x[0,0]",
            "U5:%x[0,0]%x[1,0]",
            "U6:%x[1,0]%x[2,0]",
            "B",
        ),
    )
)


def is_segmenter(model: Model) -> bool:
    return set(model.labels) <= set("BEMS") and columns_used(model.templates) <= 1
