"""Fine-tunes the encoder on the corpus. A run that is killed goes on from its last checkpoint."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import atomic_write
from hancrf.training.teacher.clauses import Batch, batches_of, clauses_of
from hancrf.training.teacher.encoder import Encoder

_BATCH = 640  # characters
_CHARACTERS = 1_000_000  # to read in all, in whole passes
_MOST_PASSES = 4
_RATE, _HEAD_RATE = 8e-5, 1e-3
_WARM_UP = 0.06  # the share of the steps over which the rate rises; it then falls to nothing
_SECONDS_PER_CHECKPOINT = 120


class Tuning:
    def __init__(self, encoder: Encoder, corpus: Corpus) -> None:
        self._encoder = encoder
        self._text = clauses_of(corpus)
        self._tokens = encoder.tokens_of(self._text.characters)
        self._batches = self._all_batches()
        if not self._batches:
            raise HancrfError("a teacher needs sentences to learn from, not single characters")
        network = encoder.network
        body = [each for each in network.body.parameters() if each.requires_grad]
        groups = [{"params": body}, {"params": list(network.head.parameters())}]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self.done, self.steps, self.seconds = 0, len(self._batches), 0.0

    def resume(self, checkpoint: Path) -> None:
        if checkpoint.exists():
            state = torch.load(checkpoint, self._encoder.device, weights_only=True)
            self._encoder.network.load_state_dict(state["weights"], strict=False)
            self._optimiser.load_state_dict(state["optimiser"])
            self.done, self.steps, self.seconds = state["progress"]

    def seconds_per_step(self) -> float:
        """Measured on a few batches, from which nothing is learnt."""
        times = []
        for batch in self._batches[:4]:
            start = time.perf_counter()
            self._find_gradient(batch)
            times.append(time.perf_counter() - start)
        return float(np.median(times))

    def run(self, checkpoint: Path) -> Iterator[float]:
        """Take the steps that are left, and yield the share that is done after each."""
        saved_at = self.seconds
        while self.done < self.steps:
            start = time.perf_counter()
            self._step()
            self.done += 1
            self.seconds += time.perf_counter() - start
            if self.seconds - saved_at >= _SECONDS_PER_CHECKPOINT:
                self._save(checkpoint)
                saved_at = self.seconds
            yield self.done / self.steps
        self._optimiser.zero_grad()

    def _all_batches(self) -> list[Batch]:
        random = np.random.default_rng(0)
        passes = np.clip(round(_CHARACTERS / len(self._tokens)), 1, _MOST_PASSES)
        batches = []
        for _ in range(passes):
            ordered = list(batches_of(self._text.starts, self._encoder.longest_row, _BATCH, random))
            batches += [ordered[index] for index in random.permutation(len(ordered))]
        return batches

    def _step(self) -> None:
        share = (self.done + 0.5) / self.steps
        scale = min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        for group, rate in zip(self._optimiser.param_groups, (_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        self._find_gradient(self._batches[self.done])
        self._optimiser.step()

    def _find_gradient(self, batch: Batch) -> None:
        self._optimiser.zero_grad()
        odds = self._encoder.odds(self._tokens, batch)
        cuts = torch.from_numpy(self._text.begins_word[batch.positions]).to(odds)
        judged = torch.from_numpy(batch.is_judged).to(odds)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(odds, cuts, judged)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._encoder.network.parameters(), 1.0)

    def _save(self, checkpoint: Path) -> None:
        state = {
            "weights": self._encoder.network.tuned_weights(),
            "optimiser": self._optimiser.state_dict(),
            "progress": (self.done, self.steps, self.seconds),
        }
        with atomic_write(checkpoint) as stream:
            torch.save(state, stream)
