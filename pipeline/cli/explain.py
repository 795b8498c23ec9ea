"""`hancrf explain` and `hancrf inspect`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hancrf.cli import options
from hancrf.cli.printing import aligned, show

if TYPE_CHECKING:
    from hancrf.crf.model import Model
    from hancrf.segmenting.explanation import Gap

_TABLE_TITLES = {
    "hanlp": "HanLP 1.8.6's",
    "1.7.5": "HanLP 1.7.5's, as in the data pack",
    "portable": "that of HanLP's portable jar",
}


@click.command("explain", cls=options.OnceOnly)
@click.argument("text", metavar="TEXT", help="One sentence.")
@options.model_or_ready
@click.option("--exact", is_flag=True, help="With no safeguards, as HanLP.")
@click.option(
    "--features",
    type=click.IntRange(min=1),
    default=3,
    metavar="N",
    help="How many to show for each gap.",
)
@options.char_table
@options.encoding
def explain(
    text: str, model: Path, exact: bool, features: int, char_table: str | None, encoding: str
) -> None:
    """Show why a sentence is cut as it is.

    Each character gets its labels' probabilities, and each gap the features that decided it.
    """
    from hancrf.interop.bmes import label_names
    from hancrf.segmenting.explanation import explain
    from hancrf.segmenting.segmenter import load

    segmenter = load(model, char_table, encoding)
    characters, labels, marginals, gaps, is_served = explain(segmenter, text, exact)
    label_rows = [
        [character, label, *(f"{probability:.3f}" for probability in row)]
        for character, label, row in zip(characters, labels, marginals, strict=True)
    ]
    gap_rows = [
        _gap_row(before, after, gap, features)
        for before, after, gap in zip(characters, characters[1:], gaps, strict=False)
    ]
    show([" / ".join(segmenter.segment(text, exact)), ""])
    if not is_served:
        show(["HanLP's labels for this text spell no words. The best that do are below.", ""])
    show(aligned([["", "label", *label_names(marginals.shape[1])], *label_rows], left=(0, 1)))
    if gap_rows:
        header = ["gap", "", "probability", "margin", "for", "most against"]
        show(["", *aligned([header, *gap_rows], left=(0, 1, 4, 5))])


@click.command("inspect", cls=options.OnceOnly)
@options.model_argument
@options.char_table
@options.encoding
def inspect(model: Path, char_table: str | None, encoding: str) -> None:
    """Show what a model is, its training and its possible exports."""
    from hancrf.interop.models import export_obstacles, read_opened
    from hancrf.interop.recognition import FORMAT_NAMES, open_model
    from hancrf.interop.tasks import task_of

    with open_model(model) as file:
        read, size = read_opened(file, char_table, encoding), file.plain.stat().st_size
    facts = [
        ["file", f"{file.path}, {size:,} bytes"],
        ["format", FORMAT_NAMES[file.format]],
        ["task", task_of(read).name],
        ["labels", " ".join(read.labels)],
        ["columns", str(read.columns)],
        ["keys", f"{len(read.state_keys) + len(read.transition_keys):,}"],
        ["weights", f"{read.weight_count:,}"],
        ["character table", _char_table(read)],
    ]
    exports = [[to, f"no: {why}" if why else "yes"] for to, why in export_obstacles(read).items()]
    sections = {
        "Model": aligned(facts, left=(0, 1)),
        "Templates": [template.text for template in read.templates],
        "Transitions, from row to column": _transitions(read),
        "Training": aligned(list(_training(read.metadata)), left=(0, 1)) or ["not recorded"],
        "Exports (convert --to)": aligned(exports, left=(0, 1)),
    }
    for title, lines in sections.items():
        show([title, *(f"  {line}" for line in lines)])


def _gap_row(before: str, after: str, gap: "Gap", count: int) -> list[str]:
    cells = [f"{before}/{after}", "cut"] if gap.is_cut else [f"{before} {after}", "join"]
    if gap.margin is None:
        return [*cells, "", "", "a safeguard", ""]
    favouring = [f"{key} {share:+.2f}" for key, share in gap.shares[:count] if share > 0]
    against = [f"{key} {share:+.2f}" for key, share in gap.shares[-1:] if share < 0]
    figures = [f"{gap.probability:.3f}", f"{gap.margin:.2f}"]
    return [*cells, *figures, "  ".join(favouring), "".join(against)]


def _char_table(model: "Model") -> str:
    from hancrf.interop.hanlp.char_table import hanlp_table, joint_table, name_of

    if model.char_table is None:
        return "none"
    if name := name_of(model.char_table):
        return _TABLE_TITLES[name]
    if (model.char_table == joint_table()).all():
        return "folds together what any build of HanLP 1.8.6 does"
    differing = int((model.char_table != hanlp_table()).sum())
    return f"differs from HanLP 1.8.6's in {differing:,} characters"


def _transitions(model: "Model") -> list[str]:
    keys = model.transition_keys.tolist()
    lines = []
    if "B" in keys:
        matrix = zip(model.labels, model.transition_weights[keys.index("B")], strict=True)
        rows = [[label, *(f"{weight:.2f}" for weight in row)] for label, row in matrix]
        lines = aligned([["", *model.labels], *rows])
    if others := len(keys) - ("B" in keys):
        lines.append(f"{others:,} matrices that apply where their keys match")
    return lines or ["none"]


def _training(metadata: dict[str, Any]) -> Iterator[list[str]]:
    from hancrf.downloads.catalogue import title_of

    for name, value in metadata.items():
        if isinstance(value, dict):
            inner = _training(value)
            yield from inner if name == "training" else ([f"{name} {k}", v] for k, v in inner)
        elif name == "corpus":
            yield [name, title_of(value, metadata.get("official", False))]
        elif name not in ("official", "source_format") and value is not None:
            yield [name.replace("_", " "), f"{value:.7g}" if type(value) is float else str(value)]
