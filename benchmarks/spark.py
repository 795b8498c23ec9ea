"""What Spark adds to segmenting, beside one process with as many threads as Spark has cores.

Usage: spark-submit --master MASTER benchmarks/spark.py

A pku98 model cuts copies of the sentences of its test split, from a DataFrame cached in memory.
"""

from functools import partial

import pyarrow
from pyspark.sql import SparkSession, functions
from timing import best_seconds

import hancrf
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import prepare
from hancrf.spark import segment_udf

COPIES = 200


def main():
    corpus = prepare("pku98")
    segmenter, texts = hancrf.train(corpus.train), read_corpus(corpus.gold).texts()
    characters = COPIES * sum(map(len, texts))
    spark = SparkSession.builder.config("spark.ui.enabled", False).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    sentences = spark.createDataFrame([(text,) for text in texts], "text string")
    sentences.count()  # so that the executors have registered
    cores = spark.sparkContext.defaultParallelism
    frame = spark.range(COPIES, numPartitions=cores).crossJoin(functions.broadcast(sentences))
    frame = frame.select("text").cache()
    frame.count()

    def total(column):
        return frame.select(functions.sum(column)).first()[0]

    words = functions.size(segment_udf(segmenter)("text"))
    unchanged = functions.length(functions.arrow_udf(lambda texts: texts, "string")("text"))
    alone = partial(segmenter.segment_batch, pyarrow.array(texts * COPIES), threads=cores)
    times = {
        "Spark, first query": best_seconds(partial(total, words), runs=1),
        "Spark, later queries": best_seconds(partial(total, words)),
        "Spark, an Arrow function that returns its input": best_seconds(partial(total, unchanged)),
        "One process, `segment_batch` on an Arrow array": best_seconds(alone),
    }
    assert total(words) == len(alone().values)
    print(f"{characters:,} characters, {cores} cores\n\n| | Seconds | M chars/s |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds:.2f} | {characters / seconds / 1e6:.1f} |")
    spark.stop()


if __name__ == "__main__":
    main()
