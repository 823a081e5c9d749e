import pytest

import criteria


@pytest.fixture(scope="session")
def credit():
    return criteria.load("credit")


@pytest.fixture
def own_criteria():
    """Whatever a test registers is gone afterwards."""
    before = dict(criteria.CRITERIA)
    yield
    criteria.CRITERIA.clear()
    criteria.CRITERIA.update(before)
