"""What Spark adds to segmenting, beside one process with as many threads as Spark has cores.

Usage: spark-submit --master MASTER benchmarks/spark.py [--corpus NAME] [--page FILE]

A model cuts copies of the sentences of its gold, from a DataFrame cached in memory.
"""

from functools import partial

import pyarrow
from page import Table, parser_of
from pyspark.sql import SparkSession, functions
from timing import best_seconds

import hancrf
from hancrf.corpora.reading import read_corpus
from hancrf.downloads.catalogue import prepare
from hancrf.spark import arrow_function, segment_udf

COPIES = 200


def main():
    arguments = parser_of(__doc__).parse_args()
    corpus = prepare(arguments.corpus)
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
    unchanged = functions.length(arrow_function(lambda texts: texts, "string")("text"))
    alone = partial(segmenter.segment_batch, pyarrow.array(texts * COPIES), threads=cores)
    times = {
        "Spark, first query, which starts the workers and ships the model": best_seconds(
            partial(total, words), runs=1
        ),
        "Spark, later queries": best_seconds(partial(total, words)),
        "Spark, a function that only returns its input": best_seconds(partial(total, unchanged)),
        "One process, `segment_batch` on an Arrow array": best_seconds(alone),
    }
    assert total(words) == len(alone().values)
    caption = (
        f"From `spark-submit --master '{spark.sparkContext.master}' benchmarks/spark.py`: "
        f"{characters / 1e6:.0f} million characters in a cached DataFrame, a default "
        f"`{corpus.name}` model, Spark {spark.version}."
    )
    table = Table(arguments.page, "spark", caption, "", "Seconds", "M chars/s")
    for name, seconds in times.items():
        table.add(name, f"{seconds:.1f}", f"{characters / seconds / 1e6:.0f}")
    spark.stop()


if __name__ == "__main__":
    main()
