import importlib.util
import random

import pytest

from hancrf.corpora.corpus import Corpus

# Each character has one place in one word, so even a tiny encoder can learn the language.
WORDS = ["我", "的", "在", "商品", "服务", "图书馆", "研究", "，"]


def sentences(count, seed):
    choose = random.Random(seed)
    return [[*choose.choices(WORDS, k=choose.randint(3, 14)), "。"] for _ in range(count)]


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def corpus():
    return Corpus.of_sentences(sentences(600, seed=0))


@pytest.fixture(scope="session")
def new_text():
    return Corpus.of_sentences(sentences(400, seed=1))


@pytest.fixture(scope="session")
def extra(need):
    need(importlib.util.find_spec("torch"), "the extra `teacher` is not installed")


@pytest.fixture(scope="session")
def save_encoder(extra):
    import torch
    import transformers

    def save(folder, seed=0):
        tokens = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *sorted({*"".join(WORDS), *",。a1"}),
        ]
        vocabulary = {token: index for index, token in enumerate(tokens)}
        transformers.BertTokenizer(vocabulary).save_pretrained(folder)
        config = transformers.BertConfig(
            vocab_size=len(tokens),
            hidden_size=64,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=32,
            max_position_embeddings=36,
        )
        torch.manual_seed(seed)
        transformers.BertModel(config).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture(scope="session")
def tiny(save_encoder, tmp_path_factory):
    """The folder of an encoder that reads at most 32 characters."""
    return save_encoder(tmp_path_factory.mktemp("tiny"))
