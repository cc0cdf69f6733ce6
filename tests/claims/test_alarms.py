"""Claims about a process over time. `python -m tests.claims.test_alarms 200` prints their rates."""

import sys

import numpy as np
import pytest

from pca_explorer.analysis.timeline import first_alarm, timeline
from pca_explorer.topics.time_words import blamed
from tests.data import analysed
from tests.logs import checked, log

DAY = 480
MEMORIES = (0.0, 0.8, 0.95)  # the correlation of each row with the next


def days(count, seed, memory):
    return log(count * DAY, seed, memory, noise_memory=memory * (seed % 2))


def calm_day(seed, memory):
    """A calm day raises an alarm against the day before"""
    return first_alarm(checked(days(2, seed, memory), DAY)) is not None


def calm_table(seed, memory):
    """Two calm days in one table raise an alarm"""
    return bool(timeline(analysed(days(2, seed, memory))).alarms)


def _misdated(seed, memory, fault, late):
    frame = days(2, seed, memory)
    frame.loc[DAY + 200 :, "sensor 3"] += fault
    result = checked(frame, DAY)
    if not 201 - 20 <= (first_alarm(result) or 0) <= 201 + late:
        return True
    line = timeline(result)
    return blamed(result, line, line.alarms[0])[0].column != "sensor 3"


def step(seed, memory):
    """A step of 5 deviations is not dated within 20 rows, or another variable is named first"""
    return _misdated(seed, memory, 5, late=20)


def drift(seed, memory):
    """The same for a drift of one deviation in 20 rows, within 60 rows"""
    return _misdated(seed, memory, np.arange(DAY - 200) / 20, late=60)


def unrelated(seed, memory):
    """Rows in no order, with a date each, are taken for a series"""
    frame, random = log(DAY, seed, memory), np.random.default_rng(seed)
    frame["when"] = np.datetime64("2020-01-01") + random.integers(0, 700, DAY)
    return timeline(analysed(frame)) is not None


CLAIMS = (calm_day, calm_table, step, drift, unrelated)


@pytest.mark.parametrize("claim", CLAIMS)
def test_it_is_false_in_at_most_one_case_in_ten(claim):
    assert np.mean([claim(seed, MEMORIES[seed % 3]) for seed in range(12)]) <= 0.1


if __name__ == "__main__":
    for each in CLAIMS:
        seeds = range(int(sys.argv[1]))
        rates = [np.mean([each(seed, memory) for seed in seeds]) for memory in (*MEMORIES, 0.99)]
        print(f"| {each.__doc__} |", " | ".join(f"{100 * rate:.0f}" for rate in rates), "|")
