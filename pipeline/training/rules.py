"""Adds the rules for messy text to a model's weights, so that they are exported with it."""

from dataclasses import replace

import numpy as np

from hancrf.crf.model import Model
from hancrf.crf.ngrams import Ngrams, ngrams_of
from hancrf.crf.support.arrays import Ids, Reals, code_points, text_of
from hancrf.crf.support.strings import StringIndex, Strings
from hancrf.crf.template import MAX_REACH, Template
from hancrf.interop.bmes import BEGINS_WORD, ENDS_WORD, LABELS, may_follow
from hancrf.interop.tasks import as_bmes
from hancrf.segmenting import unicode_kinds as kind
from hancrf.segmenting.joined_pairs import LEAST_PULL, pulls_of
from hancrf.training.rule_list import Forces, RuleList

STRENGTH = 12.0  # the score of a force of 1
LEAST_MAX_SIZE = 2_000_000  # in a smaller export, they would crowd out what was learnt

# Java allows label orders that spell no words. This keeps a path from dodging a rule by one.
_AGAINST_NO_WORDS = 6.0

_LEAST_PULL_ON_A_LETTER = 1.0  # from a sign; such a pair is in many words, so it needs more

# A noncharacter. Its key holds the rules' strength, alike for all labels, so that it survives any
# format and any scaling, and changes no cut.
_STAMP = "\ufdd0"

_CENTRE, _BEFORE, _AFTER, _PAIRS = (0,), (-1,), (1,), ((-1, 0), (0, 1))

# For a rule's number of characters and its gap: the rows that read it, and the labels that cut.
_PLACES = {
    (1, 0): (_CENTRE, BEGINS_WORD),
    (1, 1): (_CENTRE, ENDS_WORD),
    (2, 0): ((0, 1), BEGINS_WORD),
    (2, 1): ((-1, 0), BEGINS_WORD),
    (2, 2): ((-1, 0), ENDS_WORD),
}


def with_rules(model: Model, unit: float = 1.0) -> Model:
    """The model with the rules, once, as far as its templates allow. Give it its table first.

    A pair that the model has learnt otherwise, as in T恤, is exempt. That is read from the
    weights, so no corpus is needed. `unit` is more than 1 for an overly sure model: see `unit_of`.
    """
    model = without_rules(as_bmes(model).in_label_order(LABELS))
    if _CENTRE not in _templates(model) or not _bare_matrices(model):
        return model
    rules = _rules_for(model)
    exempt = _exemptions(rules, *_pulls(model))
    return _plus_forces(_plus_rules(model, rules, unit * STRENGTH), exempt, unit * STRENGTH)


def without_rules(model: Model) -> Model:
    """What the model learnt: to continue from, since training cannot outweigh a rule."""
    strength = _strength_in(model)
    if not strength:
        return model
    rules = _rules_for(model)
    model = _plus_rules(model.in_label_order(LABELS), rules, -strength)
    # An exempt pair is one that the model would have learnt so even without its exemption.
    pairs, pulls = _pulls(model)
    pulls += [strength * rules.exemption(pair).get((pair, 1), 0) for pair in map(text_of, pairs)]
    return _plus_forces(model, _exemptions(rules, pairs, pulls), -strength)


def has_rules(model: Model) -> bool:
    return bool(_strength_in(model))


def _strength_in(model: Model) -> float:
    if _CENTRE not in _templates(model) or sorted(model.labels) != sorted(LABELS):
        return 0.0
    centre = ngrams_of(model, _templates(model)[_CENTRE])
    return float(centre.weights[centre.grams[:, 0] == ord(_STAMP), 0].sum())


def _templates(model: Model) -> dict[tuple[int, ...], Template]:
    return {template.rows: template for template in model.state_templates}


def _bare_matrices(model: Model) -> list[int]:
    bare = {template.text for template in model.transition_templates if not template.cells}
    return [at for at, key in enumerate(model.transition_keys.tolist()) if key in bare]


def _rules_for(model: Model) -> RuleList:
    templates = _templates(model)
    known = ngrams_of(model, templates[_CENTRE]).grams[:, 0]
    known = known[(known > 0) & (known != ord(_STAMP))]
    chinese = known[kind.kinds_of_code_points()[known] == kind.PLAIN]
    return RuleList(model.char_table, set(_PAIRS) <= set(templates), text_of(chinese))


def _pulls(model: Model) -> tuple[Ids, Reals]:
    templates = _templates(model)
    read = _PAIRS if set(_PAIRS) <= set(templates) else ()
    return pulls_of((ngrams_of(model, templates[rows]) for rows in read), model.labels)


def _exemptions(rules: RuleList, pairs: Ids, pulls: Reals) -> Forces:
    """For what the model joins to a Chinese character or a letter, and for units that it cuts."""
    kinds = kind.kinds_of_code_points()[pairs]
    is_chinese, is_letter = ((kinds == each).any(axis=1) for each in (kind.PLAIN, kind.LETTER))
    least = np.select([is_chinese, is_letter], [LEAST_PULL, _LEAST_PULL_ON_A_LETTER], np.inf)
    is_joined = (kinds != kind.DIGIT).all(axis=1) & (pulls > least)
    is_parted_unit = (kinds == [kind.DIGIT, kind.LETTER]).all(axis=1) & (pulls < -LEAST_PULL)
    exemptions = map(rules.exemption, map(text_of, pairs[is_joined | is_parted_unit]))
    return {place: force for each in exemptions for place, force in each.items()}


def _plus_rules(model: Model, rules: RuleList, strength: float) -> Model:
    against, templates = -strength * _AGAINST_NO_WORDS, _templates(model)
    single_keys = {
        _CENTRE: (ord(_STAMP), np.full(len(LABELS), strength)),
        _BEFORE: (-1, against * ~BEGINS_WORD),  # the edge symbols
        _AFTER: (-MAX_REACH - 1, against * ~ENDS_WORD),
    }
    parts = [
        Ngrams(templates[rows], np.array([[symbol]], np.int32), np.array([weights], np.float32))
        for rows, (symbol, weights) in single_keys.items()
        if rows in templates
    ]
    transitions = model.transition_weights.copy()
    transitions[_bare_matrices(model)[0]] += against * ~may_follow(len(LABELS))
    model = replace(model, transition_weights=transitions)
    return _plus(model, parts + _parts_of(rules.forces, templates, strength))


def _plus_forces(model: Model, forces: Forces, strength: float) -> Model:
    return _plus(model, _parts_of(forces, _templates(model), strength)) if forces else model


def _parts_of(
    forces: Forces, templates: dict[tuple[int, ...], Template], strength: float
) -> list[Ngrams]:
    by_place: dict[tuple[int, int], dict[str, float]] = {place: {} for place in _PLACES}
    for (text, gap), force in forces.items():
        by_place[len(text), gap][text] = force
    parts = []
    for (length, gap), (rows, cuts) in _PLACES.items():
        if own := by_place[length, gap]:
            grams = code_points("".join(own)).reshape(-1, length)
            weights = np.outer(list(own.values()), strength * cuts).astype(np.float32)
            parts.append(Ngrams(templates[rows], grams, weights))
    return parts


def _plus(model: Model, parts: list[Ngrams]) -> Model:
    """Unlike `sum_of`, this keeps the templates' names, and leaves the other keys untouched."""
    ids, added = Strings.concatenate(part.keys() for part in parts).numbered()
    # The added keys are far fewer, so it is those that are indexed.
    found = StringIndex(added).find(model.state_keys)
    shared, rows = np.flatnonzero(found >= 0), np.full(len(added), -1)
    rows[found[shared]] = shared
    is_new = rows < 0
    keys = Strings.concatenate([model.state_keys, added.take(is_new)])
    rows[is_new] = np.arange(len(model.state_keys), len(keys))
    weights = np.pad(model.state_weights, ((0, int(is_new.sum())), (0, 0)))
    np.add.at(weights, rows[ids], np.concatenate([part.weights for part in parts]))
    return replace(model, state_keys=keys, state_weights=weights)
