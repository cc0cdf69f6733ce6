import numpy as np
import pytest


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def factor_table(random):
    """Makes tables of hidden factors plus noise, in mixed units and away from the origin."""

    def make(rows, variables, factors=3, noise=0.5):
        hidden = random.normal(size=(rows, factors)) @ random.normal(size=(factors, variables))
        table = hidden + noise * random.normal(size=(rows, variables))
        return table * random.uniform(0.5, 4, variables) + random.uniform(-9, 9, variables)

    return make


@pytest.fixture
def four_points():
    return np.array([[4, 11], [8, 4], [13, 5], [7, 14]])
