"""Moves a model to a reader that has another character table, or none."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hancrf.crf.model import CharTable, Model
from hancrf.crf.ngrams import Ngrams, model_of_ngrams, ngrams_of
from hancrf.crf.support.arrays import Flags, Ids, offsets_of
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.hanlp.char_table import TABLE_SIZE

MAX_SPELLED_KEYS = 50_000_000

# No key in a foreign file can hold these, and no reader looks them up.
UNWRITABLE = [0, ord("\n"), ord("\r")]

_IDENTITY = np.arange(TABLE_SIZE, dtype=np.uint16)
_UNKNOWN = -1


def respell(
    parts: list[Ngrams], own: CharTable | None, targets: Sequence[CharTable]
) -> list[Ngrams]:
    """The same weights for readers that each apply one of `targets` in place of the table `own`.

    Each key is repeated for every spelling under which they can meet it.
    """
    own = _IDENTITY if own is None else own
    if all(np.array_equal(own, target) for target in targets):
        return parts
    # For each character and each reader: what the model sees, and what the reader sees.
    meant = np.tile(
        np.where(characters_of(parts)[own], own.astype(np.int32), _UNKNOWN), len(targets)
    )
    seen = np.concatenate(targets)
    # A perceptron tells U+0020 from other spaces, which HanLP's CRF cannot: they follow U+0020.
    meant[seen == ord(" ")] = meant[ord(" ")]
    meaning = np.full(TABLE_SIZE, _UNKNOWN, np.int32)
    meaning[seen] = meant
    if (conflicts := meaning[seen] != meant).any():
        merged = np.flatnonzero(seen == seen[np.argmax(conflicts)])
        one, other = merged[0], merged[np.argmax(meant[merged] != meant[merged[0]])]
        raise HancrfError(
            f"it tells {chr(one % TABLE_SIZE)} from {chr(other % TABLE_SIZE)}, which HanLP's "
            "character table makes one; train again with hancrf train, "
            "or pass --char-table hanlp to give up the keys that HanLP cannot meet"
        )
    meaning[UNWRITABLE] = _UNKNOWN
    spellings = np.argsort(meaning, kind="stable")[np.count_nonzero(meaning == _UNKNOWN) :]
    # The extra last entry stands for edges and characters beyond the table: they spell themselves.
    counts = np.append(np.bincount(meaning[spellings], minlength=TABLE_SIZE), 1)
    firsts = offsets_of(counts)
    total = sum(counts[_slots(part.grams)].prod(axis=1, dtype=float).sum() for part in parts)
    if total > MAX_SPELLED_KEYS:
        raise HancrfError(
            f"spelling out its character table takes {total:,.0f} keys, over the limit of "
            f"{MAX_SPELLED_KEYS:,}; pass --char-table none, and normalise the input yourself"
        )

    def spell_out(part: Ngrams) -> Ngrams:
        grams, sources = part.grams, np.arange(len(part.grams))
        for column in range(grams.shape[1]):
            slots = _slots(grams[:, column])
            copies = counts[slots]
            grams, sources = grams.repeat(copies, axis=0), sources.repeat(copies)
            choices = np.arange(len(grams)) + (firsts[slots] - offsets_of(copies)[:-1]).repeat(
                copies
            )
            in_table = choices < len(spellings)
            grams[in_table, column] = spellings[choices[in_table]]
        return Ngrams(part.template, grams, part.weights.take(sources, axis=0))

    return list(map(spell_out, parts))


def without_table(model: Model) -> Model:
    """A segmenter that scores raw text as `model` scores it once normalised."""
    if model.char_table is None:
        return model
    parts = respell(
        [ngrams_of(model, each) for each in model.templates], model.char_table, [_IDENTITY]
    )
    spelled = model_of_ngrams(model.labels, parts)
    return replace(spelled, columns=model.columns, metadata=model.metadata)


def _slots(symbols: Ids) -> Ids:
    return np.where(symbols < 0, TABLE_SIZE, np.minimum(symbols, TABLE_SIZE))


def characters_of(parts: list[Ngrams]) -> Flags:
    """Which of the table's characters the keys hold."""
    held = np.zeros(TABLE_SIZE + 1, np.bool_)
    for part in parts:
        held[_slots(part.grams)] = True
    return held[:-1]
