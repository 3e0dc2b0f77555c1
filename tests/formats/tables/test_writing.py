import csv

import numpy as np
import pytest

from hmm_tui.formats.tables.table import Codes
from hmm_tui.formats.tables.write_back import with_columns
from hmm_tui.formats.tables.writing import csv_text
from tests.formats.tables.test_reader import SAVED_AS, labels

ADDED = {"state": Codes(np.array([0, 1]), ("sit", "lie down")), "p": np.array([0.5, 0.123456])}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x,y\n1,2\n3,4", "x,y,state,p\n1,2,sit,0.5\n3,4,lie down,0.1235"),
        (
            "A walk\r\n\r\nx;y\r\nm;m\r\n1,50;2\r\n;\r\n# no\r\n3;4\r\nTotal;6\r\n",
            "A walk\r\n\r\nx;y;state;p\r\nm;m\r\n1,50;2;sit;0,5\r\n;\r\n# no\r\n"
            "3;4;lie down;0,1235\r\nTotal;6\r\n",
        ),
        (
            '"x","y"\n"1","a\nb"\n"3","c"\n',
            '"x","y","state","p"\n"1","a\nb","sit","0.5"\n"3","c","lie down","0.1235"\n',
        ),
        ("x,note\n1\n3,a,,\n", "x,note,state,p\n1,,sit,0.5\n3,a,lie down,0.1235,,\n"),
        ("x\n1,5\n2,5\n", "x;state;p\n1,5;sit;0,5\n2,5;lie down;0,1235\n"),
        ("1.5\n2.5\n", "1.5,sit,0.5\n2.5,lie down,0.1235\n"),
        ("x y\n1 2\n3 4\n", 'x y state p\n1 2 sit 0.5\n3 4 "lie down" 0.1235\n'),
        ("x,State\n1,a\n2,b\n", "x,State,decoded_state,p\n1,a,sit,0.5\n2,b,lie down,0.1235\n"),
        (
            ">r1\nA\n>r2\nc\n",
            "sequence,position,symbol,state,p\nr1,1,A,sit,0.5\nr2,1,C,lie down,0.1235\n",
        ),
    ],
)
def test_columns_are_added_in_the_style_of_the_file(read, before, after):
    assert "".join(with_columns(read(before, keep_text=True), ADDED)) == after


@pytest.mark.parametrize("how", [how for how in SAVED_AS if how != "totals with no label"])
def test_every_line_is_kept_and_the_result_reads_back(read, how):
    before = SAVED_AS[how].removeprefix("\ufeff")
    added = {"state": Codes(np.array([0, 1, 0]), ("a,b", 'c"d')), "p": np.array([0.5, 0.25, 1.0])}
    after = "".join(with_columns(read(before, keep_text=True), added))
    for old, new in zip(before.splitlines(), after.splitlines(), strict=True):
        assert new.startswith(old.rstrip(","))
    table = read(after)
    assert table.column("speed").numbers().tolist() == [1.5, -2.25, 3.125]
    assert labels(table.column("state")) == ["a,b", 'c"d', "a,b"]
    assert table.column("p").numbers().tolist() == [0.5, 0.25, 1]


def test_rows_stay_with_their_states_across_blocks(read):
    count = 60_000
    table = read("x,y\n" + "".join(f"{row},a\n\n" for row in range(count)), keep_text=True)
    lines = "".join(with_columns(table, {"row": np.arange(count)})).split()
    assert lines[1:] == [f"{row},a,{row}" for row in range(count)]


def test_a_label_stays_text_for_a_spreadsheet_and_a_terminal(read):
    symbols = ("=1+1", "+a", "-a", "@a", "-", "-1", "\x1b[2J")
    text = "".join(csv_text({"=name": Codes(np.arange(7), symbols), "x": np.full(7, 0.1)}))
    cells = [row[0] for row in csv.reader(text.splitlines())]
    assert cells == ["'=name", "'=1+1", "'+a", "'-a", "'@a", "-", "-1", r"\x1b[2J"]
    assert labels(read(text).column("=name"))[:6] == list(symbols[:6])


def test_a_new_file_keeps_every_digit_and_every_gap(read):
    values = np.array([1 / 3, np.nan, -1e-300, 1e22])
    table = read("".join(csv_text({"x": values, "s": Codes(np.array([0, -1, 0, 0]), ("a",))})))
    np.testing.assert_array_equal(table.column("x").numbers(), values)
    assert labels(table.column("s")) == ["a", None, "a", "a"]


@pytest.mark.parametrize("total", [",10,14", "Total,10,14", ",Total,14", "Total,10,"])
@pytest.mark.parametrize("first", [("1", "2", "3", "4"), ("a", "b", "a", "b")])
def test_a_table_with_totals_reads_again_once_written_back(read, first, total):
    body = "".join(f"{name},{row + 1},{row + 2}\n" for row, name in enumerate(first))
    table = read(f"who,x,y\n{body}{total}\n", keep_text=True)
    again = read("".join(with_columns(table, {"p": np.full(4, 0.5), "q": np.full(4, 0.25)})))
    assert again.column("y").numbers().tolist() == [2, 3, 4, 5]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_long_table_keeps_its_line_endings_and_its_confidences(read, ending):
    shares = np.random.default_rng(0).integers(10_001, size=90_000) / 10_000
    lines = ["x;y", *(f"{row};0,5" for row in range(len(shares)))]
    text = "".join(with_columns(read(ending.join(lines), keep_text=True), {"p": shares}))
    cells = ["p", *(repr(share).replace(".", ",") for share in shares.tolist())]
    assert text.split(ending) == list(map(";".join, zip(lines, cells, strict=True)))
