from datetime import date, datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.analysis.timeline import offered_times
from pca_explorer.choices import Project, Source
from pca_explorer.topics import time_words
from tests.data import analysed, animals

TIMES = pd.date_range("2026-02-20 00:00:00", periods=40, freq="731min")


def read(cells, **more):
    result = analysed(animals(len(cells)).assign(when=cells, **more))
    return (times := offered_times(result)) and pd.to_datetime(times.values, unit="ms")


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.000Z", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M"),
        *("%d.%m.%y %H.%M.%S", "%m/%d/%Y %I:%M %p", "%d-%b-%y %H:%M:%S", "%B %d, %Y, %I:%M%p"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%d/%b/%Y:%H:%M:%S +0100", "%Y-%m-%d %H:%M:%S+05:30"),
    ],
)
def test_times_in_their_usual_spellings(spelling):
    assert (read(TIMES.strftime(spelling)) == TIMES).all()


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%y", "%m/%d/%Y", "%d %B %Y", "%Y%m%d"])
def test_days_alone_and_with_the_time_in_the_next_column(spelling):
    assert (read(TIMES.strftime(spelling)) == TIMES.floor("D")).all()
    assert (read(TIMES.strftime(spelling), at=TIMES.strftime("%H:%M")) == TIMES).all()


@pytest.mark.parametrize("spelling", ["%Y-%m", "%b %Y", "%b-%y"])
def test_months(spelling):
    months = pd.date_range("2019-01-01", periods=40, freq="MS")
    assert (read(months.strftime(spelling)) == months).all()


def test_summer_time_and_midnight_do_not_turn_the_clock_back():
    zoned = pd.date_range("2026-10-25", periods=12, freq="30min", tz="Europe/Berlin")
    for cells in (zoned.astype(str), TIMES[0] + pd.to_timedelta(range(1320, 1680, 30), "min")):
        written = cells if cells.dtype != TIMES.dtype else cells.strftime("%H:%M")
        assert (np.diff(read(written)) == pd.Timedelta("30min")).all()


def test_a_workbook_with_days_and_times():
    cells, book = [date(2026, 3, 1), *(datetime(2026, 3, 1, h, 30) for h in range(9))], BytesIO()
    animals(10).assign(when=cells).to_excel(book, index=False, engine="xlsxwriter")
    times = offered_times(run(Project(Source("log.xlsx", book.getvalue()))))
    assert (pd.to_datetime(times.values, unit="ms") == pd.to_datetime(cells)).all()


def test_versions_are_no_dates_and_a_stray_cell_is_a_gap():
    assert read([f"1.{n % 9}.{n % 7}" for n in range(40)]) is None
    found = read(["pending", *TIMES.strftime("%d/%m/%Y %H:%M")[1:]])
    assert found.isna().tolist() == [True] + [False] * 39 and found[-1] == TIMES[-1]


def test_day_or_month_is_asked_only_when_both_fit():
    frame = animals(10).assign(when=[f"03/{day:02}/2026" for day in range(1, 11)])
    (asked,) = time_words.notices(result := analysed(frame))
    assert asked.severity == "warning" and "“03/01/2026” was read as 1 March 2026" in asked.message
    assert [each.label for each in asked.remedies] == ["That is right", "It is 3 January 2026"]
    other = run(result.project.changed(asked.remedies[1].changes), result)
    assert offered_times(other).said(offered_times(other).values[-1]) == "3 October 2026"
    assert [each.severity for each in time_words.notices(other)] == ["routine"]
    frame.loc[9, "when"] = "03/13/2026"
    assert time_words.notices(analysed(frame)) == []
