import numpy as np
import pytest

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.frontend.plan import SeriesPlan, read_for_plan
from hmm_tui.series.order import order_rows
from hmm_tui.series.roles import Roles, resolve_roles, suggest_roles
from hmm_tui.support.progress import silently


@pytest.mark.parametrize(
    ("sample", "roles"),
    [
        ("synthetic-wearable.csv", Roles(("heart_rate", "movement", "tilt"), label="activity")),
        ("synthetic-knee.csv", Roles(("knee_angle",))),
        ("synthetic-gestures.csv", Roles(("speed_x", "speed_y"), "", "gesture")),
        ("activity.txt", Roles(("symbol",))),
    ],
)
def test_roles_are_suggested(sample, roles):
    assert suggest_roles(read_series(TextSource.of_path(sample_path(sample)))) == roles


@pytest.mark.parametrize(
    ("names", "offsets"),
    [
        ("a,a,a,b,b,b", [0, 3, 6]),
        ("a,,,b,,", [0, 3, 6]),
        ("a,b,a,b,a,a", [0, 4, 6]),
        ("1,1,1,2,2,2,1,1,1", [0, 3, 6, 9]),
    ],
)
def test_rows_are_grouped_into_sequences(names, offsets):
    text = "take,x\n" + "".join(f"{name},1.5\n" for name in names.split(","))
    table = read_series(TextSource.of_text(text), ["x"])
    assert order_rows(table, [], "", "take").offsets.tolist() == offsets


RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=60).round(2)
RISING = np.abs(NOISE).cumsum().round(2)
COUNTS = RANDOM.poisson(4, 60)
ROWS = np.arange(60)
DAYS = np.datetime64("2024-01-01") + ROWS


def resolve(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    table = read_series(TextSource.of_text("".join(",".join(map(str, row)) + "\n" for row in rows)))
    return resolve_roles([table], Roles())


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("name", "values", "is_observed"),
    [
        ("count", COUNTS, True),
        ("temperature", 20 + RISING, True),
        ("steps", COUNTS.cumsum(), True),
        ("km per hour", RISING, True),
        ("speed_ms", RISING, True),
        ("T (°C)", RISING, True),
        ("reaction time", np.abs(NOISE), True),
        ("index", 100 + NOISE, True),
        ("n", COUNTS, True),
        ("offset", 1e9 + NOISE, True),
        ("rain_day", COUNTS * (COUNTS > 6), True),
        ("constant", [5] * 60, False),
        ("time", RISING, False),
        ("Dauer (s)", RISING, False),
        ("t", ROWS % 3, False),
        ("elapsedMs", COUNTS.cumsum(), False),
        ("Year", 1900 + COUNTS, False),
        ("logged", 1_700_000_000 + COUNTS.cumsum(), False),
        ("logged", 1_700_000_000_000 + COUNTS.cumsum(), False),
        ("weekday", ROWS // 4 % 7, False),
        ("uptime", COUNTS.cumsum(), False),
        ("packet", 5000 + ROWS, False),
        ("frame", (COUNTS + 1).cumsum(), False),
        ("anno", 1900 + ROWS, False),
        ("whatever", ROWS % 20 + 1, False),
        ("a", (ROWS / 30).round(3), False),
        ("frame no", 500 + 2 * ROWS, False),
        ("Unnamed: 0", RANDOM.permutation(60), False),
        ("userID", COUNTS, False),
        ("trial", ROWS // 10 % 3, False),
        ("mouse", ROWS // 15 + 1, False),
        ("who", [f"s{row // 20}" for row in ROWS], False),
        ("key", [f"{row * 7919:x}z" for row in ROWS], False),
    ],
)
def test_what_is_observed(name, values, is_observed, is_first):
    pairs = [(name, values), ("x", NOISE[::-1])]
    assert (name in resolve(dict(pairs if is_first else pairs[::-1])).roles.columns) == is_observed


@pytest.mark.parametrize(
    ("columns", "lengths"),
    [
        ({"": ROWS, "date": DAYS[ROWS % 20], "fund": np.repeat(["a", "b", "c"], 20)}, [20] * 3),
        ({"date": DAYS[ROWS // 4], "shop": ROWS % 2, "item": ROWS // 2 % 2 + 7}, [15] * 4),
        ({"date": DAYS[ROWS // 20], "hour": ROWS % 20}, [60]),
        ({"date": DAYS[ROWS // 20], "t": ROWS % 20 / 10}, [20] * 3),
        ({"time": [f"{(23 + row // 30) % 24}:{row % 30 * 2:02}" for row in ROWS]}, [60]),
        ({"id": ROWS // 3, "born": DAYS[ROWS // 3], "week": ROWS % 3}, [3] * 20),
        ({"subject": ROWS // 30, "trial": ROWS // 10 % 3, "ms": ROWS % 10 * 20}, [10] * 6),
        ({"date": DAYS, "session": ROWS // 10 % 2, "patient": COUNTS}, [60]),
        ({"MMWR Year": 2020 + ROWS // 20, "MMWR Week": ROWS % 20 + 1}, [60]),
        ({"date": DAYS[ROWS // 5], "Set Order": ROWS % 5 + 1}, [60]),
        ({"date": DAYS[ROWS // 4], "lat": ROWS % 2 / 4, "lon": ROWS // 2 % 2 / 4}, [15] * 4),
    ],
)
def test_sequences_follow_the_ids_and_the_clock(columns, lengths):
    (order,) = resolve(columns | {"x": NOISE}).orders
    assert np.diff(order.offsets).tolist() == lengths
    assert order.rows is None or all(
        (np.diff(r) > 0).all() for r in np.split(order.rows, order.offsets[1:-1])
    )


@pytest.mark.parametrize(
    "times",
    [
        [f"18.{row // 2 + 10}.{row % 2 * 30:02}" for row in ROWS],
        [f"{1960 + row}-{(61 + row) % 100:02}" for row in ROWS],
        np.datetime64("2024-01-01T00:00") + 10 * ROWS,  # None is the end of summer time.
    ],
)
def test_shuffled_times_are_put_in_order(times):
    for seed in range(20):
        rows = np.random.default_rng(seed).permutation(60)
        (order,) = resolve({"time": np.array(times)[rows], "x": NOISE}).orders
        assert rows[order.rows].tolist() == ROWS.tolist()


def test_the_train_form_asks_what_the_table_leaves_open(tmp_path):
    path = tmp_path / "visits.csv"
    rows = (f"{'Ann' if row < 30 else 'Bo'};{3 + row % 5},{row + 100}\n" for row in ROWS)
    path.write_text("seal;visits\n" + "".join(rows))
    plan = SeriesPlan(path, read_for_plan(path), "table")
    plan.answers["Learn"] = ["without labels"]
    for answer in ("seal", "point"):
        (question,) = (question for question in plan.questions() if question.is_open)
        question.accept([answer])
    assert not any(question.is_open for question in plan.questions())
    outcome = plan.work()(silently)
    assert "2 sequences" in outcome.notes[0]
    assert outcome.model.hmm.emission.centres.min() > 3000


@pytest.mark.parametrize("name", ["PtID", "track", "batch"])
@pytest.mark.parametrize("by_time", [False, True])
@pytest.mark.parametrize(("ids", "hour"), [((101, 205, 317), ""), ((1, 2, 3), " 08:30")])
def test_things_recorded_side_by_side_are_no_part_of_the_clock(name, by_time, ids, hour):
    rows = [(each, f"2023-03-{day:02}{hour}") for each in ids for day in range(1, 29)]
    if by_time:
        rows.sort(key=lambda row: row[1])
    values = np.random.default_rng(0).normal(size=len(rows))
    lines = (f"{each},{when},{x:.3f}\n" for (each, when), x in zip(rows, values, strict=True))
    table = read_series(TextSource.of_text(f"{name},when,x\n" + "".join(lines)))
    assert order_rows(table, [], "", "", may_ask=True).offsets.tolist() == [0, 28, 56, 84]
