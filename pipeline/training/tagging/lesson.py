"""A tagged corpus as the tokens that a task's templates read, and their labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hancrf.corpora.tagged_corpus import TaggedCorpus
from hancrf.crf.features.tokens import Tokens
from hancrf.crf.optimisers.targets import Targets
from hancrf.crf.support.arrays import Ids, code_points, offsets_of
from hancrf.crf.support.strings import Strings
from hancrf.interop.hanlp.char_table import joint_table, normalise
from hancrf.interop.tasks import ENTITIES, PARTS_OF_SPEECH, Task
from hancrf.tagging.cells import word_cells


class TaggingLesson(NamedTuple):
    written: Tokens
    normalised: Tokens  # by every table of HanLP's; with the same vocabulary
    last_characters: Ids  # of each normalised word
    label_names: tuple[str, ...]
    labels: Ids

    @classmethod
    def of(
        cls, corpus: TaggedCorpus, task: Task, label_names: Sequence[str], labels: Ids
    ) -> TaggingLesson:
        text = corpus.words
        ids, words = Strings.of_points(text.characters, text.word_bounds()).numbered()
        listed = words.tolist()
        points, bounds = code_points("".join(listed)), offsets_of(list(map(len, listed)))
        normal_points = normalise(points, joint_table())
        tag_ids, tags = corpus.tags.numbered()
        cells = [word_cells(points, bounds), word_cells(normal_points, bounds), tags]
        symbols, vocabulary = Strings.concatenate(cells).numbered()
        written, normalised, tag_symbols = np.split(symbols, [len(cells[0]), 2 * len(cells[0])])

        def tokens(spelling: Ids) -> Tokens:
            columns = spelling.reshape(-1, PARTS_OF_SPEECH.columns)
            if task is ENTITIES:
                rows = np.column_stack([columns[ids, 0], tag_symbols[tag_ids]])
            else:
                rows = columns.take(ids, axis=0)
            return Tokens(rows, text.first_words(), vocabulary)

        last_characters = normal_points[bounds[1:] - 1][ids]
        return cls(tokens(written), tokens(normalised), last_characters, tuple(label_names), labels)

    def targets(self) -> Targets:
        return Targets.gold(self.labels, len(self.label_names), self.written.starts)
