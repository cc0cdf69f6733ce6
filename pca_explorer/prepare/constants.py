"""Leave out the variables that do not vary, and check that other rows keep to their value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core.columns import find_constants
from pca_explorer.notice import InputError, Notice, amount, count, listing
from pca_explorer.prepare.step import Context, Fault, Matrix, Step


@dataclass(frozen=True, eq=False)
class Constants(Step):
    levels: Mapping[str, tuple[float, float]]  # as they are at this step, and in original units

    def watched(self) -> Sequence[str]:
        return [*self.levels]

    def apply(self, data: Matrix) -> Matrix:
        faults, unchecked = [], dict(data.unchecked)
        for name, values in zip(data.variables, data.values.T, strict=True):
            if name in self.levels:
                level, written = self.levels[name]
                cause = f"is not {amount(written)}, as in every analysed row"
                faults.append(Fault(name, cause, np.abs(values - level) > 1e-12 * abs(level)))
                unchecked[name] = np.isnan(values)
        data = replace(data, unchecked=unchecked).with_faults(*faults)
        return data.without_variables(np.array([name in self.levels for name in data.variables]))


def learn(data: Matrix, _: Context) -> Matrix:
    constant = find_constants(data.values)
    if not (names := data.names(constant)):
        return data
    others = len(data.labels.with_role("categories"))
    if np.count_nonzero(~constant) + others < 2:
        raise too_little_variation(names)
    levels = np.fmax.reduce(data.values, axis=0)
    both = zip(levels[constant].tolist(), data.undo(levels)[constant].tolist(), strict=True)
    step = Constants(
        dict(zip(names, both, strict=True)),
        notices=(constant_notice(names),),
        methods=f"The {'numeric ' * bool(others)}variables were those of {len(data.variables):,} "
        "that were not constant.",
    )
    return data.without_variables(constant).after(step)


def too_little_variation(names: Sequence[str]) -> InputError:
    return InputError(
        "no-variation",
        "PCA needs at least two variables that vary, but the analysed rows all have the same "
        f"value, or none, in {listing(names)}. Add columns or rows that differ.",
    )


def constant_notice(names: Sequence[str]) -> Notice:
    return Notice(
        "constant-columns",
        "routine",
        f"Left out {count(len(names), 'column')} with no variation: {listing(names)}.",
    )
