import gc
import weakref

import numpy as np

from pca_explorer.analysis.cache import cached
from pca_explorer.analysis.outliers import screen_new
from pca_explorer.analysis.run import run
from tests.data import analysed, animals, source


def test_an_outcome_is_kept_for_its_fit_its_view_fields_and_its_arguments():
    @cached("k", "view.names")
    def fresh(result, rows):
        return object()

    def after(**changes):
        return fresh(run(result.project.changed(changes), result), np.arange(3))

    result = analysed(animals())
    first = fresh(result, np.arange(3))
    assert after(colour="home") is first
    others = [after(k=3), after(names={0: "Size"}), after(scaling="none")]
    others += [fresh(result, np.arange(1, 4)), fresh(analysed(animals()), np.arange(3))]
    assert first not in others


def test_what_is_kept_holds_on_to_neither_the_result_nor_the_fit():
    result = analysed(animals(), new_rows=source(animals(5, 1)))
    assert screen_new(result).limits.t2
    fitted = weakref.ref(result.fitted)
    gc.disable()
    try:
        del result
        assert fitted() is None
    finally:
        gc.enable()
