"""Where compiled code is kept between runs."""

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numba
from numba.misc.appdirs import user_cache_dir

_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("measures/arithmetic.py", "kernels/*.py")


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
    sources += b"checked" if numba.config.BOUNDSCHECK else b""  # nor does it notice that option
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
def our_cache() -> Iterator[None]:
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        yield
    finally:
        numba.config.CACHE_DIR = theirs
