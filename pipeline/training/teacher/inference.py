"""Runs the tuned encoder: in 8 bits under ONNX Runtime on a CPU, and as it is on a GPU."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic

from hancrf.corpora.corpus import Corpus
from hancrf.crf.support.arrays import Ids, Reals
from hancrf.training.teacher.clauses import Batch, batches_of
from hancrf.training.teacher.encoder import Encoder, cpu_has

CERTAIN = 20.0  # the log odds of a cut where a clause starts
_CPU_BATCH, _GPU_BATCH = 512, 16_384  # characters
_INPUTS = ["tokens", "mask"]


class Labeller:
    def __init__(self, encoder: Encoder, threads: int) -> None:
        self._encoder = encoder
        self._session = _session_of(encoder, threads) if encoder.device.type == "cpu" else None

    def odds(self, clauses: Corpus) -> Reals:
        """The log odds that a word begins at each character."""
        tokens = self._encoder.tokens_of(clauses.characters)
        odds = np.full(len(tokens), CERTAIN, np.float32)
        size = _GPU_BATCH if self._session is None else _CPU_BATCH
        for batch in batches_of(clauses.starts, self._encoder.longest_row, size):
            odds[batch.positions[batch.is_judged]] = self._run(tokens, batch)[batch.is_judged]
        return odds

    def _run(self, tokens: Ids, batch: Batch) -> Any:
        if self._session is None:
            with torch.inference_mode():
                return self._encoder.odds(tokens, batch).cpu().numpy()
        inputs = zip(_INPUTS, self._encoder.inputs(tokens, batch), strict=True)
        return self._session.run(None, dict(inputs))[0]


def _session_of(encoder: Encoder, threads: int) -> Any:
    # Rows of two lengths, so that the trace keeps the code for padding.
    batch = next(batches_of(np.array([0, 5, 8]), encoder.longest_row, _CPU_BATCH))
    example = encoder.inputs(encoder.tokens_of(np.full(8, ord("一"), np.int32)), batch)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, about branches that every batch takes alike
        full, small = Path(folder, "32.onnx"), Path(folder, "8.onnx")
        torch.onnx.export(
            encoder.network,
            tuple(map(torch.from_numpy, example)),
            full,
            input_names=_INPUTS,
            dynamic_axes={name: {0: "rows", 1: "columns"} for name in _INPUTS},
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # the quantiser gives advice on the root logger
        try:
            quantize_dynamic(
                full,
                small,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                # Without these instructions, x86 sums products in 16 bits, which 8 would overflow.
                reduce_range=not (cpu_has("avx512_vnni") or cpu_has("avx_vnni")),
            )
        finally:
            logging.disable(logging.NOTSET)
        return onnxruntime.InferenceSession(small, options, ["CPUExecutionProvider"])
