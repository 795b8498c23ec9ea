"""Writes words and correctly cut fragments into a finished model's weights.

The weights go on the longest n-grams that lie inside a fragment, so that they act wherever it
occurs and hardly anywhere else. A template is added only if one of its keys gets a weight.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, model_of_ngrams, ngrams_of, sum_of
from hancrf.crf.recurrences import best_paths, path_score
from hancrf.crf.support.arrays import Bytes, Flags, Ids, Offsets, Reals, lengths_of, offsets_of
from hancrf.crf.support.jit import kernel, subroutine
from hancrf.crf.support.pair_table import number_rows
from hancrf.crf.template import MAX_REACH, numbered_template
from hancrf.interop.bmes import label_in_word
from hancrf.interop.hanlp.char_table import normalise
from hancrf.interop.tasks import with_standard_labels
from hancrf.segmenting import unicode_kinds as kind
from hancrf.segmenting.compiled_model import SURROGATE, Tables
from hancrf.segmenting.decoder import Workspace, fill_lattice, workspace_for
from hancrf.segmenting.joined_pairs import LEAST_PULL, pulls_of
from hancrf.segmenting.segmenter import Segmenter

_WINDOWS = ((-1, 0), (0, 1), (-2, -1, 0), (-1, 0, 1), (0, 1, 2))  # the rows of each template
_CENTRED = _WINDOWS.index((-1, 0, 1))
_MOST_ROUNDS = 30  # fragments that contradict each other never settle
_CLOSE_ENOUGH = 0.01


class Demands(NamedTuple):
    """What is asked for each cut. It first gains its bonus, and then what it needs to lead."""

    cuts: Sequence[Sequence[str]]
    bonuses: Reals
    leads: Reals  # over any other cut of its text alone; -inf asks for none
    only_alone: Flags  # whether a pair gets that lead only at the ends of a text


class _Tokens(NamedTuple):
    """The fragments end to end. A token is a UTF-16 unit, as in Java."""

    units: Ids
    labels: Bytes
    bounds: Offsets


def with_bonuses(segmenter: Segmenter, words: Sequence[str], bonuses: ArrayLike) -> Model:
    """A model that cuts much as `segmenter.with_bonuses(words, bonuses)`, in Java too."""
    no_leads, anywhere = np.full(len(words), -np.inf), np.zeros(len(words), np.bool_)
    demands = Demands([[word] for word in words], safe_bonuses(words, bonuses), no_leads, anywhere)
    return meeting(demands, segmenter.model, segmenter.cutter.tables)


def safe_bonuses(words: Sequence[str], bonuses: ArrayLike) -> Reals:
    """Each triple of a long word also fires without the rest, so it takes only its part."""
    lengths = lengths_of(words)
    return np.asarray(bonuses, np.float64) * (2 / np.maximum(lengths - 1, 2))


def meeting(demands: Demands, model: Model, tables: Tables) -> Model:
    """The model, whose tables these are, with weights added to meet the demands."""
    if not len(demands.cuts):
        return model
    model = with_standard_labels(model)
    tokens = _tokens_of(demands.cuts, tables.label_of)
    keys, is_own, grams = _keys_of(tokens, model.char_table)
    lengths, firsts = np.diff(tokens.bounds), offsets_of(list(map(len, grams)))
    weights = np.zeros((firsts[-1], len(model.labels)))

    # A wrong gap has a wrong label on both sides, so each token carries half of the bonus.
    shares = np.repeat(demands.bonuses / 2, lengths) / np.maximum(is_own.sum(axis=1), 1)
    owners, windows = np.nonzero(is_own)
    np.maximum.at(weights, (keys[owners, windows], tokens.labels[owners]), shares[owners])

    is_own[np.repeat(demands.only_alone, lengths)] = np.arange(len(_WINDOWS)) == _CENTRED
    work = workspace_for(tables, int(lengths.max()))
    _insist(tables, tokens, demands.leads.astype(np.float64), keys, is_own, weights, work)

    parts = []
    for index, rows in enumerate(np.split(weights.astype(np.float32), firsts[1:-1])):
        if (used := rows.any(axis=1)).any():
            template = numbered_template(index, tuple((row, 0) for row in _WINDOWS[index]))
            parts.append(Ngrams(template, grams[index][used], rows[used]))
    parts += _past_the_safeguards(model, tokens)
    if not parts:
        return model
    summed = sum_of(model, model_of_ngrams(model.labels, parts))
    return replace(summed, char_table=model.char_table, metadata=model.metadata)


def _past_the_safeguards(model: Model, tokens: _Tokens) -> list[Ngrams]:
    """The default cut parts Chinese from a letter or sign unless that pair's own keys join it."""
    symbols, joining = (
        _symbols_of(tokens.units, model.char_table),
        ~np.isin(model.labels, ["B", "S"]),
    )
    inner = np.flatnonzero(joining[tokens.labels])
    pairs = np.column_stack([symbols[inner - 1], symbols[inner]])
    kinds = np.sort(kind.kinds_of_code_points()[pairs], axis=1)
    is_mixed = (kinds[:, 0] == kind.PLAIN) & np.isin(kinds[:, 1], [kind.LETTER, kind.SIGN])
    if not is_mixed.any():
        return []
    _, wanted = number_rows(pairs[is_mixed])
    pulls = pulls_of((ngrams_of(model, each) for each in model.templates), model.labels)
    lacks = 2 * LEAST_PULL - pulls.at(wanted)
    template = numbered_template(len(_WINDOWS), ((-1, 0), (0, 0)))
    return [Ngrams(template, wanted, np.outer(lacks.clip(0), joining).astype(np.float32))]


def _symbols_of(units: Ids, table: CharTable | None) -> Ids:
    """As Java looks them up."""
    return normalise(np.where((units >= 0xD800) & (units <= 0xDFFF), SURROGATE, units), table)


def _tokens_of(cuts: Sequence[Sequence[str]], label_of: Bytes) -> _Tokens:
    encoded = [word.encode("utf-16-le", "surrogatepass") for words in cuts for word in words]
    word_bounds = offsets_of(list(map(len, encoded))) // 2
    units = np.frombuffer(b"".join(encoded), "<u2").astype(np.int32)
    labels = np.empty(len(units), np.uint8)
    _label(word_bounds, label_of, labels)
    return _Tokens(units, labels, word_bounds[offsets_of(list(map(len, cuts)))])


def _keys_of(tokens: _Tokens, table: CharTable | None) -> tuple[Ids, Flags, list[Ids]]:
    """[token, window]: the number of the n-gram, and whether it may carry the token's fragment.

    Also each window's n-grams, in the order of their numbers.
    """
    symbols, lengths = _symbols_of(tokens.units, table), np.diff(tokens.bounds)
    length = np.repeat(lengths, lengths)[:, np.newaxis]
    token = np.arange(len(symbols))[:, np.newaxis]
    place = token - np.repeat(tokens.bounds[:-1], lengths)[:, np.newaxis]
    keys = np.empty((len(symbols), len(_WINDOWS)), np.int32)
    is_own = np.empty(keys.shape, np.bool_)
    grams: list[Ids] = []
    for index, window in enumerate(_WINDOWS):
        places = place + window
        is_inside = (places >= 0) & (places < length)
        edges = np.where(places < 0, places, length - places - 1 - MAX_REACH)
        seen = np.where(is_inside, symbols.take(token + window, mode="clip"), edges)
        ids, distinct = number_rows(seen.astype(np.int32))
        keys[:, index] = sum(map(len, grams)) + ids
        is_own[:, index] = is_inside.all(axis=1) & (np.minimum(length[:, 0], 3) == len(window))
        grams.append(distinct)
    return keys, is_own, grams


@kernel
def _label(word_bounds: Offsets, label_of: Bytes, labels: Bytes) -> None:
    for word in range(len(word_bounds) - 1):
        first, stop = word_bounds[word], word_bounds[word + 1]
        for token in range(first, stop):
            labels[token] = label_in_word(first, stop, token, label_of)


@kernel
def _insist(
    tables: Tables,
    tokens: _Tokens,
    leads: Reals,
    keys: Ids,
    is_own: Flags,
    weights: Reals,
    work: Workspace,
) -> None:
    """Passive-aggressive steps against each fragment's best rival, among all that Java allows."""
    paths, totals = np.empty((2, len(work.path)), np.uint8), np.empty(2)
    sources = np.empty((len(work.path), len(tables.label_of), 2), np.int32)
    for _ in range(_MOST_ROUNDS):
        has_changed = False
        for fragment in np.flatnonzero(leads > -np.inf):
            own = slice(tokens.bounds[fragment], tokens.bounds[fragment + 1])
            wanted = tokens.labels[own]
            for _ in range(len(wanted)):
                count = fill_lattice(tables, None, tokens.units[own], True, False, work)
                scores, edges = work.scores[:count], work.edges[:count]
                _add(keys[own], weights, scores)
                best_paths(scores, edges, sources, paths, totals)
                rank = 0 if _first_difference(wanted, paths[0]) < count else 1
                lack = leads[fragment] + totals[rank] - path_score(scores, edges, wanted)
                if lack < _CLOSE_ENOUGH:
                    break
                has_changed |= _step(lack, wanted, paths[rank], keys[own], is_own[own], weights)
        if not has_changed:
            return


@subroutine
def _add(keys: Ids, weights: Reals, scores: Reals) -> None:
    for token in range(len(scores)):
        for key in keys[token]:
            for label in range(weights.shape[1]):
                scores[token, label] += weights[key, label]


@subroutine
def _first_difference(wanted: Bytes, other: Bytes) -> int:
    token = 0
    while token < len(wanted) and wanted[token] == other[token]:
        token += 1
    return token


@subroutine
def _step(
    lack: float, wanted: Bytes, rival: Bytes, keys: Ids, is_own: Flags, weights: Reals
) -> bool:
    """Share `lack` among the keys of the tokens that the rival labels otherwise, if any."""
    count = 0
    for token in range(len(wanted)):
        for window in range(keys.shape[1]):
            count += is_own[token, window] and wanted[token] != rival[token]
    for token in range(len(wanted)):
        for window in range(keys.shape[1]):
            if is_own[token, window] and wanted[token] != rival[token]:
                weights[keys[token, window], wanted[token]] += lack / count
    return count > 0
