"""Ordinary tables that were once misread, through the commands with default settings."""

import csv
import gzip
import io
import shlex
import tracemalloc
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.frontend.live import follow

TABLES = Path(__file__).parent / "tables"
KNEE = sample_path("synthetic-knee.csv")
QUICKLY = ("--states", 2, "--restarts", 1, "--iterations", 2, "--force", "-o", "m", "--json")
MARKERS = [f"{part} {axis}" for part in ("nose", "tail") for axis in ("x", "y", "likelihood")]


@pytest.fixture
def read(run):
    """The frames, sequences and columns that training finds."""

    def read(*arguments):
        (report,) = run("train", *arguments, *QUICKLY).objects
        return report["frames"], report["sequences"], report["columns"]

    return read


@pytest.fixture
def answers(refusal):
    """The arguments of each command that a question offers."""

    def answers(*arguments):
        lines = [line.strip() for line in refusal(*arguments).splitlines()]
        return [shlex.split(line)[1:] for line in lines if line.startswith("hmm-tui ")]

    return answers


@pytest.mark.parametrize(
    ("file", "frames", "sequences", "columns"),
    [
        ("subject-trial", 12, 3, ["rt"]),
        ("sensor-id-interleaved", 80, 2, ["temp"]),
        ("tickers-different-start", 120, 2, ["close"]),
        ("session-id-short-sessions", 120, 60, ["page"]),
        ("concatenated-files", 45, 3, ["x", "y"]),
        ("patient-count", 120, 1, ["patient", "beds"]),
        ("T-temperature", 120, 1, ["T", "P"]),
        ("dose", 120, 1, ["dose", "bp"]),
        ("activity-counts", 120, 1, ["activity", "light"]),
        ("true-false", 120, 1, ["door_open", "motion", "temp"]),
        ("sorted-by-reading", 80, 1, ["Steps", "SedentaryMinutes"]),
        ("running-total", 120, 1, ["total_cases"]),
        ("pace", 120, 1, ["pace", "hr"]),
        ("volume-12M", 120, 1, ["Price", "Vol."]),
        ("start-end", 120, 2, ["depth"]),
        ("yyyymmdd", 120, 1, ["sales"]),
        ("footer-total-sales", 20, 1, ["sales"]),
        ("yfinance", 120, 1, ["Close", "High", "Low", "Open", "Volume"]),
        ("deeplabcut", 80, 1, MARKERS),
    ],
)
def test_training_finds_the_frames_sequences_and_columns(read, file, frames, sequences, columns):
    assert read(TABLES / f"{file}.csv") == (frames, sequences, columns)


@pytest.mark.parametrize(
    "file", ["newest-first-unix", "newest-first-quarter", "dates-shuffled", "sorted-by-reading"]
)
def test_a_table_in_any_order_gives_the_model_of_the_sorted_one(train, tmp_path, file):
    header, *lines = (TABLES / f"{file}.csv").read_text().splitlines()
    (tmp_path / "sorted.csv").write_text("\n".join([header, *sorted(lines)]))
    models = [
        hmm_tui.load(train(path, "--states", 2, *options)[0]).hmm
        for path, options in (
            (TABLES / f"{file}.csv", ()),
            (tmp_path / "sorted.csv", ("--time", "none")),
        )
    ]
    assert np.array_equal(models[0].transitions, models[1].transitions)


@pytest.mark.parametrize(
    ("file", "paths"),
    [
        ("one-subject-backwards", [["straight", "bent"]] * 2),
        ("expiry-date", [["straight", "bent"]]),
        ("run-flag", [["straight", "bent"] * 6]),
    ],
)
def test_decoding_follows_the_clock(run, file, paths):
    found = run("decode", TABLES / f"{file}.csv", "-m", "knee", "--segments", "--json").objects
    assert [[segment["state"] for segment in each["segments"]] for each in found] == paths


def test_years_and_months_are_one_clock_and_segments_have_its_times(rows):
    segments = rows("decode", TABLES / "years-desc-months-asc.csv", "-m", "knee", "--segments")
    assert (segments[0]["from_time"], segments[-1]["to_time"]) == ("2022 1", "2024 12")


def test_the_time_column_is_remembered_and_can_be_overruled(table, train, run):
    file = table(a=range(40), b=range(40, 0, -1), x=np.repeat([0, 9], 20) + np.arange(40) % 3 / 10)
    model, _ = train(file, "--states", 2, "--time", "b", "--columns", "x")
    for options, first in (
        ((), "state2"),
        (("--time", "a"), "state1"),
        (("--time", "none"), "state1"),
    ):
        assert run("decode", file, "-m", model, "--json", *options).objects[0]["states"][0] == first


def test_short_labels_keep_their_case(train):
    model, _ = train(TABLES / "short-labels.csv", "--label", "label")
    assert hmm_tui.load(model).states == ("AA", "Aa", "aa")


@pytest.mark.parametrize(
    ("file", "symbols"), [("plus-minus-zero.csv", "+-0"), ("letters.txt", "ABCDGT")]
)
def test_symbols_are_neither_numbers_nor_bases(train, file, symbols):
    assert set(hmm_tui.load(train(TABLES / file, "--states", 2)[0]).symbols) == set(symbols)


@pytest.mark.parametrize(
    ("file", "same"), [("rna.fa", "ATGCGCGCATAT"), ("masked-x.fa", "ATGCNNNNGCGCAT")]
)
def test_u_is_t_and_x_is_a_gap(run, file, same):
    scores = [
        run("score", each, "-m", "dna", "--json").objects[0] for each in (TABLES / file, same)
    ]
    assert scores[0]["log_likelihood"] == scores[1]["log_likelihood"]


def test_a_last_row_labelled_max_is_a_frame(table, run):
    file = table(effort=["low"] * 5 + ["high"] * 5 + ["max"], x=np.arange(11) ** 2)
    assert run("train", file, "--label", "effort", "-o", "m", "--json").objects[0]["frames"] == 11


def test_scaled_numbers_and_paces_have_their_values(table, train):
    file = table(volume=["980K", "1.5M", "2B", "20"] * 3, pace=["6:30", "4:10"] * 6)
    model, _ = train(file, "--states", 1, "--emission", "gaussian")
    means = hmm_tui.load(model).hmm.emission.means.ravel()
    assert means == pytest.approx([(980e3 + 1.5e6 + 2e9 + 20) / 4, 320])


def test_a_doubtful_comma_is_a_question_with_a_command_for_each_meaning(answers, run):
    means = []
    for command in answers("train", TABLES / "semicolon-thousands.csv", *QUICKLY):
        assert run(*command).status == 0
        means.append(hmm_tui.load("m").hmm.emission.centres.mean())
    assert len(means) == 2 and 1000 < means[0] < 9999 and 1 < means[1] < 10


def test_a_column_that_might_be_an_id_is_a_question(table, answers, run, levels):
    file = table(seal=np.repeat(["Ann", "Bo", "Cy"], 100), x=levels()[1])
    commands = answers("train", file, *QUICKLY)
    assert [run(*command).objects[0]["sequences"] for command in commands] == [3, 1]


def test_ids_that_interleave_at_random_are_a_question(table, answers, run, levels):
    random = np.random.default_rng(0)
    times = np.datetime64("2024-03-01T08:00:00") + random.integers(1, 90, 300).cumsum()
    file = table(seen=times, pond=random.choice(["north", "mill", "old"], 300), x=levels()[1])
    commands = answers("train", file, *QUICKLY)
    assert [run(*command).objects[0]["sequences"] for command in commands] == [3, 1]


def test_nested_counters_are_a_question_whose_answer_is_remembered(table, answers, run, levels):
    row = np.arange(300)
    file = table(innings=row // 150 + 1, over=row % 150 // 6, ball=row % 6 + 1, x=levels()[1])
    commands = answers("train", file, *QUICKLY)
    assert [run(*command).objects[0]["sequences"] for command in commands] == [50, 2]
    assert len(run("decode", file, "-m", "m", "--json").objects) == 2


def test_a_wider_table_above_the_data_is_left_out(read, tmp_path):
    rows = "".join(f"2024-01-{day:02},{day * 7 % 11}.5\n" for day in range(1, 31))
    (tmp_path / "t.csv").write_text(f"lat,lon,height,zone\n21.0,105.8,19,GMT\n\ntime,rain\n{rows}")
    assert read(tmp_path / "t.csv") == (30, 1, ["rain"])


def test_dates_that_could_be_in_either_order_are_a_question(table, answers, run):
    file = table(
        date=["01/03/2024", "02/01/2024", "03/02/2024", "01/02/2024"], knee_angle=[90, 10, 10, 90]
    )
    commands = answers("decode", file, "-m", "knee", "--json")
    assert [run(*command).objects[0]["states"][0] for command in commands] == ["straight", "bent"]


def test_other_units_get_a_message(refusal, run, table):
    units = TABLES / "units-C.csv", TABLES / "units-F.csv"
    assert "unit" in refusal("train", *units, *QUICKLY)
    assert "model's unit" in refusal("decode", TABLES / "radians.csv", "-m", "knee")
    assert "another unit" in run("decode", table(knee_angle=range(900, 950)), "-m", "knee").err
    assert "unit" not in run("decode", KNEE, "-m", "knee").err


def test_a_number_or_a_cell_past_the_limit_is_named(refusal, table):
    message = refusal("decode", TABLES / "over-limit.csv", "-m", "knee")
    assert "line 3" in message and "'knee_angle'" in message
    file = table(knee_angle=[10] * 999, note=["a"] * 998 + ["b" * 140_000])
    assert "line 1000: a cell has over 131,072" in refusal("decode", file, "-m", "knee")


@pytest.mark.parametrize("file", ["yfinance", "deeplabcut"])
def test_several_header_rows_are_written_back(read, run, tmp_path, file):
    before = read(TABLES / f"{file}.csv")
    assert run("decode", TABLES / f"{file}.csv", "-m", "m", "-o", tmp_path / "out.csv").status == 0
    assert (
        len({len(row) for row in csv.reader(io.StringIO((tmp_path / "out.csv").read_text()))}) == 1
    )
    assert read(tmp_path / "out.csv") == before


@pytest.mark.parametrize("suffix", [".csv.gz", ".xlsx", ".parquet"])
def test_packed_tables_are_read_and_written(run, tmp_path, suffix):
    frame, file = pd.read_csv(KNEE), tmp_path / f"knee{suffix}"
    {".xlsx": frame.to_excel, ".parquet": frame.to_parquet}.get(suffix, frame.to_csv)(
        file, index=False
    )
    (expected,) = run("decode", KNEE, "-m", "knee", "--json").objects
    target = tmp_path / f"out{suffix.replace('xlsx', 'csv')}"
    assert run("decode", file, "-m", "knee", "-o", target).status == 0
    written = (pd.read_parquet if suffix == ".parquet" else pd.read_csv)(target)
    assert written["state"].tolist() == expected["states"]
    assert written["knee_angle"].tolist() == frame["knee_angle"].tolist()


def test_gzip_is_read_for_every_format_and_a_cut_one_is_named(run, refusal, tmp_path):
    packed = gzip.compress(b">a\nACGT") + gzip.compress(b"GGCC\n")
    assert run("score", "-m", "dna", "--json", stdin=packed).objects[0]["frames"] == 8
    assert "cut short" in refusal("score", "-m", "dna", stdin=packed[:-9])
    (tmp_path / "c.txt.gz").write_bytes(gzip.compress(sample_path("tiny-corpus.txt").read_bytes()))
    assert run("train", tmp_path / "c.txt.gz", "-o", "t", "--kind", "textbook").status == 0


def test_several_sheets_are_a_question(answers, run, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name, rows in (("notes", 2), ("left", 40), ("right", 30)):
            pd.read_csv(KNEE)[:rows].to_excel(book, sheet_name=name, index=False)
    commands = answers("score", tmp_path / "book.xlsx", "-m", "knee", "--json")
    assert [run(*command).objects[0]["frames"] for command in commands] == [40, 30]


def test_a_stream_with_no_header_is_followed_in_constant_memory():
    source = TextSource([b"10.5\n90.5\n" * 2_000] * 60, "a stream")
    sizes = []
    tracemalloc.start()
    try:
        for _ in follow(source, hmm_tui.load("knee")):
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert max(sizes[5:]) - sizes[5] < 100_000


@pytest.mark.parametrize("seed", range(6))
def test_shuffled_rows_and_reordered_or_added_columns_change_no_state(table, rows, seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(20, 40, random.integers(1, 4))
    size = lengths.sum()
    days = np.concatenate([random.integers(1, 2 + seed % 3, n).cumsum() for n in lengths])
    form = random.choice(["%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y", "%Y%m%d"])
    columns = {
        "date": np.array(
            [(date(2023, 12, 9) + timedelta(int(day))).strftime(form) for day in days]
        ),
        str(random.choice(["subject", "sensor_id", "goat"])): np.repeat(
            ["a", "b", "c"][: len(lengths)], lengths
        ),
        # Angles between the two states, so that each frame's state depends on its neighbours.
        "knee_angle": random.normal(45, 12, size).round(3),
    }
    extras = {
        "run": np.where(np.arange(size) // 7 % 2, "yes", "no"),
        "session": np.arange(size) // 4 % 2,
        "patient": random.integers(0, 30, size),
        "time": random.random(size).round(3),
        "T": random.random(size).cumsum().round(3),
    }

    def decode(columns, order):
        names = random.permutation(list(columns))
        file = table(**{name: columns[name][order] for name in names})
        found = rows("decode", file, "-m", "knee", "-o", "-")
        return [(found[at]["state"], found[at]["confidence"]) for at in np.argsort(order)]

    expected = decode(columns, np.arange(size))
    assert len({state for state, _ in expected}) == 2
    assert decode(columns, random.permutation(size)) == expected
    for name, values in extras.items():
        assert decode(columns | {name: values}, random.permutation(size)) == expected, name
