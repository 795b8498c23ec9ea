"""The report's charts, as inline SVG. Series i takes its colour from the CSS class `s{i}`."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from hancrf.evaluation.mistakes import Band

_WIDTH, _HEIGHT = 360, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 346, 12, 208
_COLOURS = 6


def series_class(index: int) -> str:
    return f"s{index % _COLOURS}"


def curve_chart(curves: Mapping[int, Sequence[tuple[float, float]]], caption: str) -> str:
    """Each series' (share, F1) points, with shares on a log scale."""
    shares = sorted({share for points in curves.values() for share, _ in points})
    values = [f1 for points in curves.values() for _, f1 in points]
    step = next(step for step in (1, 2, 5, 10, 20) if max(values) - min(values) <= 6 * step)
    low = min(step * math.floor(min(values) / step), 100 - step)
    y_of, parts = _grid(low, max(step * math.ceil(max(values) / step), low + step), step)
    x_of = {
        share: _RIGHT - 6 - (_RIGHT - _LEFT - 22) * math.log(share) / math.log(shares[0])
        for share in shares
    }
    parts += [
        _label(x, _BOTTOM + 16, f"1/{1 / share:.0f}" if share < 1 else "all")
        for share, x in x_of.items()
    ]
    for index, points in reversed(list(curves.items())):
        line = " ".join(f"{x_of[share]:.1f},{y_of(f1):.1f}" for share, f1 in points)
        parts.append(f'<g class="{series_class(index)}"><polyline points="{line}"/>')
        parts += [
            f'<circle cx="{x_of[share]:.1f}" cy="{y_of(f1):.1f}" r="3">'
            f"<title>F1 {f1:.2f}</title></circle>"
            for share, f1 in points
        ]
        parts.append("</g>")
    return _svg([*parts, _label((_LEFT + _RIGHT) / 2, _BOTTOM + 34, caption, "faint")])


def recall_chart(series: Sequence[Sequence[Band]]) -> str:
    """A group of bars for each band, above the band's number of words."""
    y_of, parts = _grid(0, 100, 20)
    group = (_RIGHT - _LEFT) / len(series[0])
    bar = min(0.8 * group / len(series), 36)
    for place, bands in enumerate(zip(*series, strict=True)):
        middle = _LEFT + group * (place + 0.5)
        for index, band in enumerate(bands):
            recall = 100 * band.right / band.words
            x, y = middle + bar * (index - len(bands) / 2), y_of(recall)
            parts.append(
                f'<rect class="{series_class(index)}" x="{x:.1f}" y="{y:.1f}" rx="1.5" '
                f'width="{0.9 * bar:.1f}" height="{_BOTTOM - y:.1f}">'
                f"<title>recall {recall:.2f}</title></rect>"
            )
            if len(bands) == 1:
                parts.append(_label(middle, y - 4, f"{recall:.1f}"))
        parts.append(_label(middle, _BOTTOM + 16, bands[0].label))
        parts.append(_label(middle, _BOTTOM + 34, f"{bands[0].words:,}", "faint"))
    return _svg(parts)


def _grid(low: int, high: int, step: int) -> tuple[Callable[[float], float], list[str]]:
    def y_of(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low)

    parts = []
    for tick in range(low, high + 1, step):
        y = y_of(tick)
        parts.append(f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y:.1f}" y2="{y:.1f}"/>')
        parts.append(_label(_LEFT - 14, y + 4, str(tick), "faint"))
    return y_of, parts


def _label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text class="{style}" x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>'


def _svg(parts: list[str]) -> str:
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">{"".join(parts)}</svg>'
