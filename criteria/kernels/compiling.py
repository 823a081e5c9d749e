"""How Python becomes machine code here: the kernel decorators, and formulas called by address."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload

from criteria.errors import InputError
from criteria.kernels.caching import our_cache
from criteria.measures.arithmetic import Sums, apply
from criteria.measures.built_in import BUILT_IN
from criteria.measures.criterion import Criterion, Formula

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counting (`_nrt`) a slice costs nothing, but kernels cannot allocate: callers pass scratch arrays.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It releases the GIL and is cached on disk."""
    with our_cache():
        return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))


def step(function: Function) -> Function:
    """A compiled function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A step so small and hot that a call would cost more than its body."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


@intrinsic
def _call_address(_typing: Any, address: Any, sums: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        function = ir.FunctionType(ir.DoubleType(), [arguments[1].type])
        return builder.call(builder.inttoptr(arguments[0], function.as_pointer()), [arguments[1]])

    return types.float64(address, sums), generate


@overload(apply, jit_options={"forceinline": True})
def _apply(formula: Any, sums: Any) -> Any:
    def by_address(formula: Any, sums: Any) -> Any:
        return _call_address(formula, sums)

    return by_address


def _on_a_copy(formula: Formula) -> Formula:
    """The search goes on using the sums that it hands to a formula, and a user's formula may edit them."""
    inner = numba.njit(error_model="numpy")(getattr(formula, "py_func", formula))

    def copying(sums: Sums) -> float:
        return inner(sums.copy())

    return copying


@functools.cache
def _compile(criterion: Criterion) -> Any:
    is_ours = any(criterion.formula is built_in.formula for built_in in BUILT_IN)
    signature = types.float64(types.float64[::1] if criterion.impurity else types.float64[:, ::1])
    try:
        with our_cache():
            compiler = numba.cfunc(signature, cache=is_ours, error_model="numpy")
            return compiler(criterion.formula if is_ours else _on_a_copy(criterion.formula))
    except NumbaError as error:
        raise InputError(
            f"numba cannot compile the formula of {criterion.label}. Keep to loops, `math` and simple NumPy calls."
        ) from error


@functools.cache
def address(criterion: Criterion) -> Any:
    """Where the compiled formula is. Kernels take it as a number, so one compiled search serves every criterion.

    Kernels that run uncompiled take the formula itself.
    """
    criterion.check_formula()
    return criterion.formula if numba.config.DISABLE_JIT else int(_compile(criterion).address)
