"""A row that was left out stays out for as long as it is the same sample."""

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.exports.command import command
from tests.data import analysed


def proteins():
    rng, runs = np.random.default_rng(0), [f"{kind}_{n}" for kind in "ab" for n in range(3)]
    sizes = rng.lognormal(10, 2, (50, 1))
    names = {"Protein IDs": [f"P{10_000 + n}" for n in range(50)]}
    names["Gene names"] = [f"ABC{n}" for n in range(50)]
    blocks = [
        pd.DataFrame(sizes * rng.lognormal(0, 0.3, (50, 6)), columns=order).add_prefix(prefix)
        for prefix, order in (("Intensity ", runs[::-1]), ("LFQ intensity ", runs))
    ]
    return pd.concat([pd.DataFrame(names), *blocks], axis=1)


@pytest.mark.parametrize(
    "changes",
    [{"feature_names": "Gene names"}, {"sample_block": "Intensity"}, {"samples_in": "columns"}],
)
def test_through_other_names_another_block_and_a_guess_made_a_choice(changes):
    first = analysed(proteins(), excluded_rows=(1,), k=3, roles={"P10003": "ignored"})
    second = run(first.project.changed(changes), first)
    assert sorted(second.row_names(np.arange(second.rows))) == ["a_0", "a_2", "b_0", "b_1", "b_2"]
    assert second.k == 3
    assert ("P10003" in command(second).text) == ("P10003" in second.table.roles)
