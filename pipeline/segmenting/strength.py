"""How strong an entry is, for `--dict` and `--lexicon` alike.

An entry gets what it needs to lead its rivals clearly, so one that is news to the model gets
much. A general vocabulary, known by its size and its everyday words, says little about any one
text, and its entries only tip close calls. The figures were chosen on held-out training text.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.crf.recurrences import best_paths, path_score
from hancrf.crf.support.arrays import (
    Flags,
    Ids,
    Offsets,
    Reals,
    code_points,
    lengths_of,
    offsets_of,
)
from hancrf.crf.support.jit import kernel
from hancrf.interop.bmes import label_in_word
from hancrf.segmenting.compiled_model import Tables
from hancrf.segmenting.decoder import Workspace, fill_lattice, workspace_for

# Scores are in units: see `unit_of`.
_WANTED_LEAD, _WANTED_LEAD_A_GAP = 5.0, 3.0
_SLIGHT_FOR_SINGLE, _SLIGHT_FOR_PAIR, _SLIGHT_A_GAP = 0.25, 0.5, 1.0
_LEAST_IF_HAND_PICKED = 5.0

# A list's bulk is its length, many times over if it has these. They are alike in both scripts.
_EVERYDAY_WORDS = {"可以", "自己", "工作", "知道", "今天", "但是", "一些", "所以", "其他", "重要"}
_EVERYDAY_FACTOR = 10  # for each
_HAND_PICKED, _COLLECTED, _SPECIAL, _GENERAL = 50, 1000, 15_000, 45_000

_NO_WORDS = "我们的 他说 在北京 的问题 是一个 和发展 了一些 我在 人民的 对中国".split()  # noqa: SIM905
_CALIBRATED_LAG = 11.0
_FIRST_CHINESE = 0x3400


class Strengths(NamedTuple):
    bonuses: Reals  # what a cut gains by having the entry as a word
    is_strong: Flags  # whether that is all it needs


def strengths_of(tables: Tables, words: Sequence[str]) -> Strengths:
    """For the entries of one list."""
    unit, lengths = unit_of(tables), lengths_of(words)
    gaps = lengths - 1
    bulk = len(words) * (1 + _EVERYDAY_FACTOR * len(_EVERYDAY_WORDS.intersection(words)))
    # Letters, signs and spaces do not meet by chance, whatever list names them.
    trust = np.where(_are_mixed(words, lengths), 1, _fading(bulk, _SPECIAL, _GENERAL))
    trusted = np.flatnonzero(trust * gaps)
    leads = leads_of(tables, [words[at] for at in trusted.tolist()]) / unit
    needed = _WANTED_LEAD + _WANTED_LEAD_A_GAP * gaps[trusted] - leads
    least = _LEAST_IF_HAND_PICKED * _fading(bulk, _HAND_PICKED, _COLLECTED)
    bonuses = np.where(gaps, _SLIGHT_FOR_PAIR + _SLIGHT_A_GAP * (gaps - 1), _SLIGHT_FOR_SINGLE)
    bonuses[trusted] = np.maximum(bonuses[trusted], trust[trusted] * np.maximum(needed, least))
    return Strengths(unit * bonuses, (trust == 1) & (gaps > 0))


def unit_of(tables: Tables) -> float:
    """1 for a model whose scores are log-probabilities; more for one, such as a perceptron, that
    is surer than those ever are that two common words are not one."""
    return max(1.0, -float(np.median(leads_of(tables, _NO_WORDS))) / _CALIBRATED_LAG)


def _fading(bulk: int, full: int, none: int) -> float:
    return float(np.interp(np.log1p(bulk), np.log([full, none]), [1, 0]))


def _are_mixed(words: Sequence[str], lengths: Offsets) -> Flags:
    points = code_points("".join(words))
    is_other = (points < _FIRST_CHINESE) & ((points < ord("0")) | (points > ord("9")))
    return np.logical_or.reduceat(is_other, offsets_of(lengths)[:-1])


def leads_of(tables: Tables, words: Sequence[str]) -> Reals:
    """By how much each word, given alone, outscores its best cut into several. May be negative."""
    lengths = lengths_of(words)
    leads, work = np.empty(len(words)), workspace_for(tables, int(lengths.max(initial=0)))
    _weigh_alone(tables, code_points("".join(words)), offsets_of(lengths), work, leads)
    return leads


@kernel
def _weigh_alone(
    tables: Tables, points: Ids, bounds: Offsets, work: Workspace, leads: Reals
) -> None:
    paths, totals = np.empty((2, len(work.path)), np.uint8), np.empty(2)
    sources = np.empty((len(work.path), len(tables.label_of), 2), np.int32)
    for word in range(len(leads)):
        count = fill_lattice(
            tables, None, points[bounds[word] : bounds[word + 1]], True, True, work
        )
        scores, edges = work.scores[:count], work.edges[:count]
        best_paths(scores, edges, sources, paths, totals)
        is_best = True
        for token in range(count):
            work.path[token] = label_in_word(0, count, token, tables.label_of)
            is_best &= work.path[token] == paths[0, token]
        leads[word] = path_score(scores, edges, work.path) - totals[1 if is_best else 0]
