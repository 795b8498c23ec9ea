"""Facts about the four corpora of the second SIGHAN bakeoff (2005), icwb2."""

import hashlib
from dataclasses import dataclass

from hancrf.corpora.corpus import Corpus, vocabulary_checksum

URLS = (
    "http://sighan.cs.uchicago.edu/bakeoff2005/data/icwb2-data.zip",
    "https://github.com/yuikns/icwb2-data/archive/873a51fa6234c644126d2f2c5c603a97809d2e49.zip",
)

# Copies of the official files differ in a few words, by a byte-order mark or an odd space.
_VOCABULARY_TOLERANCE = 0.001


@dataclass(frozen=True)
class Track:
    label: str
    annotator: str
    gold_file: str
    training_blob: str  # git's id of the official training file
    gold_checksum: str
    vocabulary_checksum: str
    best_closed_f1: float

    def is_official(self, content: bytes, training: Corpus, word_list: list[str]) -> bool:
        """Whether a training file is the official one, byte for byte or by its vocabulary."""
        blob = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False)
        if blob.hexdigest() == self.training_blob:
            return True
        listed = set(word_list)
        # A list made from the file itself would always match, so the list must be official too.
        if vocabulary_checksum(listed) != self.vocabulary_checksum:
            return False
        return len(listed ^ set(training.words())) <= _VOCABULARY_TOLERANCE * len(listed)


TRACKS = {
    "msr": Track(
        label="MSR",
        annotator="Microsoft Research",
        gold_file="msr_test_gold.utf8",
        training_blob="4ce7619c3dbe2380cc70c5c294d4d5add695f8f6",
        gold_checksum="ec6ec5d99ca8",
        vocabulary_checksum="7697bf1f5cbd",
        best_closed_f1=96.4,
    ),
    "pku": Track(
        label="PKU",
        annotator="Peking University",
        gold_file="pku_test_gold.utf8",
        training_blob="1f4268102eda1de03165a8807a74200f54e20063",
        gold_checksum="eed11d675437",
        vocabulary_checksum="deef8c25824a",
        best_closed_f1=95.0,
    ),
    "cityu": Track(
        label="CityU",
        annotator="City University of Hong Kong",
        gold_file="cityu_test_gold.utf8",
        training_blob="0c737f82b568c7bb0fcd8b3ef92f645caadc53d1",
        gold_checksum="bfa63b6c4739",
        vocabulary_checksum="743b134449e0",
        best_closed_f1=94.3,
    ),
    "as": Track(
        label="AS",
        annotator="Academia Sinica",
        gold_file="as_testing_gold.utf8",
        training_blob="05dd7b128e0b96a329c147d057529e4b6833e7cc",
        gold_checksum="6c776156363d",
        vocabulary_checksum="5d629a36af39",
        best_closed_f1=95.2,
    ),
}
