import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

import numba
import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from criteria.kernels import caching


def double(x):
    return 2 * x


def compiled_afresh():
    """Whether a new start would have to compile."""
    with caching.our_cache():
        kernel = numba.njit(cache=True)(double)
    assert kernel(21) == 42
    return not kernel.stats.cache_hits


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(caching, "cache_folder", caching.cache_folder.__wrapped__)
    return tmp_path


DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "emptied": lambda content: b"",
    "zeroed inside": lambda content: content[:60] + bytes(20) + content[80:],
}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_replaced(folder, suffix, damage):
    assert (compiled_afresh(), compiled_afresh()) == (True, False)
    [path] = folder.rglob(f"*.{suffix}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert (compiled_afresh(), compiled_afresh()) == (True, False)


def test_the_cache_suits_windows_with_short_paths_and_no_temporary_file(folder, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("It hangs where access is denied."))
    compiled_afresh()
    assert max(len(str(path.parent.relative_to(folder))) for path in folder.rglob("*.nb?")) <= 20


def test_an_installation_that_cannot_be_written_to_lends_its_compiled_code(folder, monkeypatch):
    compiled_afresh()
    installed, is_writable = caching.cache_folder(), caching._is_writable
    monkeypatch.setattr(caching, "_is_writable", lambda other: other != installed and is_writable(other))
    monkeypatch.setattr(caching, "user_cache_dir", lambda *_, **__: folder / "home")
    assert (compiled_afresh(), caching.cache_folder().parent) == (False, folder / "home")


def test_other_users_of_numba_keep_their_own_cache(folder):
    compiled_afresh()
    assert not numba.njit(cache=True)(double).stats.cache_path.startswith(str(caching.cache_folder()))


@pytest.mark.parametrize("name", ["numba", "llvmlite", "streamlit"])
def test_a_package_whose_private_parts_are_used_is_held_to_the_tested_release(name):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [allowed] = [wanted.specifier for wanted in map(Requirement, project["dependencies"]) if wanted.name == name]
    tested = Version(metadata.version(name))
    assert (tested in allowed, f"{tested.major}.{tested.minor + 1}" in allowed) == (True, False)
