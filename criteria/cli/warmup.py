"""Running every kernel once, so that it is compiled, or loaded from the cache, before anyone waits for it."""

import pandas as pd

from criteria.dataset.dataset import Dataset
from criteria.kernels.compiling import address
from criteria.measures.built_in import BUILT_IN, GINI
from criteria.search.sweep import sweep
from criteria.tree.growing import grow


def warm_up() -> None:
    data = Dataset.from_frame(pd.DataFrame({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}), "y")
    tree = grow(data.select([0, 1, 2]))
    tree.predict(data.frame)
    sweep(data, "x", [tree.measure, GINI])
    for criterion in BUILT_IN:
        address(criterion)
    repr(tree[0])


if __name__ == "__main__":
    warm_up()
