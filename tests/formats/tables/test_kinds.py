import numpy as np
import pytest

from hmm_tui.formats.tables.table import ColumnKind

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=60).round(2)
RISING = np.abs(NOISE).cumsum().round(2)
COUNTS = RANDOM.poisson(4, 60)
ROWS = np.arange(60)


def kind(read, name, values, *, first=True):
    rows = [(name, "x"), *zip(values, np.resize(NOISE, len(values)), strict=True)]
    text = "".join(f'"{a}","{b}"\n' if first else f'"{b}","{a}"\n' for a, b in rows)
    return read(text).columns[0 if first else 1].kind


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("acc", NOISE, "NUMBERS"),
        ("count", COUNTS, "COUNTS"),
        ("temperature", 20 + RISING, "NUMBERS"),
        ("steps", COUNTS.cumsum(), "COUNTS"),
        ("km per hour", RISING, "NUMBERS"),
        ("speed_ms", RISING, "NUMBERS"),
        ("T (°C)", RISING, "NUMBERS"),
        ("reaction time", np.abs(NOISE), "NUMBERS"),
        ("index", 100 + NOISE, "NUMBERS"),
        ("n", COUNTS, "COUNTS"),
        ("offset", 1e9 + NOISE, "NUMBERS"),
        ("rain_day", COUNTS * (COUNTS > 6), "COUNTS"),
        ("constant", [5] * 60, "COUNTS"),
        ("weather", ["sun", "rain", "sun"] * 20, "SYMBOLS"),
        ("seat", ["1A", "2C", "3F", "1A"] * 15, "SYMBOLS"),
        ("nothing", ["", "NA"] * 30, "EMPTY"),
        ("time", RISING, "TIME"),
        ("Dauer (s)", RISING, "TIME"),
        ("t", ROWS % 3, "TIME"),
        ("elapsedMs", COUNTS.cumsum(), "TIME"),
        ("Year", 1900 + COUNTS, "TIME"),
        ("logged", 1_700_000_000 + COUNTS.cumsum(), "TIME"),
        ("logged", 1_700_000_000_000 + COUNTS.cumsum(), "TIME"),
        ("weekday", ROWS // 4 % 7, "TIME"),
        ("uptime", COUNTS.cumsum(), "TIME"),
        ("packet", 5000 + ROWS, "INDEX"),
        ("frame", (COUNTS + 1).cumsum(), "INDEX"),
        ("anno", 1900 + ROWS, "INDEX"),
        ("whatever", ROWS % 20 + 1, "INDEX"),
        ("frame no", 500 + 2 * ROWS, "INDEX"),
        ("Unnamed: 0", RANDOM.permutation(60), "INDEX"),
        ("userID", COUNTS, "ID"),
        ("trial", ROWS // 10 % 3, "ID"),
        ("mouse", ROWS // 15 + 1, "ID"),
        ("who", [f"s{row // 20}" for row in ROWS], "ID"),
        ("key", [f"{row * 7919:x}z" for row in ROWS], "ID"),
    ],
)
def test_what_a_column_looks_like(read, name, values, expected, first):
    assert kind(read, name, values, first=first) is ColumnKind[expected]


@pytest.mark.parametrize(
    "stamp",
    [
        "2024-01-31",
        "2024-01-31T10:00:00.250Z",
        "2024-01-31 10:00:00+05:30",
        "2024/01/31",
        "31/01/2024 10:00",
        "1/31/24 10:00:00 PM",
        "31.01.2024",
        "31 Jan 2024",
        "31-Jan-24",
        "January 31, 2024",
        "Wed, 31 Jan 2024 10:00:00 GMT",
        "2024-01",
        "Jan 2024",
        "2024Q1",
        "20240131T100000",
        "10:00",
        "0:00:01,5",
        "0 days 00:00:01",
    ],
)
def test_dates_and_times_are_never_readings(read, stamp):
    assert kind(read, "when", [stamp] * 5) is ColumnKind.TIME


def test_even_steps_are_a_clock_in_the_first_column_or_from_0_and_else_a_ramp(read):
    assert kind(read, "a", (ROWS / 30).round(3), first=False) is ColumnKind.INDEX
    thirtieths = (20 + ROWS / 30).round(3)
    assert kind(read, "a", thirtieths) is ColumnKind.INDEX
    assert kind(read, "a", thirtieths, first=False) is ColumnKind.NUMBERS


def test_a_lone_column_is_the_reading_whatever_its_shape(read):
    assert read("time\n" + "".join(f"{row}\n" for row in ROWS)).columns[0].kind.is_reading


def test_the_repetition_number_beside_real_angles_is_no_sensor(read, data):
    table = read((data / "reps" / "squat.csv").read_text(encoding="utf-8"))
    readings = [column.name for column in table.columns if column.kind.is_reading]
    assert readings == ["hip_l", "hip_r", "knee_l", "knee_r"]
