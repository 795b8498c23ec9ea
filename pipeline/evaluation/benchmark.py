"""What systems are scored on: a gold, with its word list and training corpus where known."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from hancrf.corpora.corpus import Corpus, vocabulary_checksum
from hancrf.corpora.places import Places, read_with_places
from hancrf.corpora.reading import Report, read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.downloads.bakeoff import TRACKS
from hancrf.downloads.catalogue import NamedCorpus, prepare
from hancrf.evaluation.scoring import read_known_words
from hancrf.interop.files import PathLike, display_name


@dataclass(frozen=True, eq=False)
class Benchmark:
    name: str
    gold: Corpus
    words: frozenset[str] | None = None
    training: Corpus | None = None
    corpus: NamedCorpus | None = None
    places: Places | None = None  # of the gold, if the user named its files

    @classmethod
    def of_files(
        cls,
        gold: PathLike,
        words: PathLike | None = None,
        training: PathLike | None = None,
        format: str | None = None,
        encoding: str = "utf-8",
        report: Report | None = None,
        words_encoding: str | None = None,
    ) -> Benchmark:
        """With no word list, the training corpus's words are the known ones."""
        gold_corpus, places = read_with_places([gold], format, encoding, report)
        trained_on = None if training is None else read_corpus(training, format, encoding, report)
        known: frozenset[str] | None
        if words is not None:
            known = read_known_words(words, words_encoding or encoding, report)
        else:
            known = None if trained_on is None else frozenset(trained_on.words())
        return cls(display_name(gold), gold_corpus, known, trained_on, places=places)

    @classmethod
    def named(cls, name: str, report: Report | None = None) -> Benchmark:
        corpus = prepare(name)
        gold, words = read_corpus(corpus.gold), frozenset(read_words(corpus.words, report=report))
        return cls(corpus.title, gold, words, read_corpus(corpus.train), corpus)

    def place(self, offset: int) -> str:
        """Where a character of the gold stands."""
        if self.places:
            return self.places.of(offset)
        return self.gold.place(int(self.gold.starts.searchsorted(offset, "right")) - 1)

    @cached_property
    def gold_checksum(self) -> str:
        return self.gold.checksum()

    @cached_property
    def words_checksum(self) -> str | None:
        return None if self.words is None else vocabulary_checksum(self.words)

    @cached_property
    def training_checksum(self) -> str | None:
        return None if self.training is None else self.training.checksum()

    @property
    def track(self) -> str | None:
        """The SIGHAN 2005 corpus whose official gold this is, whatever its file is called."""
        matching = (
            name for name, each in TRACKS.items() if each.gold_checksum == self.gold_checksum
        )
        return next(matching, None)
