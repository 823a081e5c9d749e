"""How Python becomes machine code here: the kernel decorator, its disk cache, and formulas called by address."""

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload
from numba.misc.appdirs import user_cache_dir

from criteria.criterion import Criterion, apply
from criteria.errors import InputError
from criteria.measures import BUILT_IN

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_SOURCES = ("criterion.py", "measures.py", "compiled.py", "kernels/*.py")


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept. numba reads a cache only from a folder that it can also write to."""
    # numba notices a change in a kernel's own file but not in the files it calls, so the name covers them all.
    sources = b"".join(path.read_bytes() for pattern in _SOURCES for path in sorted(_PACKAGE.glob(pattern)))
    name = f"kernels-{hashlib.sha256(sources).hexdigest()[:16]}"
    installed = Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__") / name
    if _is_writable(installed):
        return installed
    folder = Path(user_cache_dir("splitscope")) / name
    if not _is_writable(folder):
        folder = Path(tempfile.mkdtemp(prefix="splitscope-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if not any(folder.iterdir()):
        for path in installed.glob("*/*"):
            (folder / path.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(path, folder / path.parent.name / path.name)
    return folder


@contextlib.contextmanager
def _our_cache() -> Iterator[None]:
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        yield
    finally:
        numba.config.CACHE_DIR = theirs


# Without reference counting (`_nrt`) a slice costs nothing, but kernels cannot allocate: callers pass scratch arrays.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It releases the GIL and is cached on disk."""
    with _our_cache():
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


@functools.cache
def _compile(criterion: Criterion) -> Any:
    formula = criterion.impurity or criterion.statistic
    criterion.check_formula()
    signature = types.float64(types.float64[::1] if criterion.impurity else types.float64[:, ::1])
    try:
        with _our_cache():
            compiler = numba.cfunc(signature, cache=criterion in BUILT_IN, error_model="numpy")
            return compiler(getattr(formula, "py_func", formula))
    except NumbaError as error:
        raise InputError(
            f"numba cannot compile the formula of {criterion.label}. Keep to loops, `math` and simple NumPy calls."
        ) from error


def address(criterion: Criterion) -> int:
    """Where the compiled formula is. Kernels take it as a number, so one compiled search serves every criterion."""
    return int(_compile(criterion).address)
