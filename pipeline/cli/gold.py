"""The options that say what to score against, and reading what they name."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hancrf.cli.terminal import say
from hancrf.crf.support.errors import HancrfError

if TYPE_CHECKING:
    from hancrf.corpora.tagged_corpus import TaggedCorpus
    from hancrf.evaluation.benchmark import Benchmark

gold_argument = click.argument("gold", required=False, help="Correctly segmented, or tagged, text.")
corpus_option = click.option(
    "--corpus", metavar="NAME", help="msr, pku, cityu, as or pku98, in place of GOLD."
)
words_option = click.option("--words", metavar="FILE", help="The known words; any other is OOV.")
words_encoding_option = click.option(
    "--words-encoding", metavar="NAME", help="That of --words. Default: --encoding."
)
training_option = click.option(
    "--train", "training", metavar="FILE", help="The training corpus; also the default --words."
)


@dataclass(frozen=True)
class GoldSource:
    """A named corpus, or the user's files."""

    gold: str | None
    corpus: str | None
    words: str | None
    training: str | None
    format: str | None
    encoding: str
    words_encoding: str | None

    def __post_init__(self) -> None:
        if self.corpus and (self.gold or self.words or self.training):
            raise HancrfError("--corpus brings its own files; leave out GOLD, --words and --train")
        if not self.corpus and not self.gold:
            raise HancrfError("nothing to score against; give a GOLD file or --corpus NAME")

    def benchmark(self, models: Sequence[Path], outputs: Iterable[Path | None]) -> "Benchmark":
        """No output may replace one of its files, or a model."""
        from hancrf.evaluation.benchmark import Benchmark
        from hancrf.interop.files import check_output
        from hancrf.interop.recognition import locate

        if self.gold:
            files = self.gold, self.words, self.training
            benchmark = Benchmark.of_files(
                *files, self.format, self.encoding, say, self.words_encoding
            )
        else:
            benchmark = Benchmark.named(str(self.corpus), say)
        inputs = benchmark.corpus.files if benchmark.corpus else [each for each in files if each]
        for output in filter(None, outputs):
            check_output(output, *models, *map(locate, models), *inputs)
        return benchmark

    def tagged(self) -> tuple[str, "TaggedCorpus", Collection[str] | None]:
        """The gold's title, its tagged text, and the known words if there are any."""
        from hancrf.corpora.reading import read_corpus, read_tagged_corpus
        from hancrf.downloads.catalogue import prepare, tagged_files
        from hancrf.evaluation.scoring import read_known_words
        from hancrf.interop.files import display_name

        if not self.gold:
            named = prepare(str(self.corpus))
            text = read_tagged_corpus(tagged_files(named).gold)
            return named.title, text, read_known_words(named.words, "utf-8", None)
        text, known = read_tagged_corpus(self.gold, self.format, self.encoding, say), None
        if self.words:
            known = read_known_words(self.words, self.words_encoding or self.encoding, say)
        elif self.training:
            known = frozenset(read_corpus(self.training, self.format, self.encoding, say).words())
        return display_name(self.gold), text, known
