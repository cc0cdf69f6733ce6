"""Each simulated example shows its planted truth, and hides it without its recipe."""

import io

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from pca_explorer.analysis.run import run
from pca_explorer.ui.samples import sample_project


def both_ways(key, **without):
    project = sample_project(key)
    frame = pd.read_csv(io.BytesIO(project.source.data))
    return frame, run(project), run(project.changed(without or {"kind": "plain"}))


def follows(result, values):
    return abs(np.corrcoef(result.score(0), values)[0, 1])


def found(result, truth):
    return adjusted_rand_score(
        truth, KMeans(3, n_init=5, random_state=0).fit_predict(result.scores())
    )


def test_counts_show_the_treatment_and_not_the_depth():
    frame, prepared, plain = both_ways("counts")
    treated, depth = frame.treatment == "treated", frame.filter(like="gene").sum(axis=1)
    assert follows(prepared, treated) > 0.99 and follows(plain, treated) < 0.2
    assert follows(plain, depth) > 0.99 and follows(prepared, depth) < 0.2
    strongest = np.argsort(-abs(prepared.model.weights[:, 0]))[:50]
    assert max(prepared.variables[index] for index in strongest) <= "gene0150"


def test_spectra_show_the_protein_and_not_the_level():
    frame, prepared, plain = both_ways("spectra")
    assert follows(prepared, frame["protein (%)"]) > 0.95
    assert follows(plain, frame["protein (%)"]) < 0.3
    assert follows(plain, frame.iloc[:, 2:].mean(axis=1)) > 0.99


def test_a_composition_shows_the_rivers_and_not_the_dilution():
    frame, prepared, plain = both_ways("composition")
    assert found(prepared, frame.river) == 1 and found(plain, frame.river) < 0.7
    assert follows(plain, frame.quartz) > 0.95 and follows(prepared, frame.quartz) < 0.3


def test_the_customers_segments_take_the_categories():
    roles = dict.fromkeys(("household", "channel", "favourite", "payment"), "group")
    frame, mixed, numbers = both_ways("customers", roles=roles)
    segment = frame["planted segment"]
    assert found(mixed, segment) > 0.9 and found(numbers, segment) < 0.55
