"""Where compiled code is kept between runs, and how a damaged copy is told from a sound one."""

import atexit
import contextlib
import functools
import hashlib
import io
import os
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.misc.appdirs import user_cache_dir

_PACKAGE = Path(__file__).parents[1]
_SOURCES = ("measures/arithmetic.py", "kernels/*.py")
_NEVER_COMPILED = ("caching.py", "threads.py")
_SEAL_BYTES = hashlib.sha256().digest_size
_swapping = threading.RLock()


def _is_writable(folder: Path) -> bool:
    # Where Windows denies access, `tempfile` takes that for a name in use, and tries two billion others.
    probe = folder / secrets.token_hex(8)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def _folder_name() -> str:
    """numba notices a change in a kernel's own file but not in the files it calls, so the name covers them all."""
    paths = [path for pattern in _SOURCES for path in sorted(_PACKAGE.glob(pattern))]
    sources = b"".join(path.read_bytes() for path in paths if path.name not in _NEVER_COMPILED)
    sources += b"checked" if numba.config.BOUNDSCHECK else b""  # nor does it notice that option
    return f"kernels-{hashlib.sha256(sources).hexdigest()[:12]}"


@functools.cache
def cache_folder() -> Path:
    """Where compiled code is kept. An installation that cannot be written to lends its own to another folder."""
    name = _folder_name()
    installed = Path(os.environ.get("NUMBA_CACHE_DIR") or _PACKAGE / "__pycache__") / name
    if _is_writable(installed):
        return installed
    folder = Path(user_cache_dir("splitscope", appauthor=False)) / name
    if not _is_writable(folder):
        folder = Path(tempfile.mkdtemp(prefix="splitscope-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if not any(folder.iterdir()):
        with contextlib.suppress(OSError):  # what is missing is compiled
            for path in installed.glob("*.nb?"):
                shutil.copyfile(path, folder / path.name)
    return folder


class Locator(caching.UserProvidedCacheLocator):
    """One flat folder. numba's own adds 50 characters to a path, and Windows allows 260."""

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def ensure_cache_path(self) -> None:
        """`cache_folder` has tried the folder, without `tempfile`."""

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "Locator":
        return cls(py_func, py_file)


def _is_sound(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-_SEAL_BYTES]).digest() == content[-_SEAL_BYTES:]


class _SealedFiles(caching.IndexDataCacheFile):
    """Each file ends in its hash, which pickle ignores. A damaged one counts as absent, and so is compiled again."""

    def _load_index(self) -> Any:
        return super()._load_index() if _is_sound(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_sound(self._data_path(name)) else None

    @contextlib.contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        yield (written := io.BytesIO())
        # On a full disk the code still runs. It is only not kept.
        with contextlib.suppress(OSError), super()._open_for_write(filepath) as file:
            file.write(written.getvalue() + hashlib.sha256(written.getvalue()).digest())


@contextlib.contextmanager
def our_cache() -> Iterator[None]:
    """Functions decorated inside use our folder and files. Other users of numba in the process keep theirs."""
    with _swapping:
        theirs = numba.config.CACHE_LOCATOR_CLASSES, caching.IndexDataCacheFile
        numba.config.CACHE_LOCATOR_CLASSES, caching.IndexDataCacheFile = f"{__name__}.Locator", _SealedFiles
        try:
            yield
        finally:
            numba.config.CACHE_LOCATOR_CLASSES, caching.IndexDataCacheFile = theirs
