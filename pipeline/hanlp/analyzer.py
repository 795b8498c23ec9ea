"""HanLP's CRFLexicalAnalyzer."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate, combinations
from types import EllipsisType

from hancrf.crf.support.errors import HancrfError
from hancrf.downloads.reference import is_stored
from hancrf.hanlp.dictionary import CustomDictionary
from hancrf.hanlp.sentence import CompoundWord, Sentence, Word
from hancrf.hanlp.taggers import CRFNERecognizer, CRFPOSTagger, CRFSegmenter
from hancrf.interop.files import PathLike
from hancrf.segmenting.index import LONGEST_SPLIT, spans_inside
from hancrf.segmenting.texts import check_text
from hancrf.tagging.analyzer import Analyzer


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes three times as long to make
class Term:
    word: str
    offset: int
    nature: str | None = None  # None with no model of parts of speech

    def length(self) -> int:
        return len(self.word)

    def __repr__(self) -> str:
        return self.word if self.nature is None else f"{self.word}/{self.nature}"


class CRFLexicalAnalyzer:
    """One, two or three models, as objects or paths, together with the CustomDictionary.

    With no argument they are HanLP's own: the taggers too, if they have been fetched.
    """

    def __init__(
        self,
        segmenter: CRFSegmenter | PathLike | EllipsisType = ...,
        posTagger: CRFPOSTagger | PathLike | None = None,
        neRecognizer: CRFNERecognizer | PathLike | None = None,
    ) -> None:
        if segmenter is ... and posTagger is None and is_stored("hanlp-pos"):
            posTagger = CRFPOSTagger()
            neRecognizer = neRecognizer or (CRFNERecognizer() if is_stored("hanlp-ner") else None)
        self.segmenter = (
            segmenter if isinstance(segmenter, CRFSegmenter) else CRFSegmenter(segmenter)
        )
        self.posTagger = (
            posTagger if isinstance(posTagger, CRFPOSTagger | None) else CRFPOSTagger(posTagger)
        )
        self.neRecognizer = (
            neRecognizer
            if isinstance(neRecognizer, CRFNERecognizer | None)
            else CRFNERecognizer(neRecognizer)
        )
        self._chain: Analyzer | None = None
        self._tags_terms = self._merges_entities = True
        self._uses_dictionary, self._forces_dictionary = True, False
        self._shortest_indexed = 0

    def enableCustomDictionary(self, enable: bool) -> CRFLexicalAnalyzer:
        self._uses_dictionary = enable
        return self

    def enableCustomDictionaryForcing(self, enable: bool) -> CRFLexicalAnalyzer:
        self._uses_dictionary |= enable
        self._forces_dictionary = enable
        return self

    def enableIndexMode(self, enable: bool | int) -> CRFLexicalAnalyzer:
        """`seg` also gives the words inside each word. A number is the least length of those."""
        if not isinstance(enable, bool) and enable < 1:
            raise HancrfError(f"enableIndexMode takes a length of 1 or more, not {enable}")
        self._shortest_indexed = 2 if enable is True else int(enable)
        return self

    def enablePartOfSpeechTagging(self, enable: bool) -> CRFLexicalAnalyzer:
        """For `seg`, which then finds no entities either."""
        self._tags_terms = enable
        return self

    def enableAllNamedEntityRecognize(self, enable: bool) -> CRFLexicalAnalyzer:
        """For `seg`."""
        self._merges_entities = enable
        return self

    def enableOffset(self, enable: bool) -> CRFLexicalAnalyzer:
        """Terms always have their offsets."""
        return self

    def segment(self, text: str) -> list[str]:
        """Entries are cut out first, and the rest is segmented piece by piece."""
        check_text(text)
        if self._uses_dictionary:
            return CustomDictionary._split(text, self.segmenter.segment)
        return self.segmenter.segment(text)

    def analyze(self, text: str) -> Sentence:
        """Words with their tags, and compounds of the words that form an entity."""
        return Sentence(self._analyzed(text, self.posTagger, self.neRecognizer))

    def seg(self, text: str) -> list[Term]:
        """An entity's words become one term. In index mode they also follow it."""
        pos = self.posTagger if self._tags_terms else None
        ner = self.neRecognizer if pos and self._merges_entities else None
        if pos is None and not self._shortest_indexed:
            values = self._values(text)
            return list(map(Term, values, accumulate(map(len, values), initial=0)))
        terms, offset = [], 0
        for word in self._analyzed(text, pos, ner):
            terms.append(Term(word.value, offset, word.label))
            if self._shortest_indexed and isinstance(word, CompoundWord):
                terms += self._indexed_parts(word, offset)
            elif self._shortest_indexed:
                terms += self._terms_inside(terms[-1])
            offset += len(word.value)
        return terms

    def _values(self, text: str) -> list[str]:
        """Adjacent words that spell an entry are merged, unless entries are forced."""
        if self._uses_dictionary and not self._forces_dictionary:
            return CustomDictionary._split(self.segmenter.segment(text), list)
        return self.segment(text)

    def _analyzed(
        self, text: str, pos: CRFPOSTagger | None, ner: CRFNERecognizer | None
    ) -> list[Word]:
        values = self._values(text)
        if pos is None:
            return [Word(value, None) for value in values]
        models = self.segmenter._loaded(), pos._loaded(), ner._loaded() if ner else None
        chain = self._chain  # made anew only once a model is trained or switched off
        if chain is None or models != (chain.segmenter, chain.pos, chain.ner):
            chain = self._chain = Analyzer(*models)
        (analysis,) = chain.analyze_words([text], [values])
        natures = CustomDictionary._natures if self._uses_dictionary else {}
        words = list(map(Word, values, map(natures.get, values, analysis.tags or ())))
        for first, stop, kind in reversed(analysis.compounds):
            parts = words[first:stop]
            words[first:stop] = [CompoundWord("".join(values[first:stop]), kind, parts)]
        return words

    def _indexed_parts(self, compound: CompoundWord, offset: int) -> list[Term]:
        terms = []
        for part in compound.innerList:
            if len(part.value) >= self._shortest_indexed:
                term = Term(part.value, offset, part.label)
                terms += [term, *self._terms_inside(term)]
            offset += len(part.value)
        return terms

    def _terms_inside(self, term: Term) -> list[Term]:
        word, shortest = term.word, self._shortest_indexed
        if not shortest < len(word) <= LONGEST_SPLIT:
            return []
        spans = set(spans_inside(self.segmenter._loaded().cutter, word, shortest))
        if self._uses_dictionary:
            spans.update(
                (start, end)
                for start, end in combinations(range(len(word) + 1), 2)
                if shortest <= end - start < len(word)
                and CustomDictionary.contains(word[start:end])
            )
        in_order = sorted(spans, key=lambda span: (span[0], -span[1]))
        return [Term(word[start:end], term.offset + start) for start, end in in_order]
