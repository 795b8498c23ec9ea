"""Millions of numbers to and from decimal text."""

import numpy as np
from numpy.typing import NDArray

from hancrf.crf.support.arrays import Bytes, Offsets, Reals, Weights, offsets_of
from hancrf.crf.support.jit import kernel
from hancrf.crf.support.strings import Strings

_FLOAT32_DIGITS = 9  # enough to tell any two apart, even if a parser rounds to a double first
_POWERS_OF_TEN = np.array([float(10**power) for power in range(309)])
_MINUS, _PLUS, _POINT, _ZERO, _LOWER_E, _UPPER_E = b"-+.0eE"


def spell_fixed(values: Reals | Offsets, places: int | Offsets, end: str) -> Strings:
    """Each value with so many places after the point, and then the character `end`."""
    values = values.ravel()
    places = np.full(len(values), places, np.int64)
    scaled = np.rint(np.abs(values) * 10.0 ** np.arange(-40, 60)[places + 40]).astype(np.int64)
    digits = np.searchsorted(10 ** np.arange(1, 19), scaled, side="right") + 1
    negative = np.signbit(values)
    lengths = np.where(places > 0, np.maximum(digits, places + 1) + 1, digits - places)
    offsets = offsets_of(lengths + negative + 1)
    text = np.empty(offsets[-1], np.uint8)
    _spell(scaled, places, offsets, text)
    text[offsets[:-1][negative]] = _MINUS
    text[offsets[1:] - 1] = ord(end)
    return Strings(text, offsets)


def spell_exactly(weights: Weights) -> Bytes:
    """A weight a line, each of which reads back as the same float32."""
    magnitudes = np.abs(weights, dtype=np.float64)
    exponents = np.log10(np.where(magnitudes > 0, magnitudes, 10.0 ** (_FLOAT32_DIGITS - 1)))
    return spell_fixed(
        weights, _FLOAT32_DIGITS - 1 - np.floor(exponents).astype(np.int64), "\n"
    ).data


def parse_numbers(text: Bytes, starts: Offsets) -> tuple[NDArray[np.float64], Offsets]:
    """The number at each start, or NaN, and where it stops. The text must end in a line end."""
    values, stops = np.empty(len(starts)), np.empty(len(starts), np.int64)
    _parse(text, starts, _POWERS_OF_TEN, values, stops)
    return values, stops


@kernel
def _spell(scaled: Offsets, places: Offsets, offsets: Offsets, text: Bytes) -> None:
    for index in range(len(scaled)):
        rest, last = np.uint64(scaled[index]), offsets[index + 1] - 2
        for behind in range(last - offsets[index] + 1):
            if behind < -places[index]:
                text[last - behind] = _ZERO
            elif behind == places[index] and behind > 0:
                text[last - behind] = _POINT
            else:
                text[last - behind] = np.uint64(_ZERO) + rest % np.uint64(10)
                rest //= np.uint64(10)


@kernel
def _parse(
    text: Bytes,
    starts: Offsets,
    powers: NDArray[np.float64],
    values: NDArray[np.float64],
    stops: Offsets,
) -> None:
    for index in range(len(starts)):
        at = starts[index]
        sign = -1.0 if text[at] == _MINUS else 1.0
        at += text[at] == _MINUS or text[at] == _PLUS
        mantissa = digits = exponent = past_point = 0
        while _ZERO <= text[at] <= _ZERO + 9 or (text[at] == _POINT and not past_point):
            if text[at] == _POINT:
                past_point = 1
            elif mantissa < 10**17:
                mantissa = mantissa * 10 + (text[at] - _ZERO)
                digits, exponent = digits + 1, exponent - past_point
            else:
                exponent += 1 - past_point
            at += 1
        if text[at] == _LOWER_E or text[at] == _UPPER_E:
            direction = -1 if text[at + 1] == _MINUS else 1
            at += 1 + (text[at + 1] == _MINUS or text[at + 1] == _PLUS)
            if not _ZERO <= text[at] <= _ZERO + 9:
                digits = 0
            stated = 0
            while _ZERO <= text[at] <= _ZERO + 9:
                stated = min(stated * 10 + (text[at] - _ZERO), 9999)
                at += 1
            exponent += direction * stated
        power = powers[min(abs(exponent), len(powers) - 1)]
        magnitude = mantissa / power if exponent < 0 else mantissa * power
        values[index] = sign * magnitude if digits else np.nan
        stops[index] = at
