"""The claims about a process over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from pca_explorer.analysis.timeline import first_alarm, timeline
from pca_explorer.topics.time_words import blamed
from tests.claims.claims import claim
from tests.claims.planted import Trial
from tests.data import analysed, source

KINDS = ("clean", "skewed", "gappy", "typo")
LONG = ("tall",)
_WARM_UP = 500


@dataclass(frozen=True)
class Log(Trial):
    """Each row is like the last: in the factors and, in every other table, in the noise too."""

    memory: float = 0

    def _draw(self, random, rows, width, clustered=True):
        kept = self.memory * (width == 2 or self.seed % 2)
        shocks = super()._draw(random, rows + _WARM_UP, width, clustered)
        return lfilter([np.sqrt(1 - kept**2)], [1, -kept], shocks, axis=0)[_WARM_UP:]

    def timed(self, fault=None):
        """`fault` gives the deviations to add to v3, from the rows since seven tenths of them."""
        frame = self.table("log")
        if fault:
            since = np.arange(self.rows) - self.rows * 7 // 10
            usual = self.table("long", 5000, dirty=False)["v3"].std()
            frame["v3"] += usual * np.where(since < 0, 0, fault(since))
        return frame.assign(when=pd.date_range("2026-03-01", periods=self.rows, freq="3min"))

    def halves(self, fault=None):
        frame, half = self.timed(fault), self.rows // 2
        return analysed(frame[:half], new_rows=source(frame[half:]))

    def misdated(self, fault, late):
        result = self.halves(fault)
        if not -20 <= (first_alarm(result) or np.inf) - 1 - self.rows // 5 <= late:
            return True
        line = timeline(result)
        return blamed(result, line, line.alarms[0])[0].column != "v3"


def of_logs(wording, shapes=LONG, kinds=("clean", "typo")):
    """Counted at correlations of 0, 0.8 and 0.95 from row to row in turn, and apart at 0.99."""

    def register(count):
        def at(*memories):
            def counted(trial):
                memory = memories[trial.seed // 2 % len(memories)]
                log = Log(trial.shape, trial.kind, trial.seed, memory)
                return count(log) if trial.shape in shapes else None

            return counted

        claim(wording, promised=LONG, kinds=kinds)(at(0.95, 0.8, 0))
        claim(f"{wording}, in a very slow process", promised=(), kinds=("clean",))(at(0.99))

    return register


@of_logs("Calm new rows raise an alarm", (*LONG, "short"), KINDS)
def _(log):
    return first_alarm(log.halves()) is not None


@of_logs("A calm log with no reference raises an alarm", (*LONG, "short"), KINDS)
def _(log):
    return bool(timeline(analysed(log.timed())).alarms)


@of_logs("A step of 5 deviations is missed, dated 20 rows off, or put on another variable")
def _(log):
    return log.misdated(lambda since: 5, late=20)


@of_logs("The same for a drift, by the time that it has reached 5 deviations")
def _(log):
    return log.misdated(lambda since: since / 20, late=100)


@claim("Rows in no order, with a date each, are taken for a series", kinds=("clean",))
def _(trial):
    days = trial.random("dates").integers(0, 700, trial.rows)
    dates = np.datetime64("2020-01-01") + days.astype("m8[D]")
    return timeline(analysed(trial.table("structured").assign(when=dates))) is not None
