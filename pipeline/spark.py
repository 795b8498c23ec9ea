"""A segmenter as a Spark column function. It needs the `spark` extra."""

from collections.abc import Callable
from typing import Any, cast

from hancrf.crf.support.errors import HancrfError
from hancrf.interop.files import PathLike
from hancrf.segmenting.segmenter import Segmenter, load

try:
    import pyarrow
    from pyspark import TaskContext
    from pyspark.errors import PySparkException
    from pyspark.sql import Column, SparkSession, functions
except ImportError as error:
    raise ImportError("hancrf.spark needs PySpark 3.5: pip install 'hancrf[spark]'") from error


def segment_udf(
    model: Segmenter | PathLike, exact: bool = False
) -> Callable[[Column | str], Column]:
    """A function from a string column to a column of word arrays. Nulls stay null.

    A model file is read here, on the driver. Spark sends the model to each executor once,
    and each Python worker compiles it once, so keep the function and use it for every query.
    """
    try:
        context = SparkSession.active().sparkContext
    except PySparkException as error:
        raise HancrfError(
            "segment_udf needs a running SparkSession, without Spark Connect"
        ) from error
    shipped = context.broadcast(model if isinstance(model, Segmenter) else load(model))

    def words(texts: pyarrow.Array) -> pyarrow.Array:
        return shipped.value.segment_batch(_valid(texts), exact, TaskContext.get().cpus())

    return cast(Callable[[Column | str], Column], arrow_function(words, "array<string>"))


def arrow_function(function: Callable[[pyarrow.Array], pyarrow.Array], result_type: str) -> Any:
    """Before 4.1, Spark hands batches over only through pandas, which is slower."""
    if hasattr(functions, "arrow_udf"):
        return functions.arrow_udf(function, result_type)
    return functions.pandas_udf(
        lambda texts: function(pyarrow.array(texts, pyarrow.large_string())).to_pandas(),
        result_type,
    )


def _valid(texts: pyarrow.Array) -> pyarrow.Array:
    """Spark's strings may hold broken UTF-8, which it shows as U+FFFD. Arrow's may not."""
    try:
        texts.validate(full=True)
    except pyarrow.ArrowInvalid:
        rows = texts.cast(pyarrow.large_binary()).to_pylist()
        return pyarrow.array([row and row.decode(errors="replace") for row in rows], texts.type)
    return texts
