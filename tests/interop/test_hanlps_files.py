"""Files that real HanLP writes while the test runs, and what it makes of ours."""

import re
import shutil
from itertools import accumulate

import numpy as np
import pytest

import hancrf
from hancrf.crf.support.arrays import code_points, text_of
from hancrf.crf.tagger import Tagger
from hancrf.interop.hanlp import binary_model
from hancrf.interop.hanlp.char_table import hanlp_table, normalise, pack_table, portable_table
from hancrf.interop.hanlp.export import fit_for_hanlp
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.models import read_model, write_model
from hancrf.interop.recognition import detect_format

PROGRAM = """
import com.hankcs.hanlp.model.crf.*;
import com.hankcs.hanlp.model.perceptron.*;
import com.hankcs.hanlp.seg.CRF.CRFSegment;
import com.hankcs.hanlp.seg.Segment;
import java.io.*;

public class Peer {
    public static void main(String[] args) throws IOException {
        com.hankcs.hanlp.HanLP.Config.ShowTermNature = false;
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        System.setOut(System.err);
        String path = args[0];
        %s;
        for (String line; (line = in.readLine()) != null; ) out.println(%s);
    }
}
"""
TRAIN_PERCEPTRON = PROGRAM % (
    """new CWSTrainer().train(path, path, path + ".bin", 0, 3, 1);
    PerceptronSegmenter segmenter = new PerceptronSegmenter(path + ".bin")""",
    'String.join(" ", segmenter.segment(line))',
)
# Java throws on a key whose row it did not load, even in the trainer's last look at its model.
TRAIN_WITH_COLLISIONS = """
import com.hankcs.hanlp.model.perceptron.*;
import java.io.*;

public class Collisions {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream out = System.out;
        System.setOut(System.err);
        String path = args[0];
        try {
            new CWSTrainer().train(path, path, path + ".bin", %s, 3, 1);
        } catch (IllegalArgumentException error) {}
        PerceptronSegmenter segmenter = new PerceptronSegmenter(path + ".bin");
        for (String line; (line = in.readLine()) != null; out.println()) {
            try {
                for (String word : segmenter.segment(line)) out.print(word.length() + " ");
            } catch (IllegalArgumentException error) {}
        }
    }
}
"""
CACHE_OLD_MODELS = PROGRAM % (
    """Segment old = new CRFSegment(path + "/tree.txt").enableCustomDictionary(false);
    CRFModel.loadTxt(path + "/array.txt")""",
    "old.seg(line)",
)
TAG = PROGRAM % (
    "CRFPOSTagger tagger = new CRFPOSTagger(path)",
    'String.join(" ", tagger.tag(line.split(" ")))',
)


@pytest.fixture(scope="module")
def lines(golden):
    return (golden / "segmentation" / "input.txt").read_text("utf-8").splitlines()[:80]


def write_corpus(path, sentences):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
    return path


def units_in(text):
    return len(text.encode("utf-16-le")) // 2


@pytest.mark.parametrize("compression", [0, 0.1])
def test_a_perceptron_trained_on_characters_beyond_the_bmp(
    compression, java, sentences, lines, tmp_path
):
    rare = [["𠮷野家", "的", "🍵", "很", "香", "?"], ["他", "爱", "𠮷", "和", "𩸽", "吗", "?"]]
    corpus = write_corpus(tmp_path / "corpus", rare * 3 + sentences)
    texts = [*map("".join, rare), *(f"{line[:5]}𠮷{line[5:9]}?" for line in lines), *lines]
    lengths = java(TRAIN_WITH_COLLISIONS % compression, corpus, texts)
    assert detect_format(tmp_path / "corpus.bin") == "hanlp-perceptron"
    segmenter = hancrf.load(tmp_path / "corpus.bin", "portable")
    answered = [(text, each) for text, each in zip(texts, lengths, strict=True) if each]
    assert len(answered) > len(lines) // 2
    for text, each in answered:
        # Java may also cut between the halves of a surrogate pair.
        gaps = set(accumulate(map(units_in, text)))
        ours = set(accumulate(map(units_in, segmenter.segment(text, exact=True))))
        assert ours == gaps & set(accumulate(map(int, each.split()))), text


@pytest.mark.parametrize("table", [pack_table, hanlp_table])
@pytest.mark.parametrize("evidence", [["劈柴", "的", "人", "收拾", "屋脊"], ["收拾", "东西"]])
def test_the_table_is_the_one_that_hanlp_trained_under(table, evidence, java, sentences, tmp_path):
    other = tmp_path / "root" / "data" / "dictionary" / "other"
    other.mkdir(parents=True)
    header = b"\xac\xed\0\5ur\0\2[C\xb0&f\xb0\xe2]\x84\xac\2\0\0xp\0\1\0\0"
    (other / "CharTable.txt.bin").write_bytes(header + table().astype(">u2").tobytes())
    (tmp_path / "root" / "hanlp.properties").write_text(f"root={tmp_path.as_posix()}/root/\n")
    corpus = write_corpus(tmp_path / "corpus", sentences + [evidence] * 5)
    texts = ["劈柴的人收拾屋脊", "他收拾东西", "二拾年的收十", "什幺劈柴噼柴", "屋脊和屋嵴"]
    cuts = java(TRAIN_PERCEPTRON, corpus, texts, settings=tmp_path / "root")
    segmenter = hancrf.load(tmp_path / "corpus.bin")
    assert np.array_equal(segmenter.model.char_table[33:], table()[33:])
    assert [" ".join(segmenter.segment(text, exact=True)) for text in texts] == cuts


def as_old_hanlp_reads(words):
    """CRFSegment makes one token of a number, and one of a Latin word."""
    for word in words:
        word = text_of(normalise(code_points(word), portable_table()))
        word = re.sub("[a-z]+", "W", re.sub("[0-9][0-9.%]*", "M", word))
        yield from zip(word, f"B{'M' * (len(word) - 2)}E" if word[1:] else "S", strict=True)


def test_both_older_binaries_load_and_convert(
    java, crf_learn, sentences, lines, weights_of, tmp_path, caplog
):
    text = f"{crf_learn(map(as_old_hanlp_reads, sentences))}.txt"
    for name in ("tree", "array"):
        shutil.copyfile(text, tmp_path / f"{name}.txt")
    lines = [re.sub(r"[0-9A-Za-z .%]+", lambda run: run[0][0], line) for line in lines]
    theirs = java(CACHE_OLD_MODELS, tmp_path, lines)
    for name in ("tree", "array"):
        path = tmp_path / f"{name}.txt.bin"
        assert detect_format(path) == "hanlp-old-bin"
        assert weights_of(read_model(path)) == weights_of(read_model(tmp_path / f"{name}.txt"))
        whole = path.read_bytes()
        for size in (len(whole) // 50, len(whole) // 2, len(whole) * 9 // 10, len(whole) - 1):
            (tmp_path / "short").write_bytes(whole[:size])
            with pytest.raises(hancrf.HancrfError, match=f"bytes but found {size:,}"):
                read_model(tmp_path / "short")
        with pytest.raises(hancrf.HancrfError, match="would serve the older"):
            write_model(read_model(text), tmp_path / f"{name}.txt", "crfpp-text")
    assert "would serve" not in caplog.text

    segmenter = hancrf.load(tmp_path / "tree.txt.bin")
    # CRFSegment lets no sentence start or end within a word, as `nbest` does not.
    ours = [f"[{', '.join(segmenter.nbest(line, 1, exact=True)[0][0])}]" for line in lines]
    assert ours == theirs
    segmenter.save(tmp_path / "new.bin")
    (run,) = run_hanlp([tmp_path / "new.bin"], lines)
    assert run.cuts == segmenter.segment_batch(lines, exact=True)


def test_a_bin_that_hanlp_cached_is_known_for_its_texts(java, golden, tmp_path, caplog):
    text = shutil.copyfile(golden / "segmentation" / "crfpp.model.txt", tmp_path / "m.txt")
    java(PROGRAM % ("new CRFSegmenter(path)", "line"), text, [])
    assert detect_format(f"{text}.bin") == "hanlp-bin"
    read_model(text)
    assert "would serve" not in caplog.text
    text.write_bytes(text.read_bytes().rstrip().rpartition(b"\n")[0] + b"\n9.5\n")
    read_model(text)
    assert f"HanLP would serve {text}.bin" in caplog.text


def test_nul_in_a_corpus(real_hanlp, sentences, tmp_path):
    odd = [["茶\0叶", "很", "\0", "香"], ["1\0", "\0\0和", "茶1\0"]]
    texts = ["".join(words) for words in odd] + ["\0", "的\0茶\0叶"]
    segmenters = [hancrf.train(sentences + odd * 9, preset=p) for p in ("standard", "classic")]
    paths = [tmp_path / "standard.bin", tmp_path / "classic.bin"]
    for segmenter, path in zip(segmenters, paths, strict=True):
        segmenter.save(path)
    for segmenter, run in zip(segmenters, run_hanlp(paths, texts), strict=True):
        assert run.cuts == segmenter.segment_batch(texts, exact=True)


def test_a_tagger_of_words_is_exported_by_its_labels(java, random_model, sentences, tmp_path):
    templates = "U:%x[-1,0]/%x[0,0]! U0:%x[0,0] U0:%x[1,0] Ubias B B2"
    model = random_model(templates, sentences[:20], ["n", "名", "𠮷", "v", "w"], table=None)
    encoded = binary_model.encode(fit_for_hanlp(model))
    (tmp_path / "pos.bin").write_bytes(b"".join(encoded))
    tagged = java(TAG, tmp_path / "pos.bin", map(" ".join, sentences[10:30]))
    assert tagged == list(map(" ".join, Tagger(model).tag(sentences[10:30])))
