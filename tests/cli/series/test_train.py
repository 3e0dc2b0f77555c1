from datetime import date, timedelta

import numpy as np
import pytest

import hmm_tui
from hmm_tui.formats.folders import sample_path

WEARABLE = sample_path("synthetic-wearable.csv")
GESTURES = sample_path("synthetic-gestures.csv")


def test_labels_and_symbols_in_other_case_or_spacing_are_the_same(table, train):
    file = table(
        sky=["sun", "Sun", " sun", "rain", "RAIN ", "rain"] * 20,
        mood=["up", "Up ", "UP", "down", "down", "Down"] * 20,
    )
    model = hmm_tui.load(train(file, "--label", "mood")[0])
    assert (model.states, model.symbols) == (("down", "up"), ("rain", "sun"))
    assert model.hmm.transitions[1] == pytest.approx([1 / 3, 2 / 3], abs=0.01)


def test_several_files_are_separate_sequences(table, train, levels):
    x = levels()[1]
    files = table(x=x[:25], level=["low"] * 25), table(Level=["high"] * 25, X=x[25:50])
    path, said = train(*files, "--label", "level")
    assert "50 frames in 2 sequences" in said
    transitions = hmm_tui.load(path).hmm.transitions
    assert transitions[0, 1] == pytest.approx(transitions[1, 0])


def test_sizes_are_compared_and_the_best_is_kept(table, run, levels):
    file = table(x=levels(3)[1])
    (report,) = run("train", file, "-o", "sized", "--states", "2..4", "--json").objects
    assert [size["states"] for size in report["sizes"]] == [2, 3, 4]
    assert len(hmm_tui.load("sized").states) == 3


def test_a_die_is_categorical_and_counts_are_poisson(table, train):
    random = np.random.default_rng(0)
    rolls, calls = random.integers(1, 7, 300), random.poisson(np.repeat([1, 4], 150))
    assert hmm_tui.load(train(table(x=rolls), "--states", 2)[0]).symbols == tuple("123456")
    assert hmm_tui.load(train(table(x=calls), "--states", 2)[0]).kind == "poisson"


def test_fasta_trains_a_model_of_four_bases(train, tmp_path):
    (tmp_path / "two.fa").write_text(">a\nATTAATNNAT\nGGCGCC\n>b\nccgcggattata\n")
    path, said = train(tmp_path / "two.fa", "--states", 2, "--names", "one,two")
    model = hmm_tui.load(path)
    assert (model.states, model.symbols) == (("one", "two"), tuple("ACGT"))
    assert "2 gaps" in said


def test_frozen_parameters_stay(train):
    start = hmm_tui.load("activity").hmm
    path, _ = train(sample_path("activity.txt"), "--from", "activity", "--freeze", "transitions")
    after = hmm_tui.load(path).hmm
    assert np.array_equal(after.transitions, start.transitions)
    assert not np.allclose(after.emission.probabilities, start.emission.probabilities)


def test_left_to_right_never_goes_back(table, train, levels):
    path, _ = train(table(x=-levels(3, 75)[1]), "--states", 3, "--left-to-right")
    hmm = hmm_tui.load(path).hmm
    assert not np.tril(hmm.transitions, -1).any()
    assert hmm.emission.centres[:, 0] == pytest.approx([0, -4, -8], abs=0.6)


def test_the_remembered_sequence_and_label_columns_may_be_absent(table, train, run, levels):
    path, x = levels()
    file = table(subject=np.repeat(["s1", "s2"], 150), x=x, level=path)
    model, _ = train(file, "--label", "level")
    assert len(run("decode", file, "-m", model, "--json").objects) == 2
    (found,) = run("decode", table(x=[0.1, 4.1, 3.9]), "-m", model, "--json").objects
    assert found["states"] == ["0", "1", "1"]


def test_without_a_sequence_column_each_run_of_a_class_is_a_sequence(table, train, levels):
    path, x = levels()
    _, said = train(
        table(x=x, word=np.array(["no", "yes"])[path]), "--class", "word", "--states", 1
    )
    assert "12 sequences" in said


def test_a_model_never_replaces_its_own_data(table, refusal, levels):
    file = table(x=levels()[1])
    assert "also an input" in refusal("train", file, "-o", file, "--states", 2, "--force")


def test_a_corpus_trains_a_tagger(run):
    assert run("train", sample_path("tiny-corpus.txt"), "-o", "t", "--kind", "textbook").status == 0
    assert hmm_tui.load("t").tag(["tôi", "đọc", "sách"]) == ["P", "V", "N"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((WEARABLE,), "--label"),
        ((WEARABLE, "--label", "time"), "look like ids"),
        ((WEARABLE, "--label", "tilt"), "look like ids or observations"),
        ((GESTURES, "--label", "sequence"), "look like ids"),
        ((WEARABLE, "--label", "activty"), "'activity'"),
        ((WEARABLE, "--label", "activity", "--states", 2), "4 states"),
        ((WEARABLE, "--label", "activity", "--columns", "tilt,activity"), "named twice"),
        ((WEARABLE, "--states", "many"), "2..8"),
        ((WEARABLE, "--states", "8..2"), "smallest first"),
        ((WEARABLE, "--states", 0), "from 1"),
        ((WEARABLE, "--states", 2, "--names", "a,b,c"), "3 names for 2"),
        ((WEARABLE, "--states", 2, "--names", "a,a"), "same name twice"),
        ((WEARABLE, "--states", 2, "--emission", "poisson"), "line 2: '0."),
        ((WEARABLE, "--states", 2, "--emission", "categorical", "--columns", "tilt,time"), "one"),
        ((WEARABLE, "--states", 2, "--freeze", "start"), "--from"),
        ((WEARABLE, "--states", 2, "--kind", "trigram"), "for taggers"),
        ((WEARABLE, "--from", "wearable", "--states", 2), "settles the states"),
        ((GESTURES, "--class", "gesture"), "--states"),
    ],
)
def test_a_mistake_gets_its_cause(refusal, arguments, cause):
    assert cause in refusal("train", *arguments, "-o", "mine")


def test_a_sequence_of_two_classes_is_refused(table, refusal, levels):
    file = table(take=["a"] * 300, x=levels()[1], word=levels()[0])
    options = ("--class", "word", "--sequence", "take", "--states", 2)
    assert "has both" in refusal("train", file, "-o", "mine", *options)


@pytest.mark.parametrize(
    "lines",
    [
        ["HHTHTTHHHHHTTHTHHHHHHHHTHTTT", "HTHTHHHHT"],
        ["ACGTACGT", "GGCCGGTA", "GATTACA"],
        ["123666214566123412345666666612", "3316612345"],
        ["0101110101", "1110001010"],
    ],
)
def test_lines_of_letters_or_digits_are_sequences(train, run, tmp_path, lines):
    file = tmp_path / "throws.txt"
    file.write_text("\n".join(lines))
    path, _ = train(file, "--states", 2)
    assert hmm_tui.load(path).symbols == tuple(sorted(set("".join(lines))))
    found = run("score", file, "-m", path, "--json").objects
    assert [one["frames"] for one in found] == list(map(len, lines))


def test_a_model_without_column_names_takes_readings_as_they_come(table, train, run, levels):
    file = table(x=levels()[1], y=levels(seed=1)[1])
    bare = file.with_name("bare.csv")
    bare.write_text(file.read_text().split("\n", 1)[1])
    model, _ = train(bare, "--states", 2)
    assert run("decode", file, "-m", model).out == run("decode", bare, "-m", model).out != ""
    assert run("decode", "4.1,3.9", "-m", model, "--json").objects[0]["states"] == ["state2"]


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%b %d, %Y", "%Y%m%d", "%d/%m/%y %I:%M %p"]
)
def test_a_table_saved_newest_first_reads_as_the_sorted_one(rows, table, train, levels, form):
    days = [(date(2020, 1, 1) + timedelta(day)).strftime(form) for day in range(300)]
    readings = levels(3)[1]
    oldest, newest = table(date=days, x=readings), table(date=days[::-1], x=readings[::-1])
    (model, said), (turned, warned) = (train(file, "--states", 3) for file in (oldest, newest))
    assert "runs backwards" in warned and "runs backwards" not in said
    assert hmm_tui.load(model).hmm.transitions == pytest.approx(
        hmm_tui.load(turned).hmm.transitions
    )
    written = [rows("decode", file, "-m", model, "-o", "-") for file in (oldest, newest)]
    assert written[0] == written[1][::-1]


def test_a_countdown_is_not_turned_round(table, train, levels):
    file = table(seconds_left=np.arange(300)[::-1], x=levels()[1])
    assert "runs backwards" not in train(file, "--states", 2)[1]


def test_null_and_none_are_labels_and_na_is_pointed_out(table, train, levels):
    path, readings = levels(4)
    file = table(x=readings, doing=np.array(["null", "none", "walk", "NA"])[path])
    model, said = train(file, "--label", "doing")
    assert hmm_tui.load(model).states == ("none", "null", "walk")
    assert "'NA' is taken to mean no label" in said


@pytest.mark.parametrize("is_cut", [True, False])
def test_what_says_whose_rows_they_are_is_no_reading_under_any_name(table, train, levels, is_cut):
    columns = {"volunteer": np.repeat([7, 3, 9], 100), "x": levels()[1], "on": levels()[0]}
    if is_cut:
        columns |= {"session": np.repeat([1, 2, 3], 100), "kg": np.repeat([70.5, 61, 70.5], 100)}
        columns["squat"] = np.arange(300) % 100 // 20
    assert hmm_tui.load(train(table(**columns), "--states", 2)[0]).columns == ("x", "on")


def test_a_continued_model_rules_out_nothing_new(run, table, train):
    model, _ = train(table(pace=["slow", "slow", "fast", "fast"] * 5), "--from", "activity")
    assert run("score", "medium fast", "-m", model).status == 0


@pytest.mark.parametrize("is_interleaved", [False, True])
def test_a_column_whose_values_share_their_dates_names_the_sequences(
    table, train, run, levels, is_interleaved
):
    days, tickers = np.tile(np.arange(100), 3), np.repeat(["AA", "BB", "CC"], 100)
    rows = np.argsort(days, kind="stable") if is_interleaved else np.arange(300)
    file = table(
        date=(np.datetime64("2020") + days[rows].astype("m8[D]")).astype(str),
        ticker=tickers[rows],
        x=levels()[1][rows],
    )
    found = run("decode", file, "-m", train(file, "--states", 2)[0], "--json").objects
    assert [(one["sequence"], one["entries"]["state2"]) for one in found] == [
        ("AA", 2),
        ("BB", 2),
        ("CC", 2),
    ]


def test_the_weather_of_each_day_names_no_sequences(table, train, levels):
    sky = np.array(["sun", "rain"])[levels()[0]]
    file = table(hour=np.arange(300) % 25, sky=sky, x=levels()[1])
    assert "in 1 sequence." in train(file, "--states", 2)[1]


def test_ids_under_any_name_part_the_examples_of_a_class(table, train, levels):
    file = table(clip_id=np.arange(300) // 25, word=np.repeat(["no", "yes"], 150), x=levels()[1])
    assert "12 sequences" in train(file, "--class", "word", "--states", 1)[1]


def test_a_label_in_numbers_is_no_reading_and_a_power_is_one(table, train, levels):
    path, x = levels()
    file = table(**{"P (kW)": x, "activity": np.array(["a", "b"])[path], "activity_code": path})
    assert hmm_tui.load(train(file, "--label", "activity")[0]).columns == ("P (kW)",)


def test_a_ramp_beside_the_clock_is_read_if_nothing_else_is_there(table, train):
    file = table(time=np.arange(60) / 10, distance=np.arange(60) * 2.5)
    assert hmm_tui.load(train(file, "--states", 2)[0]).columns == ("distance",)


@pytest.mark.parametrize(("name", "codes"), [("status", (200, 404, 500)), ("x", range(1, 21))])
def test_numbers_that_are_codes_are_symbols(table, train, name, codes):
    file = table(**{name: np.random.default_rng(0).choice(codes, 600)})
    assert hmm_tui.load(train(file, "--states", 2)[0]).symbols == tuple(map(str, codes))
