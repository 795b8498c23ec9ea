"""HanLP's names for its CRFs, with no JVM: change the import and keep the program."""

import os

from hancrf.downloads.unpacking import ensure_data, get_test_data_path
from hancrf.hanlp.analyzer import CRFLexicalAnalyzer, Term
from hancrf.hanlp.dictionary import CustomDictionary
from hancrf.hanlp.evaluator import CWSEvaluator
from hancrf.hanlp.sentence import CompoundWord, Sentence, Word
from hancrf.hanlp.taggers import CRFNERecognizer, CRFPOSTagger, CRFSegmenter

__all__ = [
    "HANLP_JAR_PATH",
    "CRFLexicalAnalyzer",
    "CRFNERecognizer",
    "CRFPOSTagger",
    "CRFSegmenter",
    "CWSEvaluator",
    "CompoundWord",
    "CustomDictionary",
    "Sentence",
    "Term",
    "Word",
    "ensure_data",
    "get_test_data_path",
]

# Programs print it in commands for Java. Nothing here opens it.
HANLP_JAR_PATH = os.environ.get("HANLP_JAR_PATH", "hanlp.jar")
