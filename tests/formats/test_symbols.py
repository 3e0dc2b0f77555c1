from itertools import pairwise

import numpy as np
import pytest

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError

SPEEDS = ["slow", "medium", "fast"]


def sequences(text, symbols=()):
    table = read_series(TextSource.of_text(text), (), symbols)
    (column,) = table.columns
    return [[column.text(row) for row in range(*span)] for span in pairwise(table.offsets)]


@pytest.mark.parametrize("symbols", [(), SPEEDS])
@pytest.mark.parametrize(
    "text",
    [
        "slow fast slow",
        "slow,fast,slow\n",
        " slow ,  fast,\xa0slow,\r\n",
        "slow; fast; slow",
        "slow\tfast\tslow",
        "['slow', 'fast', 'slow']",
        "# a walk\n\nslow fast slow\n\n",
        "slow\nfast\nslow\n",
        "speed\nslow\nfast\nslow\n",
    ],
)
def test_one_sequence_as_people_type_it(text, symbols):
    assert sequences(text, symbols) == [["slow", "fast", "slow"]]


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("slow fast\nfast\nslow slow fast", (), ["slow fast", "fast", "slow slow fast"]),
        ("medium\nslow fast\n", SPEEDS, ["medium", "slow fast"]),
        ("sprint", SPEEDS, ["sprint"]),
        ("medium,sprint\nslow,fast\n", SPEEDS, ["medium sprint", "slow fast"]),
        ("H,T\n" * 9, (), ["H T"] * 9),
        ("3 1 2\n1 1 2\n", (), ["3 1 2", "1 1 2"]),
        ("3 1\n" * 9, "123", ["3 1"] * 9),
        ("acgtn\nGG", "ACGT", ["A C G T N", "G G"]),
        ("ACGT", "ACGT", ["A C G T"]),
        ("ACGTACGTACGT\nCCGTACGTACGT", (), [" ".join("ACGTACGTACGT"), " ".join("CCGTACGTACGT")]),
        ("HTTH", "HT", ["H T T H"]),
        ("6626", "123456", ["6 6 2 6"]),
        ("10 2", "123456", ["10 2"]),
    ],
)
def test_a_sequence_a_line(text, symbols, expected):
    assert sequences(text, list(symbols)) == [line.split() for line in expected]


def test_symbols_with_spaces_are_split_at_commas():
    assert sequences("very slow, fast", ["very slow", "fast"]) == [["very slow", "fast"]]


@pytest.mark.parametrize(
    "text", ["1.2 NA -3", "1.2, NA, -3", "1.2,,-3", "1,2 NA −3", "1,2; ; -3", "[1.2, nan, -3]"]
)
@pytest.mark.parametrize("columns", [(), ["flow"]])
def test_typed_numbers(text, columns):
    (column,) = read_series(TextSource.of_text(text), columns).select(["flow"])
    np.testing.assert_array_equal(column.numbers(), [1.2, np.nan, -3])


def test_typed_numbers_are_one_frame_for_a_model_of_as_many_channels():
    table = read_series(TextSource.of_text("1.2 3.4"), ["x", "y"])
    assert [column.numbers().tolist() for column in table.select(["x", "y"])] == [[1.2], [3.4]]


def test_a_word_among_typed_numbers_is_named():
    with pytest.raises(InputError, match="line 2: 'high' isn't a number"):
        read_series(TextSource.of_text("1 2 3\n4 high\n"), ["flow"]).columns[0].numbers()


def test_a_very_long_line_loses_nothing():
    table = read_series(TextSource.of_text("slow fast " * 100_000))
    assert table.columns[0].codes().codes.tolist() == [0, 1] * 100_000
