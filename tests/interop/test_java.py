"""Java programs, compiled and run against real HanLP."""

import random
import re

import pytest

import hancrf
from hancrf.hanlp import CRFLexicalAnalyzer, CustomDictionary

# Adds its arguments to an emptied dictionary, then prints each line's cut in each mode.
DICTIONARY = """
import com.hankcs.hanlp.collection.trie.DoubleArrayTrie;
import com.hankcs.hanlp.dictionary.*;
import com.hankcs.hanlp.model.crf.CRFLexicalAnalyzer;
import java.io.*;
import java.util.*;

public class Modes {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        TreeMap<String, CoreDictionary.Attribute> unused = new TreeMap<>();
        unused.put("unused", null);
        CustomDictionary.DEFAULT.dat = new DoubleArrayTrie<>(unused);
        for (String word : in.readLine().split(" ")) CustomDictionary.add(word);
        com.hankcs.hanlp.HanLP.Config.ShowTermNature = false;
        CRFLexicalAnalyzer analyzer = new CRFLexicalAnalyzer(args[0]);
        for (String line; (line = in.readLine()) != null; ) {
            out.println(analyzer.enableCustomDictionaryForcing(true).seg(line));
            out.println(analyzer.enableCustomDictionaryForcing(false).seg(line));
            out.println(analyzer.segment(line));
            out.println(analyzer.enableCustomDictionary(false).seg(line));
            out.println(analyzer.segment(line));
        }
    }
}
"""


@pytest.fixture
def lines(golden):
    return (golden / "segmentation" / "input.txt").read_text("utf-8").splitlines()


def test_the_consumer_in_the_docs(java, checkout, golden, lines, tmp_path):
    source = re.search(r"(?s)```java\n(.*?)```", (checkout / "docs" / "java.md").read_text("utf-8"))
    segmenter = hancrf.train(golden / "segmentation" / "train.txt")
    segmenter.save(tmp_path / "cws.txt", to="hanlp")
    expected = [" ".join(words) for words in segmenter.segment_batch(lines, exact=True)]
    assert java(source[1], tmp_path / "cws.txt.bin", lines) == expected


def test_the_custom_dictionary_behaves_as_hanlps(java, golden, lines, monkeypatch):
    rng, model, lines = random.Random(0), golden / "segmentation" / "hanlp-crf.bin", lines[:100]
    starts = [(line, rng.randrange(len(line))) for line in lines for _ in range(8)]
    entries = [line[start : start + rng.randint(1, 6)] for line, start in starts]
    monkeypatch.setattr(CustomDictionary, "_words", set())
    for entry in entries:
        CustomDictionary.add(entry)
    analyzer, cuts = CRFLexicalAnalyzer(model), []
    for line in lines:
        cuts.append(analyzer.enableCustomDictionaryForcing(True).seg(line))
        cuts.append(analyzer.enableCustomDictionaryForcing(False).seg(line))
        cuts.append(analyzer.segment(line))
        cuts.append(analyzer.enableCustomDictionary(False).seg(line))
        cuts.append(analyzer.segment(line))
    printed = [f"[{', '.join(map(str, cut))}]" for cut in cuts]
    assert java(DICTIONARY, model, [" ".join(entries), *lines]) == printed
    assert printed[0::5] != printed[1::5] != printed[3::5]
