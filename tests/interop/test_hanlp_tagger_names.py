"""One program, run with real HanLP and with `hancrf.hanlp`."""

from functools import partial

from hancrf.downloads.store import store
from hancrf.hanlp import CRFLexicalAnalyzer, CRFNERecognizer, CRFPOSTagger, CustomDictionary
from hancrf.interop.models import read_model, write_model

PROGRAM = """
import com.hankcs.hanlp.dictionary.CustomDictionary;
import com.hankcs.hanlp.model.crf.*;
import java.io.*;

public class Names {
    public static void main(String[] arguments) throws IOException {
        String folder = arguments[0] + "/";
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        new CRFPOSTagger(null).convertCorpus(folder + "tagged.txt", folder + "pos.tsv");
        new CRFNERecognizer(null).convertCorpus(folder + "tagged.txt", folder + "ner.tsv");
        CRFLexicalAnalyzer analyzer =
            new CRFLexicalAnalyzer(folder + "cws.bin", folder + "pos.bin", folder + "ner.bin");
        String text = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
        for (int at : new int[] {5, 7, 10})  // HanLP's own dictionary has the first two
            CustomDictionary.insert(text.substring(at, at + 2), "nx 1");
        out.println(analyzer.analyze(text));
        out.println(analyzer.seg(text));
        out.println(analyzer.enableIndexMode(true).seg(text));
        analyzer.enableIndexMode(false).enableCustomDictionary(false);
        out.println(analyzer.enableAllNamedEntityRecognize(false).seg(text));
    }
}
"""


def test_the_same_program_prints_the_same(java, toy_models, toy_tagged, tmp_path, request):
    corpus = tmp_path / "tagged.txt"
    corpus.write_bytes(toy_tagged.read_bytes() + "\n[𠮷/nr 野家/n]nz 茶𠮷/n\n".encode())
    paths = [write_model(read_model(each), tmp_path / f"{each.stem}.bin")[0] for each in toy_models]
    text = "北京说中央研究电台说很香"
    expected = java(PROGRAM, str(tmp_path), [text])

    for tagger, name in ((CRFPOSTagger(None), "pos"), (CRFNERecognizer(None), "ner")):
        tagger.convertCorpus(corpus, tmp_path / "own.tsv")
        assert (tmp_path / "own.tsv").read_bytes() == (tmp_path / f"{name}.tsv").read_bytes()
    analyzer = CRFLexicalAnalyzer(*paths)
    for entry in ("研究", "电台", "很香"):
        request.addfinalizer(partial(CustomDictionary.remove, entry))
        CustomDictionary.insert(entry, "nx 1")
    printed = [analyzer.analyze(text), analyzer.seg(text), analyzer.enableIndexMode(True).seg(text)]
    analyzer.enableIndexMode(False).enableCustomDictionary(False)
    printed.append(analyzer.enableAllNamedEntityRecognize(False).seg(text))
    assert list(map(str, printed)) == expected
    assert "]/nt" in expected[0] and "/nx" in expected[0]


def test_training_in_each_form(toy_tagged, tmp_path):
    tagger = CRFPOSTagger(None)
    tagger.train(toy_tagged, tmp_path / "pos", 100, 1, 1e-4, 1.0, 1, 20, "CRF_L2")
    assert tagger.tag("绿茶", "很", "香") == ["n", "d", "a"]
    assert CRFPOSTagger(tmp_path / "pos.txt").tag(["北京", "说"]) == ["ns", "v"]

    own = tmp_path / "own.txt"
    own.write_text(toy_tagged.read_text("utf-8").replace("]nt", "]np"), "utf-8")
    recognizer = CRFNERecognizer(None)
    recognizer.tagSet.nerLabels.clear()
    recognizer.addNERLabels("np")
    recognizer.train(own, tmp_path / "ner")
    assert recognizer.recognize(["中央", "电台", "说"], ["n", "n", "v"]) == ["B-np", "E-np", "O"]
    assert CRFNERecognizer(tmp_path / "ner").getNERTagSet().nerLabels == {"np"}


def test_with_no_argument_all_three_are_hanlps_own(toy_models, tmp_path, monkeypatch):
    monkeypatch.setenv("HANCRF_DATA", str(tmp_path))
    names = ["hanlp-crf", "hanlp-pos", "hanlp-ner"]
    files = {f"{name}.bin": path.read_bytes() for name, path in zip(names, toy_models, strict=True)}
    store(tmp_path / "reference", files, {"models": names})
    sentence = CRFLexicalAnalyzer().analyze("中央电台说")
    assert sentence.toString() == "[中央/n 电台/n]/nt 说/v"
    assert sentence.toWordTagArray() == [["中央", "电台", "说"], ["n", "n", "v"]]
    assert [word.getValue() for word in sentence.findWordsByLabel("nt")] == ["中央电台"]
