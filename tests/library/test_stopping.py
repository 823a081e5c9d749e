import sys

import numpy as np
import pandas as pd
import pytest

from criteria import progress
from criteria.errors import InputError
from criteria.kernels.threads import share
from criteria.studies.boosting import _fit_and_predict, boost


@pytest.mark.parametrize("threads", ["1", "2"])
def test_shared_work_is_abandoned_between_its_pieces(threads, monkeypatch):
    done = []

    def check():
        if done:
            raise KeyboardInterrupt

    def work(thread, start, stop):
        np.sort(np.random.default_rng(0).random(300_000))
        done.extend(range(start, stop))

    monkeypatch.setenv("SPLITSCOPE_THREADS", threads)
    monkeypatch.setattr(progress, "on_checkpoint", [check])
    with pytest.raises(KeyboardInterrupt):
        share(work, 32, 10**8)
    assert 0 < len(done) < 32


def test_xgboost_on_100_classes_can_be_stopped_while_it_predicts():
    x, shares = pd.DataFrame({"f0": np.arange(200.0)}), []
    new = pd.DataFrame({"f0": np.arange(250_000.0) % 200})
    [predicted] = _fit_and_predict(x, np.arange(200) // 2, new, 0.1, [2], shares.append)
    assert (shares.count(1.0), len(predicted)) == (3, len(new))
    assert (predicted[:200] == predicted[-200:]).all()


def test_xgboost_that_cannot_load_says_what_to_install(credit, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(InputError, match="brew install libomp"):
        boost(credit, credit)
