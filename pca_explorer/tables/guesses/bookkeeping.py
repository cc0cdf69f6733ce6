"""Numbers that organize a table and measure nothing, told by their values in any language.

Most such patterns could also be a sorted measurement or an experiment's factor. So a column is set
aside only where the pattern is exact, or its name agrees. Otherwise the user is asked.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from pca_explorer.arrays import Floats, Indices
from pca_explorer.tables.guesses.coordinates import coordinates
from pca_explorer.tables.guesses.positions import down_each_group, intervals, ranks, stages
from pca_explorer.tables.guesses.responses import beside_ratings, responses
from pca_explorer.tables.guesses.roles import Guess, hints_at_codes, role_for, what_is_counted
from pca_explorer.tables.guesses.total_columns import overall_scores, total_columns

_TOP = 300
_ENDS = 20  # of a wide table, only the columns this near to either end are tried
_FEW = 30
_SERIAL_IN_DOUBT = Guess("label", "serial", False)


def reconsider(
    numbers: Floats,
    names: Sequence[str],
    guesses: Mapping[int, Guess],
    features: bool,
    in_text: int,
) -> dict[int, Guess]:
    """The guesses from names and edges, corrected and completed from the values.

    With `features`, the columns are genes or the like, and only a total can be told among them.
    `in_text` counts the variables that are not in `numbers`, such as durations.
    """
    found = dict(guesses)
    if not features:
        found = {at: _second_thought(numbers, names, at, guess) for at, guess in found.items()}
    found = {column: guess for column, guess in found.items() if guess.role != "variable"}
    left = np.delete(np.arange(len(names)), list(found))
    more = {} if features or len(left) + in_text < 3 else _among_samples(numbers, names, left)
    more |= total_columns(numbers, names, left[~np.isin(left, list(more))])
    more |= responses(numbers, names, left[~np.isin(left, list(more))])
    if not features:
        more |= beside_ratings(numbers, left[~np.isin(left, list(more))])
        more |= overall_scores(numbers, names, left[~np.isin(left, list(more))])
    # Two variables must remain, even of a table that is nothing but an experiment's design.
    clear = {at: guess for at, guess in more.items() if guess.sure and guess.reason != "sum"}
    codes = {at: guess for at, guess in clear.items() if guess.reason not in ("interval", "rank")}
    room = len(left) + in_text - 2
    asked = {at: guess._replace(sure=False) for at, guess in codes.items()}
    found |= next((each for each in (more, clear, codes) if len(each) <= room), asked)
    # A constant drops out of the analysis whatever the answer.
    return {at: guess for at, guess in found.items() if guess.sure or _varies(numbers[:, at])}


def _varies(values: Floats) -> bool:
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _second_thought(numbers: Floats, names: Sequence[str], column: int, guess: Guess) -> Guess:
    """A name alone does not make a class of "Target" or a date of "Season"."""
    if guess.reason not in ("class", "date"):
        return guess
    if _on_an_axis(names, column):
        return Guess("variable", guess.reason)
    if guess.reason == "class" and (counted := what_is_counted(names[column])):
        return Guess("variable", "class") if " " in counted else guess._replace(sure=False)
    values = numbers[:_TOP, column]
    values = values[~np.isnan(values)]
    if guess.reason == "class" and _one_of_many_counts(numbers[:_FEW], values):
        return Guess("variable", "class")
    distinct = len(np.unique(values))
    if distinct <= 0.7 * len(values) or (np.diff(values) > 0).all():
        numbered = guess.reason == "class" and _in_long_series(names, column)
        return guess._replace(sure=not numbered)
    if guess.reason == "class":
        return guess._replace(sure=bool(np.ptp(values) < 2 * distinct))
    return guess._replace(sure=not values.min() < 1000 or not values.max() > 366)


def _one_of_many_counts(top: Floats, values: Floats) -> bool:
    """A taxon such as "NK4A136 group" has stray values, where the codes of a class recur."""
    if top.shape[1] <= _FEW or np.mean((top == 0).any(axis=0)) < 0.5 or not len(values):
        return False
    levels, uses = np.unique(values, return_counts=True)
    scattered = np.ptp(levels) >= 2 * len(levels) or np.mean(values == 0) > 0.6
    return bool(scattered and (uses.min() < 3 or len(levels) == 1))


def _series_number(names: Sequence[str], column: int) -> float | None:
    """The number in a name such as "nm_2500", if those beside it differ only by their number."""
    beside = names[max(0, column - 2) : column + 1] if column else names[:3]
    parts = [re.fullmatch(r"(\D*)(\d+(?:[.,]\d+)?)(\D*)", name) for name in beside]
    if len(parts) < 3 or len({part and (part[1], part[3]) for part in parts}) > 1:
        return None
    own = parts[-1 if column else 0]
    return float(own[2].replace(",", ".")) if own else None


def _on_an_axis(names: Sequence[str], column: int) -> bool:
    """A wavelength or a year, and not just "V15" as the fifteenth column."""
    number = _series_number(names, column)
    return number is not None and abs(number - column) > 3


def _in_long_series(names: Sequence[str], column: int) -> bool:
    return len(names) > _FEW and _series_number(names, column) is not None


def _among_samples(numbers: Floats, names: Sequence[str], left: Indices) -> dict[int, Guess]:
    if not len(left) or len(numbers) < 6:
        return {}
    tried = np.union1d(left[:_ENDS], left[-_ENDS:])
    # One end of an interval may have been set aside already, as a count or by its name.
    near = np.union1d(tried, np.arange(min(_ENDS, len(names))))
    near = near[[not (_on_an_axis(names, at) or _in_long_series(names, at)) for at in near]]
    found = intervals(numbers, names, near) | coordinates(numbers, names, tried)
    found = {column: guess for column, guess in found.items() if column in tried}
    patterns = {
        column: guess
        for column in np.intersect1d(tried, near).tolist()
        if (guess := _by_pattern(numbers[:, column], names[column], first=column == left[0]))
        and (column not in found or guess.sure > found[column].sure)
    }
    # Codes that were seen to rise become certain, and those in any order are found.
    unsettled = patterns.get(0, _SERIAL_IN_DOUBT) == _SERIAL_IN_DOUBT and 0 not in found
    if (
        unsettled
        and 0 in near
        and left[0] == 0
        and (guess := _by_distinctness(numbers[:_TOP, tried]))
    ):
        patterns[0] = guess
    # Where many columns are ranks, they are what was measured.
    if sum(guess.reason == "rank" for guess in patterns.values()) > max(3, len(tried) / 3):
        patterns = {at: guess for at, guess in patterns.items() if guess.reason != "rank"}
    # Beside factors that are analysed, one that happens to count 1, 2, 3 is just another.
    if any(guess.reason == "design" for guess in patterns.values()):
        patterns = {column: guess._replace(sure=False) for column, guess in patterns.items()}
    found |= patterns
    return found | _lone_codes(numbers, names, tried[~np.isin(tried, list(found))])


def _by_distinctness(top: Floats) -> Guess | None:
    """The first numbers of the table, if they are whole and all different."""
    first = top[:, 0]
    if len(top) < 20 or not _whole(first):
        return None
    gaps = np.diff(np.sort(first))
    repeats = np.count_nonzero(gaps == 0)
    if repeats > len(gaps) / 100:
        return None
    # So many measurements as close together as these would have come out the same by chance.
    expected = np.sum(0.5 / gaps[gaps > 0]) / (1 + repeats)
    if expected > 10:
        return Guess("label", "serial", bool(expected > 25))
    equally_long = first.min() >= 10_000 and len(f"{first.min():.0f}") == len(f"{first.max():.0f}")
    others = top[:, 1:] - np.nanmean(top[:, 1:], axis=0)
    links = np.atleast_2d(np.corrcoef(first, np.nan_to_num(others).T))[0, 1:]
    unrelated = not (np.abs(links) > 3 / np.sqrt(len(top))).any()
    return _SERIAL_IN_DOUBT if equally_long and unrelated else None


def _by_pattern(column: Floats, name: str, first: bool) -> Guess | None:
    known = column[:_TOP][~np.isnan(column[:_TOP])]
    if len(known) < max(6, 0.9 * len(column[:_TOP])):
        return None
    guess = _throughout(column, name, first)
    if guess is None or (guess.reason == "steps" and known[0] == 1 and not guess.sure):
        guess = ranks(column) or guess or down_each_group(known, name)
    return guess or stages(known) or _like_postcodes(known) or _numbered(known, name)


def _numbered(values: Floats, name: str) -> Guess | None:
    """A "leaf number" is a count, but few counts are all in the thousands."""
    named = re.search(r"(?i)\w[\W_]+(no|nr|number)\W*$", name)
    return _SERIAL_IN_DOUBT if named and values.min() >= 1000 and _whole(values) else None


def _like_postcodes(values: Floats) -> Guess | None:
    """28001 28002 28002 41010 41011: long numbers that recur, in tight clusters far apart."""
    if values.min() < 1000 or np.median(values) < 10_000 or not _whole(values):
        return None
    gaps = np.diff(np.unique(values))
    if 8 <= len(gaps) < 0.9 * len(values) and np.mean(gaps <= 2) > 0.25 and np.sum(gaps > 500) > 1:
        return Guess(role_for("identifier", values), "postal", False)
    return None


def _throughout(column: Floats, name: str, first: bool) -> Guess | None:
    for values in (column[:_TOP], column)[: 1 + (len(column) > _TOP)]:
        known = values[~np.isnan(values)]
        if len(known) < max(6, 0.9 * len(values)):
            return None
        if np.ptp(known) == 0 and len(values) < len(column):
            continue  # the first group may be a long one
        guess = _in_runs(known, name) or _in_cycles(known, name) or _in_steps(known, name, first)
        guess = _in_rounds(known, guess)
        if guess is None:
            return None
    return guess


def _whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def _runs(values: Floats) -> tuple[Floats, Indices]:
    """Each run of one value: that value, and its length."""
    starts = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    return values[starts], np.diff(starts, append=len(values))


def _counts_up(levels: Floats) -> bool:
    return levels[0] in (0, 1) and bool((np.diff(levels) == 1).all())


def _in_runs(values: Floats, name: str) -> Guess | None:
    """1 1 1 2 2 2 3 3 3"""
    levels, lengths = _runs(values)
    if len(levels) < 2 or np.median(lengths) < 2 or len(np.unique(levels)) < len(levels):
        return None
    even = np.ptp(lengths[: max(2, len(lengths) - 1)]) == 0
    counted = _counts_up(np.sort(levels))
    long = len(levels) <= _FEW and lengths.mean() >= 3 and lengths.min() > 1
    short, usual = np.quantile(lengths, [0.25, 0.75])
    long |= len(levels) <= 10 * _FEW and short >= max(3, 0.7 * usual)  # a panel that lost rows
    ordered = (np.diff(levels) > 0).all() or (np.diff(levels) < 0).all()
    if not (counted or (even and (ordered or _whole(levels))) or (long and _whole(levels))):
        return None
    # 0, 1, 2 may be doses, and 1 to 5 in runs of any length a rating that the rows are sorted by.
    exact = counted and even and levels[0] == 1 and len(levels) > 2
    sure = bool(exact or (_whole(levels) and hints_at_codes(name)))
    return Guess("group" if len(levels) <= 10 * _FEW else "ignored", "runs", sure)


def _in_cycles(values: Floats, name: str) -> Guess | None:
    """1 2 3 1 2 3 4 1 2, or 5 5 9 9 5 5 9 9"""
    levels, lengths = _runs(values)
    again = np.flatnonzero(levels == levels[0])
    if len(again) < 2 or again[1] >= len(levels) - 1:
        return None
    period = again[1]
    regular = np.ptp(lengths[:-1]) == 0 and (levels[period:] == levels[:-period]).all()
    regular &= len(levels) >= 2 * period and len(values) >= 8
    rises = np.diff(values) == 1
    restarts = values[0] in (0, 1) and (rises | (values[1:] == values[0])).all()
    if restarts and values.max() > values[0] + 1 and rises.sum() >= max(6, len(values) / 2):
        sure = bool(values[0] == 1 or hints_at_codes(name))
        return Guess(role_for("identifier", values), "restarts", sure)
    if regular and _whole(levels) and hints_at_codes(name):
        return Guess(role_for("identifier", values), "restarts")
    return Guess("group" if period <= _FEW else "ignored", "design", False) if regular else None


def _in_rounds(values: Floats, otherwise: Guess | None) -> Guess | None:
    """1 1 2 2 ... 29 29 1 1 2 2: many judges or plots, each with a run of rows in each round."""
    levels, lengths = _runs(values)
    distinct, rounds = np.unique(levels, return_counts=True)
    if not 10 < len(distinct) < len(levels) or np.ptp(distinct) >= 2 * len(distinct):
        return otherwise
    usual = np.median(lengths)
    if usual < 2 or np.mean(lengths == usual) < 0.8 or not _whole(distinct):
        return otherwise
    if np.ptp(rounds) > 1:  # the ages of people who have a run each
        return otherwise
    counted = distinct[0] == 1 and np.mean(np.diff(levels) == 1) > 0.8
    sure = bool(counted or (otherwise and otherwise.sure))
    return Guess("group" if len(distinct) <= 10 * _FEW else "ignored", "runs", sure)


def _in_steps(values: Floats, name: str, first: bool) -> Guess | None:
    """1001 1003 1005, or each number once in any order."""
    steps, whole = np.diff(values), _whole(values)
    if steps[0] and np.allclose(steps, steps[0], rtol=1e-6, atol=0):
        # Doses, depths and times are multiples of their step, and begin near zero.
        far = whole and steps[0] > 0 and values[0] > 50 * steps[0] and values[0] % 5 != 0
        sure = bool(whole and (hints_at_codes(name) or (first and far)))
        return Guess("label", "steps", sure)
    if not whole or len(values) < 8 or len(np.unique(values[:_TOP])) < len(values[:_TOP]):
        return None
    shuffled = np.ptp(values) == len(values) - 1
    # Whole numbers that stay within a hundredth of their size are no amounts.
    serial = values.min() > 1000 and np.ptp(values) < values.min() / 100
    listed = (steps > 0).all() and np.median(steps) <= 10
    if first and (shuffled or serial or listed or (hints_at_codes(name) and (steps > 0).all())):
        return Guess("label", "serial", hints_at_codes(name))
    return None


def _lone_codes(numbers: Floats, names: Sequence[str], columns: Indices) -> dict[int, Guess]:
    """A few small codes in any order, before or after measurements that are nothing like them."""
    top = numbers[:_TOP, columns]
    small = ~((top != np.rint(top)) & ~np.isnan(top) | (top < -1) | (top > 12)).any(axis=0)
    measured = np.flatnonzero(~small)
    if len(measured) < 3 or small.sum() > 2 or small[measured[0] : measured[-1]].any():
        return {}
    found = {}
    for column in columns[small].tolist():
        values = numbers[:, column][~np.isnan(numbers[:, column])]
        levels, uses = np.unique(values, return_counts=True)
        if len(levels) < 2 or _on_an_axis(names, column) or _in_long_series(names, column):
            continue
        # Counts thin out towards their greatest value, as groups do not.
        balanced = uses.min() >= max(3, uses.max() / 4)
        balanced &= " " not in what_is_counted(names[column])
        hinted = hints_at_codes(names[column])
        if _counts_up(levels) and len(levels) <= len(values) / 2 and (balanced or hinted):
            found[column] = Guess("group", "codes", hinted)
    return found
