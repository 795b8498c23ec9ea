"""A row of numbers held in SIMD registers, for use inside kernels.

A recurrence over labels is written once on rows, and compiled for each number of labels. That
number arrives as `width`, a tuple, because a tuple's length is a compile-time constant. Rows
support indexing, and + - * / with a row or a scalar on the right.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Width = tuple[int, ...]
Row = Any

_INDEX = ir.IntType(32)
define: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def width_of(count: int) -> Width:
    return (0,) * count


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Row({dtype} x {count})")


class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: _RowType) -> None:
        element = manager.lookup(row.dtype).get_value_type()
        super().__init__(manager, row, ir.VectorType(element, row.count))


register_model(_RowType)(_RowModel)


def _as_row(context: Any, builder: Any, value: Any, given: Any, wanted: _RowType) -> Any:
    """Repeat a scalar, or convert a row's elements."""
    vector = context.get_value_type(wanted)
    if not isinstance(given, _RowType):
        scalar = context.cast(builder, value, given, wanted.dtype)
        first = builder.insert_element(vector(ir.Undefined), scalar, _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, wanted.count)(None))
    if given.dtype == wanted.dtype:
        return value
    if isinstance(wanted.dtype, types.Integer):
        return builder.fptoui(value, vector)
    widens = wanted.dtype.bitwidth > given.dtype.bitwidth
    return (builder.fpext if widens else builder.fptrunc)(value, vector)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, row: _RowType) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    start = builder.gep(data, [builder.mul(index, index.type(row.count))])
    return builder.bitcast(start, context.get_value_type(row).as_pointer())


def _call(builder: Any, name: str, row: _RowType, result: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    name = f"llvm.{name}.v{row.count}f{row.dtype.bitwidth}"
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, values, **options)


def _on_rows(emit: Callable[..., Any], *operands: Any, reduces: bool = False) -> Any:
    """An operation whose operands all become rows of the first row's type."""
    row = next(operand for operand in operands if isinstance(operand, _RowType))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, row, *(_as_row(context, builder, *pair, row) for pair in pairs))

    return (row.dtype if reduces else row)(*operands), generate


@define
def load(_: Any, array: Any, index: Any, width: Any) -> Any:
    """Row `index` of a C-contiguous array, read as if reshaped to (-1, len(width))."""
    row = _RowType(array.dtype, len(width))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, row), align=1)

    return (row(array, index, width), generate) if array.layout == "C" else None


@define
def store(_: Any, array: Any, index: Any, row: Any) -> Any:
    """The reverse of load; converts the row to the array's type."""
    stored = _RowType(array.dtype, row.count)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = _as_row(context, builder, arguments[2], row, stored)
        builder.store(value, _address(context, builder, signature, arguments, stored), align=1)
        return context.get_dummy_value()

    return (types.none(array, index, row), generate) if array.layout == "C" else None


@define
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch this item of the flattened array, and go on. A wrong index does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        item = _address(context, builder, signature, arguments, _RowType(array.dtype, 1))
        return _prefetch(context, builder, builder.bitcast(item, cgutils.voidptr_t))

    return types.none(array, index), generate


@define
def prefetch_at(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _prefetch(context, builder, builder.inttoptr(arguments[0], cgutils.voidptr_t))

    return types.none(address), generate


def _prefetch(context: Any, builder: Any, pointer: Any) -> Any:
    reading, into_every_cache, as_data = _INDEX(0), _INDEX(3), _INDEX(1)
    values = pointer, reading, into_every_cache, as_data
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch"), values)
    return context.get_dummy_value()


@define
def filled(_: Any, array: Any, value: Any, width: Any) -> Any:
    """A row of this array's type, with the value in every lane."""
    row = _RowType(array.dtype, len(width))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_row(context, builder, arguments[1], value, row)

    return row(array, value, width), generate


@define
def one_hot(_: Any, like: Any, lane: Any) -> Any:
    """A row of zeros with a one in this lane."""

    def emit(builder: Any, row: _RowType, like: Any, lane: Any) -> Any:
        chosen = builder.fcmp_ordered("==", lane, like.type([*map(float, range(row.count))]))
        return builder.uitofp(chosen, like.type)

    return _on_rows(emit, like, lane)


@define
def where_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, row: _RowType, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)

    return _on_rows(emit, left, right, then, otherwise)


@define
def total(_: Any, values: Any) -> Any:
    def emit(builder: Any, row: _RowType, values: Any) -> Any:
        start = values.type.element(-0.0)
        name = "vector.reduce.fadd"
        return _call(builder, name, row, start.type, start, values, fastmath=["reassoc"])

    return _on_rows(emit, values, reduces=True)


@define
def highest(_: Any, values: Any) -> Any:
    def emit(builder: Any, row: _RowType, values: Any) -> Any:
        name = "vector.reduce.fmax"
        return _call(builder, name, row, values.type.element, values, fastmath=["nnan"])

    return _on_rows(emit, values, reduces=True)


@define
def exp(_: Any, values: Any) -> Any:
    """e^x for x <= 0, to the type's precision, and exactly 0 at -inf."""

    # x = k ln 2 + r, so e^x = 2^k e^r: exponent bits times a short Taylor series.
    def emit(builder: Any, row: _RowType, x: Any) -> Any:
        bits = row.dtype.bitwidth
        fraction_bits, bias, degree = (23, 127, 7) if bits == 32 else (52, 1023, 12)
        integers = ir.VectorType(ir.IntType(bits), row.count)

        def constant(value: float, vector: Any = x.type) -> Any:
            return vector([value] * row.count)

        def multiply_add(*operands: Any) -> Any:
            return _call(builder, "fmuladd", row, x.type, *operands)

        lowest = constant(-bias * math.log(2))
        x = builder.select(builder.fcmp_ordered(">", lowest, x), lowest, x)
        k = _call(builder, "rint", row, x.type, builder.fmul(x, constant(1 / math.log(2))))
        r = multiply_add(k, constant(-math.log(2)), x)
        series = constant(1 / math.factorial(degree))
        for power in reversed(range(degree)):
            series = multiply_add(series, r, constant(1 / math.factorial(power)))
        exponent = builder.add(builder.fptosi(k, integers), constant(bias, integers))
        scale = builder.shl(exponent, constant(fraction_bits, integers))
        return builder.fmul(series, builder.bitcast(scale, x.type))

    return _on_rows(emit, values)


def _lane(row: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return row.dtype(row, index), generate


def _arithmetic(instruction: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, row: _RowType, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right)

    return lambda left, right: _on_rows(emit, left, right)


def _teach(symbol: Any, operation: Callable[[Any, Any], Any]) -> None:
    """Give an operator its meaning on rows. An overload would compile a function for each use."""

    def typer(left, right):  # type: ignore[no-untyped-def]
        return operation(left, right)[0] if isinstance(left, _RowType) else None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return operation(*signature.args)[1](context, builder, signature, arguments)

    type_callable(symbol)(lambda _: typer)
    for right in (_RowType, types.Number):
        lower_builtin(symbol, _RowType, right)(generate)


_teach(operator.getitem, _lane)
_teach(operator.add, _arithmetic("fadd"))
_teach(operator.sub, _arithmetic("fsub"))
_teach(operator.mul, _arithmetic("fmul"))
_teach(operator.truediv, _arithmetic("fdiv"))
