from datetime import UTC, datetime, timedelta

import pytest

from hmm_tui.formats.tables.table import ColumnKind
from hmm_tui.support.errors import InputError

MOMENTS = [
    datetime(1999, 12, 25, tzinfo=UTC) + timedelta(hours=37 * n, seconds=n) for n in range(60)
]


def column(read, cells):
    return read("when,x\n" + "".join(f'"{cell}",1.5\n' for cell in cells)).columns[0]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M:%S.250Z",
        "%Y-%m-%d %H:%M:%S+05:30",
        "%Y/%m/%d",
        "%d/%m/%Y %H:%M",
        "%m/%d/%y %I:%M:%S %p",
        "%H:%M %d/%m/%Y",
        "%d.%m.%Y",
        "%y-%m-%d",
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%a %b %d %H:%M:%S %Y",
        "%d/%b/%Y:%H:%M:%S -0700",
        "ngày %d tháng %m năm %Y",
        "%Y-%m",
        "%b %Y",
        "%b-%y",
        "%Y%m%dT%H%M%S",
    ],
)
def test_dates_are_read_as_the_standard_library_reads_them(read, form):
    moments = MOMENTS[5:] if form == "%y-%m-%d" else MOMENTS
    cells = [moment.strftime(form) for moment in moments]
    for fixed, field in ((".250Z", ".%f%z"), ("+05:30", "%z"), ("-0700", "%z")):
        form = form.replace(fixed, field)
    parsed = [datetime.strptime(cell, form) for cell in cells]
    found = column(read, cells)
    assert found.kind is ColumnKind.DATES
    assert found.numbers().tolist() == [
        t.replace(tzinfo=t.tzinfo or UTC).timestamp() for t in parsed
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ["2023Q4", "2024Q1"],
        ["Q4 2023", "Q1 2024"],
        ["2024-W09", "2024-W10"],
        ["31 Dec", "1 Jan", "2 Jan"],
    ],
)
def test_quarters_weeks_and_days_with_no_year_are_in_order(read, cells):
    first, second, *_ = column(read, cells).numbers()
    assert first < second


def test_durations_are_seconds(read):
    found = column(read, ["6:30", "1:02:03", "0:00:01,5", "2 days 00:00:01", "1:05 PM"])
    assert found.kind is ColumnKind.DURATIONS
    assert found.numbers().tolist() == [390, 3723, 1.5, 172_801, 47_100]


def test_a_word_among_dates_is_named(read):
    with pytest.raises(InputError, match="line 3, column 'when': 'soon' isn't a date"):
        column(read, ["2024-01-01", "soon", "2024-01-03", "2024-01-04"]).numbers()


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["sun", "rain", "sun"], "SYMBOLS"),
        (["1A", "2C", "3F", "1A"], "SYMBOLS"),
        (["F", "F"], "SYMBOLS"),
        (["True", "FALSE", ""], "FLAGS"),
        (["có", "không"], "FLAGS"),
        (["5", "5"], "COUNTS"),
        (["-5", "1.5"], "NUMBERS"),
        (["", "NA"], "EMPTY"),
    ],
)
def test_the_cells_give_the_type(read, cells, kind):
    assert column(read, cells).kind is ColumnKind[kind]
