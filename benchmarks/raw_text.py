"""What `--raw` gains, which benchmarks/accuracy.py writes, and what it costs.

Run alone, it writes the costs into docs/speed.md. It reads ../shared/data.
"""

import tempfile
from pathlib import Path

import jieba
import wapic
from inputs import DATA, NEWS
from page import PAGE, Rows, Table
from timing import hancrf_command, process_cost

import hancrf
from hancrf.corpora.corpus import Corpus
from hancrf.corpora.raw_text import read_raw
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import prepare
from hancrf.evaluation.scoring import score
from hancrf.interop.java.bridge import run_hanlp

DOMAINS = ("dermatology", "novel")


def raw_of(domain: str) -> Path:
    return DATA / "domains" / domain / "raw.txt.gz"


def in_java(segmenter: hancrf.Segmenter, *golds: Corpus) -> list[str]:
    """F1 on each gold, from real HanLP's cut of the export."""
    with tempfile.TemporaryDirectory() as folder:
        segmenter.save(export := Path(folder, "cws.bin"))
        (run,) = run_hanlp([export], [text for gold in golds for text in gold.texts()])
    cuts = iter(run.cuts)
    return [f1(gold, [next(cuts) for _ in range(len(gold))]) for gold in golds]


def f1(gold: Corpus, cuts: list[list[str]]) -> str:
    return score(gold, Corpus.of_sentences(cuts)).printed()["F1"]


def domains() -> Rows:
    pku = prepare("pku")
    golds = [read_corpus(DATA / "domains" / domain / "gold.txt") for domain in DOMAINS]
    news = read_corpus(pku.gold)
    yield ["F1", *DOMAINS, "pku's test, after each"]
    for name, cut in {"jieba": jieba.lcut, "wapic": wapic.Segmenter().segment}.items():
        yield [name, *(f1(gold, list(map(cut, gold.texts()))) for gold in (*golds, news))]
    for preset in ("classic", "standard", "accurate"):
        base = hancrf.train(pku, preset=preset)
        yield [f"`{preset}`", *in_java(base, *golds, news)]
        ways = {"`--init` that, `--raw`": {"init": base}}
        if preset != "classic":
            ways[f"`{preset}`, corpus and `--raw`"] = {"corpus": pku, "preset": preset}
        for name, options in ways.items():
            own, kept = zip(
                *(
                    in_java(hancrf.train(raw=raw_of(domain), **options), gold, news)
                    for domain, gold in zip(DOMAINS, golds, strict=True)
                ),
                strict=True,
            )
            yield [name, *own, ", ".join(kept)]


def harmless() -> Rows:
    pku = prepare("pku")
    gold, base = read_corpus(pku.gold), hancrf.train(pku, preset="accurate")
    yield ["F1 on pku's test, `accurate`", "With the corpus", "`--init` alone"]
    yield ["No raw text", *2 * in_java(base, gold)]
    with tempfile.TemporaryDirectory() as folder:
        few = Path(folder, "few.txt")
        few.write_text("\n".join(read_raw(raw_of("novel")).texts()[:10]), "utf-8")
        texts = {
            "News, 16 million characters": NEWS,
            "Laws": DATA / "open" / "laws.txt.gz",
            "Wikipedia": DATA / "open" / "wikipedia.txt.gz",
            "Ten lines of the novel": few,
        }
        for name, raw in texts.items():
            models = hancrf.train(pku, preset="accurate", raw=raw), hancrf.train(init=base, raw=raw)
            yield [name, *(in_java(model, gold)[0] for model in models)]


def time_training() -> None:
    header = ("`hancrf train --raw`", "1.1 M raw characters", "16 M")
    table = Table(PAGE, "raw-text", "Corpus: pku stand-in.", *header)
    with tempfile.TemporaryDirectory() as folder:
        base, output = Path(folder, "base.hancrf"), Path(folder, "model.hancrf")
        hancrf.train(prepare("pku"), preset="accurate").save(base)
        ways = {
            "`standard`": ["--corpus", "pku"],
            "`accurate`": ["--corpus", "pku", "--preset", "accurate"],
            "`--init` alone": ["--init", base],
        }
        for name, options in ways.items():
            costs = [
                process_cost(hancrf_command("train", *options, "--raw", raw, "-o", output), runs)
                for raw, runs in ((raw_of("dermatology"), 2), (NEWS, 1))
            ]
            table.add(name, *(f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB" for cost in costs))


if __name__ == "__main__":
    time_training()
