"""Timing rivals in turns, and printing each ratio beside its target."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

Work = Callable[[], object]


def fastest(*rivals: Work, budget: float = 3.0) -> list[float]:
    """Each rival's best time in seconds. They take turns, and one that has used up the budget sits out."""
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(25):
        for work, own in zip(rivals, times, strict=True):
            if sum(own) < budget:
                start = time.perf_counter()
                work()
                own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def heading(title: str) -> None:
    print(f"\n{title}\n| Case | Ours | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)


def row(case: str, ours: str, against: str = "", ratio: str = "", target: str = "", met: bool = True) -> None:
    print(f"| {case} | {ours} | {against} | {ratio} | {target}{'' if met else ', MISSED'} |", flush=True)


def faster(case: str, ours: float, rival: str, theirs: float, least: float) -> None:
    row(
        case,
        seconds(ours),
        f"{rival} {seconds(theirs)}",
        f"{theirs / ours:.1f}× faster",
        f"{least:g}×",
        theirs / ours >= least,
    )


def at_most(
    case: str, ours: float, base: str, theirs: float, most: float | None, unit: Callable[[float], str] = seconds
) -> None:
    target, met = (f"at most {most:g}×", ours / theirs <= most) if most else ("", True)
    row(case, unit(ours), f"{base} {unit(theirs)}", f"{ours / theirs:.2f}×", target, met)


def megabytes(count: float) -> str:
    return f"{count / 2**20:,.0f} MB"


def table(rows: int, columns: int = 20, classes: int = 2, seed: int = 7) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(rows, columns, n_informative=8, n_classes=classes, random_state=seed)


def as_frame(x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x").assign(y=y)
