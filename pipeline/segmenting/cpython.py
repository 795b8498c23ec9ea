"""Python objects inside kernels: making the words is much of the cost of a call."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, box, models, register_model, unbox

from hancrf.crf.support.jit import object_kernel, subroutine
from hancrf.crf.support.simd import define

Object = Any  # in a kernel, an address: borrowed as an argument, and a new reference as a result


class _ObjectType(types.Integer):  # type: ignore[misc]
    """An address that Python sees as the object there."""

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.intp else None


_OBJECT = _ObjectType("hancrf.object", types.intp.bitwidth, signed=True)
register_model(_ObjectType)(models.IntegerModel)
unbox(_ObjectType)(lambda _, given, c: NativeValue(c.builder.ptrtoint(given, cgutils.intp_t)))
box(_ObjectType)(lambda _, address, c: c.builder.inttoptr(address, c.pyapi.pyobj))


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return types.ExternalFunction(name, result(*arguments))


# From CPython's stable interface. One that fails returns null, and leaves its exception set.
_SIZE = _ADDRESS = types.intp
_new_list = _function("PyList_New", _OBJECT, _SIZE)
set_item = _function("PyList_SetItem", types.intc, _OBJECT, _SIZE, _ADDRESS)
append = _function("PyList_Append", types.intc, _OBJECT, _ADDRESS)
_new_tuple = _function("PyTuple_New", _OBJECT, _SIZE)
set_member = _function("PyTuple_SetItem", types.intc, _OBJECT, _SIZE, _ADDRESS)
new_int = _function("PyLong_FromSsize_t", _ADDRESS, _SIZE)
substring = _function("PyUnicode_Substring", _ADDRESS, _OBJECT, _SIZE, _SIZE)
length_of = _function("PyUnicode_GetLength", _SIZE, _OBJECT)
copy_code_points = _function("PyUnicode_AsUCS4", _SIZE, _OBJECT, types.uintp, _SIZE, types.intc)
add_reference = _function("Py_IncRef", types.void, _ADDRESS)
drop_reference = _function("Py_DecRef", types.void, _ADDRESS)
_stop_collecting = _function("PyGC_Disable", types.intc)
_go_on_collecting = _function("PyGC_Enable", types.intc)


@subroutine
def new_list(size: int) -> Object:
    return _new_sequence(size, False)


@subroutine
def new_tuple(size: int) -> Object:
    return _new_sequence(size, True)


@subroutine
def _new_sequence(size: int, is_tuple: bool) -> Object:
    """With the garbage collector off, since it can run any code, even the calling kernel."""
    was_collecting = _stop_collecting()
    made = _new_tuple(size) if is_tuple else _new_list(size)
    if was_collecting:
        _go_on_collecting()
    return made


class Held(bytes):
    """A value in the form that kernels use, so that passing any number of arrays costs nothing."""

    value: Any
    kind: Any


class _HeldType(types.Opaque):  # type: ignore[misc]
    def __init__(self, held: Any) -> None:
        self.types = (held,)
        super().__init__(f"hancrf.held({held})")

    @property
    def key(self) -> Any:
        return self.types


register_model(_HeldType)(models.OpaqueModel)
unbox(_HeldType)(lambda _, given, c: NativeValue(c.pyapi.bytes_as_string(given)))


def hold(value: Any) -> Held:
    held = Held(_as_bytes(value))
    held.value, held.kind = value, _HeldType(numba.typeof(value))  # the value keeps its arrays
    return held


@object_kernel
def _as_bytes(value: Any) -> Object:
    return _copied(value)


@define
def _copied(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)
        size = cgutils.intp_t(context.get_abi_sizeof(arguments[0].type))
        copy = context.get_python_api(builder).bytes_from_string_and_size(place, size)
        return builder.ptrtoint(copy, cgutils.intp_t)

    return _OBJECT(value), generate


@define
def value_of(_: Any, held: Any) -> Any:
    """In a kernel, what was given to `hold`."""
    (value,) = held.types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = builder.bitcast(arguments[0], context.get_value_type(value).as_pointer())
        return builder.load(place, align=1)

    return value(held), generate


def entry_point(function: Any, *examples: Any) -> Callable[..., Any]:
    """The kernel for arguments like these, which it no longer checks. A str stays one."""
    return function.compile(tuple(map(_kind_of, examples)))  # type: ignore[no-any-return]


def _kind_of(example: Any) -> Any:
    if isinstance(example, Held):
        return example.kind
    return _OBJECT if isinstance(example, str) else numba.typeof(example)
