"""The kernels are plain Python too, and their compiled form is kept until they themselves change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import criteria

TREES = """
import criteria
from criteria.search.sweep import sweep
for name, key, options in [
    ("penguins", "entropy", {}),
    ("penguins", "gain_ratio", {"multiway": True}),
    ("titanic", "gini", {"min_weight_fraction_leaf": 0.05}),
    ("auto", "squared_error", {"max_leaves": 5}),
]:
    data = criteria.load(name)
    tree = criteria.grow(data.select(data.rows[::2]), key, max_depth=3, **options)
    print(criteria.to_rules(tree), tree.apply(data.frame).tolist())
print(sweep(data, "weight", [tree.criterion]).n_best[tree.criterion])
"""


def run(code, cwd=None, **variables):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    return subprocess.check_output(command, text=True, encoding="utf-8", cwd=cwd, env=os.environ | variables)


def test_uncompiled_kernels_grow_the_same_trees():
    assert run(TREES, NUMBA_DISABLE_JIT="1", PYTHONUTF8="1") == run(TREES, PYTHONUTF8="1")


def test_a_criterions_colour_is_no_reason_to_compile_the_kernels_again(tmp_path):
    copy = shutil.copytree(
        Path(criteria.__file__).parent, tmp_path / "criteria", ignore=shutil.ignore_patterns("__py*")
    )

    def folder_after(file, old, new):
        source = (copy / file).read_text(encoding="utf-8")
        assert old in source
        (copy / file).write_text(source.replace(old, new), encoding="utf-8")
        return run("from criteria.kernels.caching import cache_folder; print(cache_folder().name)", tmp_path)

    before = folder_after("measures/built_in.py", "", "")
    assert folder_after("measures/built_in.py", "#7C62E8", "#000000") == before
    assert folder_after("measures/arithmetic.py", "1e-12", "1e-11") != before
