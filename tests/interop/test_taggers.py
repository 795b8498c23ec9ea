"""Taggers in every format, and in real HanLP."""

import itertools
import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from real_crfpp import crfpp_command

import hancrf
from hancrf.corpora.reading import read_tagged_corpus
from hancrf.crf.support.strings import Strings
from hancrf.crf.template import EDGE_NAMES
from hancrf.interop.hanlp.char_table import known_tables
from hancrf.interop.hanlp.export import fit_for_hanlp
from hancrf.interop.java.bridge import run_tagger
from hancrf.interop.models import TARGETS, read_model, write_model
from hancrf.interop.tasks import ENTITIES, SEPARATOR
from hancrf.tagging.taggers import tagger_of
from hancrf.training.tagging.presets import PRESETS

TRAIN_AND_TAG = """
import com.hankcs.hanlp.model.crf.*;
import java.io.*;

public class Own {
    public static void main(String[] arguments) throws IOException {
        String folder = arguments[0] + "/";
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        new CRFPOSTagger(null).train(folder + "tagged.txt", folder + "pos");
        new CRFNERecognizer(null).train(folder + "tagged.txt", folder + "ner");
        CRFLexicalAnalyzer analyzer =
            new CRFLexicalAnalyzer(folder + "cws.bin", folder + "pos.txt", folder + "ner.txt");
        analyzer.enableCustomDictionary(false);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) out.println(analyzer.analyze(line));
    }
}
"""


@pytest.mark.parametrize("to", TARGETS)
def test_a_tagger_is_the_same_in_every_format(toy_models, weights_of, tmp_path, to):
    for path in toy_models[1:]:
        model = read_model(path)
        write_model(model, tmp_path / path.stem, to)
        again = read_model(tmp_path / path.stem)
        assert (again.labels, again.columns) == (model.labels, model.columns)
        assert weights_of(again) == weights_of(model)


@pytest.mark.parametrize("task", PRESETS)
def test_no_two_keys_of_the_presets_can_be_one_in_hanlp(task):
    """HanLP's key is a template's text less its name, and then its index."""
    *templates, _ = PRESETS[task]["standard"].templates
    texts = (
        "".join(each) for size in (1, 2, 3) for each in itertools.product("茶01/", repeat=size)
    )
    cells = [*texts, *EDGE_NAMES]
    keys = [
        "".join(map("".join, zip(chosen, template.literals[1:], strict=True))) + str(index)
        for index, template in enumerate(templates)
        for chosen in itertools.product(cells, repeat=len(template.cells))
    ]
    assert len(set(keys)) == len(keys)
    assert SEPARATOR.isspace()  # so no corpus has it in a word
    assert not any(ord(SEPARATOR) in table for table in known_tables().values())


def test_the_presets_need_no_rewriting(toy_models):
    for model in map(read_model, toy_models[1:]):
        assert fit_for_hanlp(model).templates == model.templates


def test_keys_that_collide_in_hanlps_own_templates_are_kept_apart(real_hanlp, toy_models, tmp_path):
    """To HanLP the word nv1 under template 0 is the tags n and v under template 10."""
    base = read_model(toy_models[2])
    weights = np.zeros((len(ENTITIES.templates) - 1, len(base.labels)))
    weights[:, base.labels.index("O")] = 0.1
    weights[10, base.labels.index("S")] = 5
    model = replace(
        base,
        templates=ENTITIES.templates,
        state_keys=Strings.of(f"U{at:X}:{'n' if at == 7 else 'nv'}" for at in range(len(weights))),
        state_weights=weights,
        transition_weights=0 * base.transition_weights,
    )
    sentences = [(["nv1", "茶", "茶"], ["n", "n", "n"]), (["茶", "茶", "茶"], ["n", "v", "n"])]
    expected = [hancrf.EntityRecognizer(model).recognize(*each) for each in sentences]
    assert [labels[-1] for labels in expected] == ["O", "S"]
    write_model(model, tmp_path / "once.bin")
    write_model(read_model(tmp_path / "once.bin"), tmp_path / "twice.txt")
    (tmp_path / "twice.txt.bin").unlink()
    assert run_tagger(tmp_path / "twice.txt", "ner", sentences, "").labels == expected


def test_hanlps_own_taggers_open_and_convert(java, toy_models, toy_tagged, tmp_path):
    (tmp_path / "tagged.txt").write_bytes(toy_tagged.read_bytes())
    write_model(read_model(toy_models[0]), tmp_path / "cws.bin")
    texts = ["中央电台说北京很好", "綠茶研究中心，ＡＢ 说nv1很香", "电台", "好北京绿茶中央电台"]
    expected = java(TRAIN_AND_TAG, str(tmp_path), texts)
    assert "]/nt" in expected[0]
    for task in ("pos", "ner"):
        write_model(read_model(tmp_path / f"{task}.txt.bin"), tmp_path / f"{task}.again.bin")
    for suffix in ("txt", "txt.bin", "again.bin"):
        paths = (tmp_path / name for name in ("cws.bin", f"pos.{suffix}", f"ner.{suffix}"))
        analyses = hancrf.Analyzer(*paths).analyze_batch(texts, exact=True)
        assert list(map(str, analyses)) == expected
    classic = hancrf.train(toy_tagged, task="pos", preset="classic").model
    theirs = read_model(tmp_path / "pos.txt")
    assert (classic.labels, classic.templates) == (theirs.labels, theirs.templates)
    assert set(classic.state_keys.tolist()) == set(theirs.state_keys.tolist())


def test_compare_finds_all_three_alike(real_hanlp, shared, run, tmp_path):
    corpus = read_tagged_corpus(shared / "data" / "entities" / "train.txt.gz")
    # Five tags, as in the toy corpus, so that no more kernels are compiled.
    coarse = {"n": "n", "v": "v", "a": "a", "d": "d"}
    tags = Strings.of(coarse.get(tag[0], "ns") for tag in corpus.tags.tolist())
    corpus = replace(corpus, tags=tags)
    training, gold = corpus.take(slice(600)), tmp_path / "gold.txt"
    odd = ["𠮷/n 𠮷野/n 家𠮷/v 猛/a 拾/v ＡＢ/n"]
    gold.write_text("\n".join(corpus.take(slice(600, 750)).lines() + odd), "utf-8")
    paths = cws, pos, ner = [tmp_path / f"{task}.hancrf" for task in ("cws", "pos", "ner")]
    for path in paths:
        hancrf.train(training.words if path is cws else training, task=path.stem).save(path)
    for path in (pos, ner):
        *_, alike, ours, theirs = run("compare", "-m", path, gold).stdout.splitlines()
        assert alike == "Lines alike: 151 of 151 (100.00%)"
        assert ours.split()[1:] == theirs.split()[1:]
    printed = run("compare", "-m", cws, "--pos", pos, "--ner", ner, gold).stdout
    assert "left out: 1\nLines alike: 150 of 150" in printed


def test_compare_shows_a_difference(real_hanlp, toy_models, toy_tagged, run, tmp_path):
    """HanLP serves the .bin beside a text model, however stale."""
    tagger = tagger_of(read_model(toy_models[1]))
    tagger.save(tmp_path / "pos.txt")
    write_model(
        replace(tagger.model, state_weights=-tagger.model.state_weights), tmp_path / "pos.txt.bin"
    )
    printed = run("compare", "-m", tmp_path / "pos.txt", toy_tagged, status=1).stdout
    assert "Lines alike: 0 of 20" in printed and "hancrf: 中央/n 电台/n" in printed


def test_the_documented_program_serves_three_files(
    real_hanlp, need, toy_models, checkout, tmp_path
):
    need(shutil.which("javac"), "javac is absent")
    page = (checkout / "docs" / "tagging.md").read_text("utf-8")
    settings, source = re.findall(r"```(?:properties|java)\n(.*?)```", page, re.DOTALL)
    if real_hanlp.root:  # a release, as the page describes
        settings = f"root={tmp_path}\n" + settings.split("\n", 1)[1]
        (tmp_path / "data").symlink_to(real_hanlp.root / "data")
    (tmp_path / "hanlp.properties").write_text(settings, "utf-8")
    (tmp_path / "Analyze.java").write_text(source, "utf-8")
    for path in toy_models:
        write_model(read_model(path), tmp_path / "models" / f"{path.stem}.txt.bin")
    texts = ["中央电台说北京很好", "", "綠茶研究中心， ＡＢ很香"]
    classes = ["-cp", f"{real_hanlp.jar}{os.pathsep}."]
    subprocess.run(["javac", *classes, "Analyze.java"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(
        ["java", *classes, "Analyze"], cwd=tmp_path, input="\n".join(texts), encoding="utf-8"
    )
    analyses = hancrf.Analyzer(*toy_models).analyze_batch(texts, exact=True)
    assert printed.splitlines() == list(map(str, analyses))


def test_real_crfpp_reads_an_export(real_crfpp, toy_models, tmp_path):
    recognizer = hancrf.EntityRecognizer.load(toy_models[2])
    words, tags = ["绿茶", "研究", "中心", "好"], ["n", "v", "n", "a"]
    (tmp_path / "rows").write_text("".join(map("{}\t{}\n".format, words, tags)), "utf-8")
    recognizer.save(tmp_path / "model", "crfpp")
    command = crfpp_command("crf_test", "-m", tmp_path / "model", tmp_path / "rows")
    labels = subprocess.check_output(command, encoding="utf-8").split()[2::3]
    assert labels == recognizer.recognize(words, tags) == ["B-nt", "M-nt", "E-nt", "O"]
