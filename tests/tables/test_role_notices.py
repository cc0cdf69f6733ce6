import pytest

from pca_explorer.tables.guesses.roles import Guess
from pca_explorer.tables.role_notices import role_notices


@pytest.mark.parametrize(("variables", "offered"), [(3, False), (4, True)])
def test_all_doubted_columns_are_left_out_only_if_two_variables_stay(variables, offered):
    guesses = {
        "place": Guess(role="ignored", reason="rank", sure=False),
        "yield": Guess(role="ignored", reason="response", sure=False),
    }
    labels = [
        r.label for each in role_notices(guesses, variables, variables) for r in each.remedies
    ]
    assert ("Leave out all 2 such columns" in labels) == offered
