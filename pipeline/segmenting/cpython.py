"""Python objects inside kernels: making the words is most of the cost of a call."""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.experimental import structref
from numba.extending import NativeValue, box, models, register_model, unbox

from hancrf.crf.support.jit import kernel


class _ObjectType(types.Opaque):  # type: ignore[misc]
    """A borrowed reference as an argument, and a new one as a result."""


_OBJECT = _ObjectType("hancrf.object")
register_model(_ObjectType)(models.OpaqueModel)
unbox(_ObjectType)(lambda kind, pointer, context: NativeValue(pointer))
box(_ObjectType)(lambda kind, pointer, context: pointer)

# From CPython's stable interface. One that fails returns null, and leaves its exception set.
new_list = types.ExternalFunction("PyList_New", _OBJECT(types.intp))
set_item = types.ExternalFunction("PyList_SetItem", types.intc(_OBJECT, types.intp, _OBJECT))
get_item = types.ExternalFunction("PySequence_GetItem", _OBJECT(_OBJECT, types.intp))
has_failed = types.ExternalFunction("PyErr_Occurred", types.intp())
substring = types.ExternalFunction("PyUnicode_Substring", _OBJECT(_OBJECT, types.intp, types.intp))
copy_code_points = types.ExternalFunction(
    "PyUnicode_AsUCS4", types.intp(_OBJECT, types.uintp, types.intp, types.intc)
)


class _HeldType(types.StructRef):  # type: ignore[misc]
    pass


class Held(structref.StructRefProxy):  # type: ignore[misc]
    """Arrays already converted for Numba, so that passing them costs one pointer."""

    value: Any


structref.register(_HeldType)
structref.define_proxy(Held, _HeldType, ["value"])


@kernel
def hold(value: Any) -> Held:
    return Held(value)


def entry_point(function: Any, *examples: Any) -> Callable[..., Any]:
    """The kernel for arguments like these, which it no longer checks. A str or list stays one."""
    kinds = tuple(
        _OBJECT if isinstance(each, str | list) else numba.typeof(each) for each in examples
    )
    return function.compile(kinds)  # type: ignore[no-any-return]
