from datetime import date, datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from pca_explorer.analysis.run import run
from pca_explorer.analysis.timeline import offered_times
from pca_explorer.choices import Project, Source
from pca_explorer.topics import time_words
from tests.data import analysed, animals, source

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
    for clock in ("%H:%M", "%H.%M.%S"):
        assert (read(TIMES.strftime(spelling), at=TIMES.strftime(clock)) == TIMES).all()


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


@pytest.mark.parametrize(
    ("spelling", "months"),
    [
        ("{0.day}. {1} {0.year} {0:%H:%M}", ("Februar", "März")),
        ("Fr., {0.day}. {1} {0.year} {0:%H:%M}", ("Feb.", "Mrz.")),
        ("{0.day} {1} {0.year} {0:%H:%M}", ("févr.", "mars")),
        ("{0.day} de {1} de {0.year} {0:%H:%M}", ("febrero", "marzo")),
        ("{0.day}-{1}-{0:%y %H:%M}", ("feb", "mrt")),
    ],
)
def test_month_names_in_other_languages(spelling, months):
    assert (read([spelling.format(each, months[each.month - 2]) for each in TIMES]) == TIMES).all()


def test_quarters_and_counts_of_seconds_or_days():
    quarters = pd.period_range("2015Q3", periods=40, freq="Q")
    for spelling in ("%YQ%q", "Q%q %Y"):
        assert (read(quarters.strftime(spelling)) == quarters.start_time).all()
    seconds = (TIMES - pd.Timestamp(0)).total_seconds()
    for counts in (seconds, 1000 * seconds, 46_073 + np.arange(40) * 731 / 1440):
        assert (read([None] * 40, timestamp=counts) == TIMES).all()
    assert read([None] * 40, id=seconds) is None


def test_a_word_that_begins_like_a_month_is_none_and_an_unknown_month_is_told():
    for word in ("Marker", "Set"):
        assert read([f"{word} {n}" for n in range(10, 50)]) is None
    result = analysed(animals(20).assign(when=[f"{day} marca 2026" for day in range(1, 21)]))
    (told,) = time_words.notices(result)
    assert "marca 2026” in when could not be read" in told.message and "German" in told.message
    assert time_words.notices(analysed(animals())) == []


def test_new_rows_in_another_spelling_are_asked_about():
    new = source(animals(5).assign(when=[f"04/0{day}/2026" for day in range(1, 6)]))
    (asked,) = time_words.notices(result := analysed(animals(40).assign(when=TIMES), new_rows=new))
    other = run(result.project.changed(asked.remedies[1].changes), result)
    assert "read as 4 January 2026" in time_words.notices(other)[0].message
