"""A pretrained encoder that reads one token for each character, and scores the gaps."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.torch
import torch
import transformers

from hancrf.crf.support.arrays import Ids, Offsets
from hancrf.crf.support.errors import HancrfError
from hancrf.interop.hanlp.char_table import joint_table, normalise
from hancrf.training.teacher.clauses import Batch

_LONGEST_ROW = 126  # characters; attention costs more on longer rows, and gains nothing
_SPARE_POSITIONS = 4  # the two tokens around a row, and two that RoBERTa never uses


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the log odds that a word begins at each character."""

    def __init__(self, body: Any) -> None:
        super().__init__()
        self.body = body
        self.head = torch.nn.Linear(body.config.hidden_size, 2)  # begins a word, and ends one
        # Characters that the corpus lacks then stay comparable with those that it has.
        body.get_input_embeddings().requires_grad_(False)
        self.eval()  # for good: over so few passes, dropout is not worth its time

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        scores = self.head(self.body(input_ids=tokens, attention_mask=mask).last_hidden_state)
        odds: torch.Tensor = scores[:, 1:-1, 0] + scores[:, :-2, 1]
        return odds.float()

    def tuned_weights(self) -> dict[str, torch.Tensor]:
        return {name: each.data for name, each in self.named_parameters() if each.requires_grad}


class Encoder:
    def __init__(self, name: str, most_layers: int) -> None:
        """`name` is a Hugging Face name or a folder. Only its first layers are kept."""
        transformers.logging.set_verbosity_error()  # it would list the layers that are left out
        transformers.logging.disable_progress_bar()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)  # weights that the files lack are then the same each time
            self._tokenizer, body = _load(name, most_layers)
            self.network = Network(body)
        self.layers: int = body.config.num_hidden_layers
        positions = getattr(body.config, "max_position_embeddings", _LONGEST_ROW)
        self.longest_row: int = min(positions - _SPARE_POSITIONS, _LONGEST_ROW)
        self.checksum = self._checksum()
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network.to(self.device)

    def tokens_of(self, characters: Ids) -> Ids:
        """One token for each character, whatever the tokenizer would join, split or drop.

        Characters are folded as the student's are, so that a corpus in one script or width
        teaches about raw text in the other.
        """
        distinct, inverse = np.unique(characters, return_inverse=True)
        folded = self._look_up(normalise(distinct, joint_table()))
        is_known = folded != self._tokenizer.unk_token_id
        return np.where(is_known, folded, self._look_up(distinct)).take(inverse)

    def inputs(self, tokens: Ids, batch: Batch) -> tuple[Offsets, Offsets]:
        """The network's arguments: each row between the two special tokens, and its mask."""
        lengths = batch.is_text.sum(axis=1)
        rows = np.pad(tokens[batch.positions].astype(np.int64), ((0, 0), (1, 1)))
        mask = np.arange(rows.shape[1]) < lengths[:, np.newaxis] + 2
        rows[~mask] = self._tokenizer.pad_token_id
        rows[:, 0] = self._tokenizer.cls_token_id
        rows[np.arange(len(rows)), lengths + 1] = self._tokenizer.sep_token_id
        return rows, mask.astype(np.int64)

    def odds(self, tokens: Ids, batch: Batch) -> torch.Tensor:
        """Run the network, in 16 bits where the hardware has them: emulation is slower than 32."""
        if self.device.type == "cuda":
            has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            has_bfloat16 = cpu_has("avx512_bf16")
        inputs = (torch.from_numpy(each).to(self.device) for each in self.inputs(tokens, batch))
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16):
            odds: torch.Tensor = self.network(*inputs)
        return odds

    def weights(self) -> bytes:
        """What tuning changes, as a safetensors file."""
        return bytes(safetensors.torch.save(self.network.tuned_weights()))

    def set_weights(self, weights: bytes) -> None:
        self.network.load_state_dict(safetensors.torch.load(weights), strict=False)

    def _look_up(self, characters: Ids) -> Ids:
        texts = [chr(point).encode(errors="replace").decode() for point in characters.tolist()]
        pieces = self._tokenizer(texts, add_special_tokens=False)["input_ids"]
        # The last piece, because SentencePiece puts a mark for "new word" first.
        tokens = [each[-1] if each else self._tokenizer.unk_token_id for each in pieces]
        return np.array(tokens, np.int32)

    def _checksum(self) -> str:
        """Of what was loaded, so that it follows the files' content and not their name."""
        settings = self.network.body.config.to_diff_dict()
        settings.pop("transformers_version", None)
        vocabulary = self._tokenizer.get_vocab()
        digest = hashlib.sha256(json.dumps([settings, vocabulary], sort_keys=True).encode())
        for weights in self.network.body.parameters():
            digest.update(weights.detach().contiguous().numpy().data)
        return digest.hexdigest()[:12]


def cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


def _load(name: str, most_layers: int) -> tuple[Any, Any]:
    options: dict[str, Any] = {"trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(name, **options)
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, **options)
        special = [getattr(tokenizer, f"{each}_token_id") for each in ("cls", "sep", "pad", "unk")]
        if None in special or config.is_encoder_decoder:
            raise ValueError("it is not an encoder like BERT")
        config.num_hidden_layers = min(config.num_hidden_layers, most_layers)
        # On rows this short, plain attention trains faster than the fused kind.
        body = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, attn_implementation="eager", **options
        )
    except Exception as error:  # the hub, the file formats and the models each have their own
        reason = str(error).strip().partition("\n")[0]
        raise HancrfError(
            f"cannot load the teacher {name} ({reason}); give a Hugging Face name such as "
            "google-bert/bert-base-chinese, or a folder that save_pretrained wrote"
        ) from error
    return tokenizer, body
