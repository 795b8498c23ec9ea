"""Writes tables of docs/accuracy.md. Name the tables wanted, or none for all.

Choose settings by `ablation` and `sizes`, which read the training files alone.
"""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from page import ACCURACY, Rows, write_rows
from raw_text import domains, harmless

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.reading import read_corpus
from hancrf.corpora.word_lists import read_words
from hancrf.crf.optimisers.lbfgs import Lbfgs
from hancrf.crf.optimisers.step import Optimiser
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import Score, score
from hancrf.experiments.baselines import baselines as baselines_of
from hancrf.interop.hanlp.char_table import joint_table
from hancrf.interop.java.bridge import run_hanlp
from hancrf.interop.models import exported_size
from hancrf.training.lesson import Lesson
from hancrf.training.presets import PRESETS, Folded, Setting, template_recipe
from hancrf.training.recipe import Recipe
from hancrf.training.run import Run

CORPORA = ("pku", "msr", "cityu")
SETTING = Setting(joint_table(), threads=2)
COMPARED = ("classic", "standard", "accurate")
HELD_OUT = ((0.0, 0.15), (0.425, 0.575), (0.85, 1.0))


def split(name: str, first: float, stop: float) -> tuple[Corpus, Corpus]:
    """A block is held out, not a sample: sentences of one article share their rare words."""
    corpus = read_corpus(prepare(name).train)
    place = np.arange(len(corpus)) / len(corpus)
    is_held_out = (first <= place) & (place < stop)
    return corpus.take(~is_held_out), corpus.take(is_held_out)


def scored(segmenter: hancrf.Segmenter, gold: Corpus, words: list[str] | None = None) -> Score:
    return score(gold, segmenter.cut_corpus(gold), words)


def trained(recipe: Recipe) -> hancrf.Segmenter:
    model, _ = Run(recipe, threads=2).train()
    return hancrf.Segmenter(replace(model, char_table=SETTING.table))


def by(preset: Folded) -> Callable[[Corpus], hancrf.Segmenter]:
    return lambda corpus: trained(preset.recipe(Lesson.of(corpus), SETTING))


def by_keys_alone(optimiser: Optimiser) -> Callable[[Corpus], hancrf.Segmenter]:
    templates = PRESETS["classic"].templates
    return lambda corpus: trained(template_recipe(Lesson.of(corpus), SETTING, templates, optimiser))


def ablation() -> Rows:
    """Each row changes one thing in the row above it."""
    standard, accurate = PRESETS["standard"], PRESETS["accurate"]
    unpruned = replace(standard, least_importance=0)
    mixed = replace(unpruned, word_cost=0)
    lexicon = replace(mixed, share_without_lexicon=0)
    classes = replace(mixed, share_without_lexicon=1, without_lexicon=standard.with_lexicon)
    wide = replace(standard, templates=accurate.templates, is_wide=True)
    steps = {
        "`classic`": by_keys_alone(Lbfgs()),
        "AdaGrad in place of L-BFGS": by_keys_alone(replace(standard.with_lexicon, margin=0)),
        "+ a margin": by_keys_alone(standard.with_lexicon),
        "+ character classes": by(classes),
        "+ lexicon statistics": by(lexicon),
        "+ a second model without them": by(mixed),
        "+ a word cost": by(unpruned),
        "+ pruning: `standard` without its rules": by(standard),
        "+ eight templates": by(wide),
        "+ less pruning": by(replace(wide, least_importance=accurate.least_importance)),
        "+ less of the second model": by(accurate),
        "+ rules for messy text: `accurate`": lambda corpus: hancrf.train(
            corpus, preset="accurate"
        ),
    }
    splits = [[split(name, *block) for block in HELD_OUT] for name in CORPORA]
    yield ["Held-out F1 / OOV recall", *CORPORA]
    for step, learn in steps.items():
        cells = []
        for blocks in splits:
            scores = [scored(learn(text), gold, text.words()) for text, gold in blocks]
            f1, oov = np.mean([(each.f1, each.oov_recall) for each in scores], axis=0)
            cells.append(f"{f1:.2f} / {oov:.1f}")
        yield [step, *cells]


def sizes() -> Rows:
    text, gold = split("pku", *HELD_OUT[-1])
    order = np.random.default_rng(0).permutation(len(text))
    yield ["Sentences", *(f"`{preset}`" for preset in COMPARED)]
    for count in (50, 200, 1000, 5000, len(text)):
        part = text.take(np.sort(order[:count]))
        models = (hancrf.train(part, preset=preset) for preset in COMPARED)
        yield [f"{count:,}", *(f"{scored(model, gold).f1:.2f}" for model in models)]


def in_hanlp() -> Rows:
    yield ["Corpus", "Preset", "HanLP's report", "Lines that differ", "With safeguards", ".bin"]
    for name in CORPORA:
        named = prepare(name)
        gold, words = read_corpus(named.gold), read_words(named.words)
        lines = gold.texts()
        for preset in COMPARED:
            segmenter = hancrf.train(named.train, preset=preset)
            with tempfile.TemporaryDirectory() as folder:
                binary, text = Path(folder, "binary.bin"), Path(folder, "text.txt")
                segmenter.save(binary, "hanlp-bin")
                segmenter.save(text, "hanlp")
                Path(f"{text}.bin").unlink()
                runs = run_hanlp([binary, text], lines, gold=gold.spaced_text(), words=words)
                size = binary.stat().st_size
            ours = segmenter.segment_batch(lines, exact=True)
            differing = sum(a != b for run in runs for a, b in zip(run.cuts, ours, strict=True))
            safe = score(gold, segmenter.cut_corpus(gold, exact=False)).f1
            report = f"`{runs[0].score}`"
            yield [name, f"`{preset}`", report, str(differing), f"{safe:.2f}", megabytes(size)]


def confidences() -> Rows:
    yield ["`standard`", "Mean confidence", "Words right", "Wrong words at 0.99 or more"]
    for name in CORPORA:
        named = prepare(name)
        segmenter, gold = hancrf.train(named), read_corpus(named.gold)
        is_right = score(segmenter.cut_corpus(gold), gold).is_right
        stated = np.array(
            [p for text in gold.texts() for _, p in segmenter.confidences(text, True)]
        )
        sure = np.mean(stated[~is_right] >= 0.99)
        yield [name, f"{stated.mean():.3f}", f"{is_right.mean():.3f}", f"{sure:.1%}"]


def max_size() -> Rows:
    named = prepare("pku")
    text, gold = read_corpus(named.train), read_corpus(named.gold)
    yield ["`--max-size`", ".bin", "F1"]
    for limit in (100, None, 8, 4, 2, 1, 0.5):
        segmenter = hancrf.train(text, max_size=limit and int(limit * 1e6))
        size, f1 = exported_size(segmenter.model), scored(segmenter, gold).f1
        yield [str(limit or "default"), megabytes(size), f"{f1:.2f}"]


def adaptation() -> Rows:
    pku, msr = prepare("pku"), prepare("msr")
    golds = [read_corpus(named.gold) for named in (msr, pku)]
    base, all_msr = hancrf.train(pku.train), read_corpus(msr.train)
    sample = all_msr.take(slice(1000))
    lexicon = all_msr.words()
    models = {
        "pku alone": base,
        "1,000 msr sentences alone": hancrf.train(sample),
        "those, `--init` pku": hancrf.train(sample, init=base),
        "those, `--lexicon`": hancrf.train(sample, lexicon=lexicon),
        "those, `--lexicon`, `accurate`": hancrf.train(sample, lexicon=lexicon, preset="accurate"),
        "those, `--init` pku, `--lexicon`": hancrf.train(sample, init=base, lexicon=lexicon),
    }
    yield ["F1", "msr", "pku"]
    for name, model in models.items():
        yield [name, *(f"{scored(model, gold).f1:.2f}" for gold in golds)]


def baselines() -> Rows:
    columns = {}
    for name in (*CORPORA, "pku98"):
        named = prepare(name)
        text, gold = read_corpus(named.train), read_corpus(named.gold)
        systems = baselines_of(text, frozenset(read_words(named.words)))
        columns[name] = {each.name: f"{score(gold, each.cut(gold)).f1:.2f}" for each in systems}
    yield ["F1", *columns]
    for system in columns["msr"]:
        yield [system, *(column.get(system, "") for column in columns.values())]


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


TABLES = {
    table.__name__: table
    for table in (
        in_hanlp,
        ablation,
        sizes,
        confidences,
        max_size,
        adaptation,
        domains,
        harmless,
        baselines,
    )
}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or TABLES:
        write_rows(ACCURACY, wanted, TABLES[wanted]())
