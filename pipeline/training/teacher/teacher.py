"""A teacher for one corpus. It does only the work that its store lacks, within a time limit."""

import math
import time
from functools import cached_property

import numpy as np
import torch

from hancrf.corpora.corpus import Corpus, positions_in
from hancrf.corpora.reading import Report
from hancrf.crf.support.arrays import Reals
from hancrf.interop.files import check_output
from hancrf.training.teacher.clauses import clauses_of
from hancrf.training.teacher.encoder import Encoder
from hancrf.training.teacher.inference import Labeller
from hancrf.training.teacher.progress import Progress, duration
from hancrf.training.teacher.store import Store
from hancrf.training.teacher.tuning import Tuning

_TUNING_SHARE = 0.5  # of the time limit, at most
_FIRST_CHUNK, _SECONDS_PER_CHUNK = 2_000, 15  # characters; a kill loses one chunk


class Teacher:
    def __init__(
        self, encoder: Encoder, corpus: Corpus, minutes: float | None, threads: int, report: Report
    ) -> None:
        self.encoder, self._corpus, self._threads, self._report = encoder, corpus, threads, report
        self._limit = math.inf if minutes is None else 60 * minutes
        self._whole = Store.of(encoder.checksum, corpus.checksum())
        self._capped = Store.of(encoder.checksum, corpus.checksum(), minutes)
        torch.set_num_threads(threads)

    @property
    def store(self) -> Store:
        """A teacher that was tuned to the end serves under any limit."""
        is_capped = self._capped.weights.exists() and not self._whole.weights.exists()
        return self._capped if is_capped else self._whole

    def tune(self, to_label: int) -> None:
        """`to_label` is a number of characters, for the estimate of the time."""
        if self.store.weights.exists():
            self._report(f"teacher: already tuned, in {self.store.folder}")
            return
        tuning, store = Tuning(self.encoder, self._corpus), self._whole
        step = tuning.seconds_per_step()
        allowed = _TUNING_SHARE * self._limit
        if self._capped.checkpoint.exists() or tuning.steps * step > allowed:
            store, tuning.steps = self._capped, math.ceil(min(tuning.steps, allowed / step))
        check_output(store.weights)
        tuning.resume(store.checkpoint)
        labelling = min(to_label / self._characters_per_second(), self._limit - tuning.steps * step)
        self._report(
            f"teacher: {self.encoder.layers} layers on the {self.encoder.device.type}; about "
            f"{duration((tuning.steps - tuning.done) * step)} to tune and {duration(labelling)} "
            f"to label. A stopped run goes on from {store.folder}"
        )
        progress = Progress("tuning", self._report, tuning.done / tuning.steps)
        for share in tuning.run(store.checkpoint):
            progress.reach(share)
        store.keep_teacher(self.encoder.weights(), tuning.seconds)

    def label(self, clauses: Corpus) -> tuple[Corpus, Reals]:
        """The first clauses, as many as the time allows, with the log odds of each cut.

        Stored work counts at what it once took, so that a second run stops where the first did.
        """
        tuning = min(self.store.tuning_seconds(), _TUNING_SHARE * self._limit)
        return self._label(clauses, self._limit - tuning)

    def cut(self, text: Corpus) -> Corpus:
        """The text with the teacher's words in place of its own, whatever time that takes."""
        _, odds = self._label(clauses_of(text), math.inf)
        return Corpus(text.characters, odds > 0, text.starts)

    def _label(self, clauses: Corpus, limit: float) -> tuple[Corpus, Reals]:
        odds, seconds = self.store.labels(clauses)
        lengths = np.diff(clauses.starts)
        progress, size = None, _FIRST_CHUNK
        while True:
            # NaN stands for a new clause, and makes every later sum NaN too.
            count = int(np.count_nonzero(np.cumsum(seconds) - seconds < limit))
            spent = seconds[:count].sum()
            if count == len(clauses) or spent >= limit:
                break
            share = max(clauses.starts[count] / len(odds), spent / limit)
            progress = progress or Progress("labelling", self._report, share)
            progress.reach(share)
            new = np.flatnonzero(np.isnan(seconds))
            new = new[: np.searchsorted(np.cumsum(lengths[new]), size) + 1]
            chunk_odds, taken = self._label_chunk(clauses.take(new))
            odds[positions_in(clauses.starts[new], lengths[new])] = chunk_odds
            seconds[new] = taken * lengths[new] / len(chunk_odds)
            size = int(len(chunk_odds) / taken * min(_SECONDS_PER_CHUNK, limit - spent))
        done = clauses.take(slice(count))
        odds = odds[: len(done.characters)]
        return Corpus(done.characters, odds > 0, done.starts), odds

    def _label_chunk(self, chunk: Corpus) -> tuple[Reals, float]:
        labeller = self._labeller
        start = time.perf_counter()
        odds = labeller.odds(chunk)
        taken = time.perf_counter() - start
        self.store.keep_labels(chunk, odds, taken)
        return odds, taken

    @cached_property
    def _labeller(self) -> Labeller:
        self.encoder.set_weights(self.store.weights.read_bytes())
        return Labeller(self.encoder, self._threads)

    def _characters_per_second(self) -> float:
        clauses = clauses_of(self._corpus)
        sample = clauses.take(clauses.starts[:-1] < _FIRST_CHUNK)
        labeller = Labeller(self.encoder, self._threads)
        start = time.perf_counter()
        labeller.odds(sample)
        return len(sample.characters) / (time.perf_counter() - start)
