"""On real Spark: a driver and two executor processes, all on loopback."""

import importlib.util
import os
import re
import shutil
import sys
import time
import uuid
from pathlib import Path

import pytest

import hancrf

SENTENCES = ["绿茶 很 香", "我 爱 喝 红茶", "新茶 叶片 很 嫩", "他 用 电脑 记账"]
TEXTS = [
    *(f"我爱喝{number}杯绿茶，新茶叶片很嫩" for number in range(2000)),
    *[None, "", " \u3000", "茶🍵和𠮷", "他用Quillo 记账\n绿茶很香\0", "绿茶" * 100_000, None],
]


@pytest.fixture(scope="module")
def spark(need, tmp_path_factory):
    need(importlib.util.find_spec("pyspark"), "the spark extra is not installed")
    need(shutil.which("java") or os.environ.get("JAVA_HOME"), "Spark needs Java")
    import pyspark
    from pyspark.sql import SparkSession

    # Executors write their logs under SPARK_HOME, which must not be the installed package.
    home = tmp_path_factory.mktemp("spark")
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.12" if pyspark.__version__ < "4" else "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.ui.enabled", False)
            .config("spark.sql.warehouse.dir", str(home / "warehouse"))
            .config("spark.sql.execution.arrow.maxRecordsPerBatch", 100)
            .config("spark.scheduler.minRegisteredResourcesRatio", 1)
            .config("spark.cores.max", 2)
            .getOrCreate()
        )
        yield session
        session.stop()


@pytest.fixture(scope="module")
def segment_udf(spark):
    from hancrf.spark import segment_udf

    return segment_udf


@pytest.fixture(scope="module")
def segmenter():
    return hancrf.train([sentence.split() for sentence in SENTENCES] * 5)


@pytest.fixture(scope="module")
def frame(spark):
    return spark.createDataFrame(list(enumerate(TEXTS)), "id int, text string").repartition(6)


def collected(frame, column):
    return [words for _, words in sorted(frame.select("id", column).collect())]


def alone(segmenter, exact=False):
    return [None if text is None else segmenter.segment(text, exact) for text in TEXTS]


def test_executors_cut_as_one_process_does_with_no_shared_file(
    frame, segment_udf, segmenter, tmp_path
):
    segmenter.save(tmp_path / "m.hancrf")
    words = segment_udf(tmp_path / "m.hancrf")
    (tmp_path / "m.hancrf").unlink()
    assert collected(frame, words("text")) == alone(segmenter)


def test_through_pandas_as_before_spark_4_1(spark, frame, segment_udf, segmenter, monkeypatch):
    monkeypatch.delattr("pyspark.sql.functions.arrow_udf", raising=False)
    words = segment_udf(segmenter)
    assert collected(frame, words("text")) == alone(segmenter)
    assert collected(frame.where("text is null"), words("text")) == [None, None]


def test_exact_and_dictionaries_travel_too(frame, segment_udf, segmenter):
    with_entry = segmenter.with_dictionary(["茶叶"], force=True)
    assert alone(with_entry) != alone(segmenter) != alone(segmenter, exact=True)
    assert collected(frame, segment_udf(with_entry)(frame.text)) == alone(with_entry)
    assert collected(frame, segment_udf(segmenter, True)("text")) == alone(segmenter, True)


def test_in_sql_with_only_nulls_and_with_broken_utf8(spark, segment_udf, segmenter):
    spark.udf.register("words", segment_udf(segmenter))
    query = """SELECT words('绿茶很香'), words(CAST(NULL AS STRING)),
                      words(CAST(X'FF20E88CB620E8' AS STRING))"""
    whole, null, broken = spark.sql(query).first()
    assert (whole, null) == (["绿茶", "很", "香"], None)
    assert broken == ["\ufffd", "茶", "\ufffd"]


@pytest.mark.usefixtures("spark")
def test_the_example_in_the_docs(segmenter, checkout, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    segmenter.save("news.hancrf")
    (example,) = re.findall(
        "```py\n(.*?)```", (checkout / "docs" / "segmenting.md").read_text("utf-8"), re.S
    )
    exec(example, names := {})
    assert [row.words for row in names["cut"].collect()] == [segmenter.segment("商品和服务"), None]


def test_with_large_strings(spark, frame, segment_udf, segmenter):
    spark.conf.set("spark.sql.execution.arrow.useLargeVarTypes", True)
    try:
        assert collected(frame, segment_udf(segmenter)("text")) == alone(segmenter)
    finally:
        spark.conf.unset("spark.sql.execution.arrow.useLargeVarTypes")


def test_each_of_two_executors_unpacks_the_model_once(frame, segment_udf, monkeypatch):
    from pyspark import cloudpickle

    class Witness(hancrf.Segmenter):
        """For words it gives its executor, and a number drawn when this copy was first used."""

        def __init__(self):
            pass

        def __getstate__(self):
            return {}

        def segment_batch(self, texts, exact, threads):
            import pyarrow

            time.sleep(0.05)  # so that neither executor takes every task
            copy = vars(self).setdefault("copy", uuid.uuid4().hex)
            return pyarrow.array([[str(os.getppid()), copy]] * len(texts))

    # Executors cannot import this module, so the class must travel with its instance.
    monkeypatch.setattr("pickle.dump", cloudpickle.dump)
    words = segment_udf(Witness())
    monkeypatch.undo()
    seen = {tuple(each) for _ in range(2) for each in collected(frame, words("text"))}
    assert len(seen) == len({executor for executor, _ in seen}) == 2
