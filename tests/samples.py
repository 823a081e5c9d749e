"""Tables that several tests use."""

import numpy as np
import pandas as pd

AWKWARD = [
    "<=50K",
    "a*b*c",
    "price_$ and $x",
    'say "hi" it\'s',
    "C:\\new\\N\\G",
    "![x](y)",
    "中文",
    "&amp; <b>",
    "%{x}",
]


def random_table(seed, n_rows, n_classes):
    """Numbers with and without repeats, categories and missing values. No classes means a numeric target."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "smooth": random.normal(size=n_rows),
            "steps": random.integers(0, random.integers(1, 12), n_rows).astype(float),
            "gappy": random.normal(size=n_rows).round(random.integers(0, 3)),
            "kind": random.choice(list("abcde")[: random.integers(1, 6)], n_rows).astype(object),
            "tag": random.choice(list("wxyz"), n_rows).astype(object),
        }
    )
    signal = frame["smooth"] * random.normal() + frame["gappy"] * random.normal() + (frame["tag"] == "x")
    signal = signal * random.choice([0, 1, 3]) + random.normal(size=n_rows)
    for name in ("gappy", "tag"):
        frame.loc[random.random(n_rows) < random.choice([0, 0.2, 0.6]), name] = np.nan
    if not n_classes:
        return frame.assign(y=signal.round(1))
    return frame.assign(y=(signal.rank(method="first") - 1).floordiv(n_rows / n_classes).astype(int))


def awkward_table(seed=0, n_rows=300):
    """Awkward names and levels, dates, booleans, full-precision and infinite numbers, and missing values of each."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            AWKWARD[3]: random.choice(AWKWARD, n_rows).astype(object),
            AWKWARD[4]: random.normal(size=n_rows) * 10.0 ** random.integers(-8, 8, n_rows),
            "select": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 400, n_rows), unit="D"),
            "at\ntime": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 10**5, n_rows), unit="s"),
            AWKWARD[5]: pd.array(random.random(n_rows) < 0.5, "boolean"),
            AWKWARD[6]: random.choice([-np.inf, 0.3, 0.1 + 0.2, 2, np.inf], n_rows),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.08).assign(**{AWKWARD[2]: random.choice(AWKWARD[:5], n_rows)})


def staircase(n_rows=400):
    """Classes alternate along one number, so every split peels off one row."""
    return pd.DataFrame({"x": np.arange(n_rows), "y": np.arange(n_rows) % 2})
