import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.tables.layout import find_layout
from hmm_tui.formats.tables.rows import RowReader
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.roles import suggest_roles
from hmm_tui.support.errors import InputError

CLEAN = "day,speed,load,activity\n1,1.5,1200,walk\n2,-2.25,980,run\n3,3.125,1010,walk\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(change, text=CLEAN):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAVED_AS = {
    "clean": CLEAN,
    "CRLF and a byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "semicolons and decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("1010", "1.010"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200").replace("1010", "1 010"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("1010", '"1,010"'),
    "thousands apostrophes": CLEAN.replace("1200", "1'200"),
    "quoted decimal commas": each_line(lambda line: '"' + line.replace(";", '","') + '"', EUROPEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": each_line(lambda line: "".join(f"{cell:>10}" for cell in line.split(","))),
    "aligned, decimal commas": each_line(
        lambda line: "".join(f"{cell:<10}" for cell in line.split(";")), EUROPEAN
    ),
    "aligned with tabs": (HEADER + BODY.replace(",", ",,", 5)).replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "Markdown": each_line(
        lambda line: f"| {line.replace(',', ' | ')} |", HEADER + "-,-,-,-\n" + BODY
    ),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Morning walk, park\n\n" + CLEAN,
    "padded title": "Morning walk,,,\n,,,\n" + CLEAN,
    "title with a comma over semicolons": "Walk, 2024\n" + EUROPEAN,
    "settings": "Device,wrist\nRate,50\n" + CLEAN,
    "comments": f"# exported, today\n{HEADER}{ROWS[0]}# paused\n{ROWS[1]}{ROWS[2]}",
    "long comment": "# a line of the licence\n" * 900 + CLEAN,
    "header as a comment": "# " + CLEAN,
    "group names": "When,Readings,,\n" + CLEAN,
    "units": HEADER + ",m/s,kg,\n" + BODY,
    "units in brackets": HEADER + "[d],[furlongs],[-],[-]\n" + BODY,
    "units in cells": CLEAN.replace("0,", "0 kg,"),
    "units in names": CLEAN.replace("speed", "speed (m/s)"),
    "capitals": HEADER.upper().replace(",", " , ") + BODY,
    "empty rows": f"\n{HEADER}\n{ROWS[0]},,,\n   \n{ROWS[1]}{ROWS[2]},,,\n\n",
    "empty columns": each_line(lambda line: f",{line},,"),
    "a separator after each row": HEADER + BODY.replace("\n", ",\n"),
    "header again": HEADER + ROWS[0] + HEADER + ROWS[1] + ROWS[2],
    "quotes": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "Unicode minus": CLEAN.replace("-", "−"),
    "minus in brackets": CLEAN.replace("-2.25", "(2.25)"),
    "exponents and signs": CLEAN.replace("1.5", "+.15E+01").replace("980", "0980."),
    "full-width digits": CLEAN.replace("980", "９８０"),
    "totals": CLEAN + "Total,2.375,3190,\nMean:,0.79,1063,\n",
    "subtotals": HEADER + ROWS[0] + "Subtotal,1.5,1200,\n" + ROWS[1] + ROWS[2],
    "a note between rows": HEADER + ROWS[0] + "battery changed\n" + ROWS[1] + ROWS[2],
    "totals with no label": CLEAN + ",2.375,3190,\n",
    "source below": CLEAN + "\nSource: a wrist band\n",
    "pandas": "," + HEADER + "".join(f"{i},{row}" for i, row in enumerate(ROWS)),
    "R": HEADER + "".join(f'"{i}",{row}' for i, row in enumerate(ROWS, 1)),
    "slips in a label": CLEAN.replace("1010,walk", "1010, Walk. "),
}


def labels(column):
    codes, symbols = column.codes()
    return [symbols[code] if code >= 0 else None for code in codes]


@pytest.mark.parametrize("name", ["walk.csv", "walk"])
@pytest.mark.parametrize("model", [(), (["speed", "load"],)])
@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(read, how, model, name):
    table = read(SAVED_AS[how], *model, name=name)
    assert table.column("speed").numbers().tolist() == [1.5, -2.25, 3.125]
    assert table.column("load").numbers().tolist() == [1200, 980, 1010]
    assert labels(table.column("activity")) == ["walk", "run", "walk"]
    assert len(suggest_roles(table).columns) == 2


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("flow\n1.5\n2\n", [1.5, 2]),
        ("flow\n1,5\n2\n3,25\n", [1.5, 2, 3.25]),
        ("flow\n1,5\n2,5\n", [1.5, 2.5]),
        ("flow\n1 200\n3 400\n", [1200, 3400]),
        ("River flow\n12 kg\n13 kg\n", [12, 13]),
        ('River report\n""\nflow\n1.5\n2\n', [1.5, 2]),
        ("River report\n\nflow\nm/s\n1.5\n\n2\n", [1.5, 2]),
        ('flow\n""\n1.5\nn/a\n2\n', [np.nan, 1.5, np.nan, 2]),
        ("flow\nn/a\n1.5\n2\n", [np.nan, 1.5, 2]),
        ("flow\n-\n1.5\n2\n", [np.nan, 1.5, 2]),
        ("NA\n1.5\n2\n", [np.nan, 1.5, 2]),
        ("1.234\n2.345\n", [1.234, 2.345]),
        ("1,05\n2,5\n", [1.05, 2.5]),
    ],
)
def test_one_column(read, text, numbers):
    (column,) = read(text).columns
    assert_array_equal(column.numbers(), numbers)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1.5,2\n2.5,3\n", ("1", "2"), 2),
        ("0,1\n1,1\n2,5\n3,4\n", ("1", "2"), 4),
        ("a,1.5\na,2.5\nb,1\n", ("1", "2"), 3),
        ("A walk\n1.5,2,3\n2.5,3,4\n", ("1", "2", "3"), 2),
        ("0,1\n1.5,2.5\n2.5,3.5\n0.5,0.1\n", ("0", "1"), 3),
        (",0,1\n0,7,2\n1,8,3\n", ("column 1", "0", "1"), 2),
        (",0\n" + "1821,269\n1822,321\n" * 3, ("1", "0"), 6),
        ("0,1,2,label\n" + "7,3,9,walk\n" * 6, ("0", "1", "2", "label"), 6),
        ("0,1,2,walk\n" + "7,3,9,walk\n" * 6, ("1", "2", "3", "4"), 7),
        ("0,1,2,3\n" + "7,3,9,4\n" * 6, ("0", "1", "2", "3"), 6),
        ("kind,0.5,1.5,2.5\n" + "a,7.1,3,9\n" * 6, ("kind", "0.5", "1.5", "2.5"), 6),
        ("date,5cm,10cm\n" + "2024-01-31,7.5,3\n" * 6, ("date", "5cm", "10cm"), 6),
        ("Jan 2020,Feb 2020\n" + "7.5,3\n" * 6, ("Jan 2020", "Feb 2020"), 6),
        (",0\n0,7\n1,8\n", ("1", "0"), 2),
        ("time,450,500\n1,7,8\n2,6,5\n", ("time", "450", "500"), 2),
        ("who,1,2\na,1.5,2.5\na,2.5,3.5\nb,0.5,0.1\n", ("who", "1", "2"), 3),
        ("speed,activity\nslow,walk\nfast,run\n", ("speed", "activity"), 2),
        ("A walk,\n,\nspeed,activity\nslow,walk\nfast,run\n", ("speed", "activity"), 2),
        ("A walk\n\nspeed\nslow\nfast\nslow\n", ("speed",), 3),
        ("slow\nfast\nslow\n", ("1",), 3),
        ("weather,umbrella\n" + "rain,umbrella\nsun,none\n" * 3, ("weather", "umbrella"), 6),
        ("when\tx\twhat\n" + "2024-01-01 10:00\t5\twalk\n" * 40, ("when", "x", "what"), 40),
        ("when              x y\n" + "2024-01-01 10:00  5\n" * 3, ("when", "x y"), 3),
        ("x,note\n" + "1,did 3 of 4; 5\n" * 40, ("x", "note"), 40),
        ("grade,x\ngood,1\naverage,2\npoor,3\naverage,4\n", ("grade", "x"), 4),
        ("who,x\na,1\na,2\nb,\n", ("who", "x"), 3),
        ("who,x\na,NA\na,2\n", ("who", "x"), 2),
        ("x,y\n#N/A,1\n2,3\n", ("x", "y"), 2),
        ("x,y\n1,1\n2,3\n3,1\n,6\n", ("x", "y"), 4),
    ],
)
def test_header_and_data_are_told_apart(read, text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize("gap", ["", " ", "NA", "na", "NaN", "#N/A", "#DIV/0!", "null", "-", "?"])
def test_a_gap_keeps_its_frame(read, gap):
    table = read(f"x,y\n1,{gap}\n2,{gap}\n3,4\n")
    assert_array_equal(table.column("y").numbers(), [np.nan, np.nan, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x\n1,2\n2,high\n3,4\n", "line 3, column 'x': 'high' isn't a number"),
        ("t,x\n1,high\n2,3\n3,4\n", "line 2, column 'x': 'high' isn't a number"),
        ("x\noops\n2\n4\n", "line 2, column 'x': 'oops' isn't a number"),
        ("x,y\nerr,err\n1,2\n3,4\n", "line 2, column 'y': 'err' isn't a number"),
        ("x\n3\n4 high\n5\n", "line 3, column 'x': '4 high' has another unit"),
        ("x\nabout 3\n2\n4\n", "line 2, column 'x': 'about 3' isn't a number"),
        ("1070,about 3\n1,2\n2,4\n", "line 1, column '2': 'about 3' isn't a number"),
        ("t,x\n1,2\n2,-inf\n", "line 3, column 'x': '-inf' isn't finite"),
        ("t,x\n1,2\n2,1e999\n", "line 3, column 'x': '1e999' isn't finite"),
        ("t,x\n1,2\n2,1_000\n", "'1_000' isn't a number"),
        ("t,x\n1,2 kg\n2,500 g\n", "line 3, column 'x': '500 g' has another unit"),
        ("t;x\n1;2,5\n2;3.5\n", "line 3, column 'x': '3.5' isn't a number with a decimal comma"),
        ("t;x\n1;12\n2;1.234\n", "line 3, column 'x': '1.234' could have"),
        ("t;x\n1;1,234\n2;2,345\n", "line 2, column 'x': '1,234' could have"),
        ('t,x\n1,"1,234"\n2,"2,345"\n', "line 2, column 'x': '1,234' could have"),
        ("t\tx\n1\t1.120\n2\t987\n", "line 2, column 'x': '1.120' could have"),
        ("t,x\n1,2\n2,1,234\n3,4\n", "line 3: this row has 3 cells, and the table has 2"),
        ("t,x\n5,5,2,5\n7,5,3,5\n", "line 2: this row has 4 cells, and the table has 2"),
        ("t,x,y\n1,2,3\n2,4\n3,4,5\n", "line 3: this row has 2 cells, and the table has 3"),
        ('t,x\n1,"2\n' + "2,3\n" * 900, "line 2: a cell opens with a quote"),
        ('who,x\na,1\n",2\n",3\nb,4\n', "line 3: a cell opens with a quote"),
        ("t,x\n", "has no rows of data"),
        ("", "nothing to read"),
    ],
)
def test_a_doubt_is_named_and_never_guessed(read, text, message):
    with pytest.raises(InputError, match=message):
        column = read(text).columns[-1]
        assert column.kind == "numbers"
        column.numbers()


def test_one_telling_number_settles_the_decimal_mark_for_the_file(read):
    assert read("x;y\n1.234;0.5\n2.345;1\n").column("x").numbers().tolist() == [1.234, 2.345]
    assert read("x;y\n1.234;0,5\n2.345;1\n").column("x").numbers().tolist() == [1234, 2345]
    assert read("x;y\n1.2340;1\n2.345;1\n").column("x").numbers().tolist() == [1.234, 2.345]
    assert read("x;y\n1.234.567;1\n2.345;1\n").column("x").numbers().tolist() == [1234567, 2345]
    assert read("x;y\n1,234;1,5\n2,345;1\n").column("x").numbers().tolist() == [1.234, 2.345]
    dated = read("day;x\n01.02.2024;1,234\n02.02.2024;2,345\n03.02.2024;0,345\n")
    assert dated.column("x").numbers().tolist() == [1.234, 2.345, 0.345]


def test_a_row_that_only_looks_like_the_header_is_kept(read):
    text = "rain,umbrella\nrain,umbrella\nrain,none\ndry,umbrella\n"
    assert len(read(text, ["umbrella"], ["umbrella", "none"])) == 3


def test_labels_keep_real_differences_and_lose_accidental_ones(read):
    cells = [
        "a",
        "A",
        "ngủ",
        "ngu\u0309",
        "1",
        "1.0",
        "01",
        "1.10",
        "1.1",
        "none",
        "NA",
        "",
        "'=1+1",
    ]
    table = read("x,label\n" + "".join(f"0.5,{cell}\n" for cell in cells))
    expected = ["a", "A", "ngủ", "ngủ", "1", "1", "01", "1.10", "1.1", "none", None, None, "=1+1"]
    assert labels(table.column("label")) == expected


def test_rows_keep_their_lines_and_what_was_left_out_is_said(read):
    table = read('A walk\n\nt,x,note\n1,2,"two\nlines"\n\n2,3,b\nTotal,5,\n')
    assert [table.origin.line_of(row) for row in range(len(table))] == [4, 7]
    assert table.notes[::2] == (
        "Left out titles or units: line 1.",
        "Left out totals or notes: line 8.",
    )
    assert "line 6" in table.notes[1]


def test_a_fault_far_down_a_long_file_has_its_line(read):
    table = read("t,x\n" + "1,2.5\n" * 100_000 + "\n1,oops\n")
    with pytest.raises(InputError, match="line 100003, column 'x': 'oops'"):
        table.column("x").numbers()


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=30))
def test_numbers_are_read_exactly_as_python_reads_them(values):
    for spell in (repr, "{:+.17e}".format):
        text = "x,y\n" + "".join(f"{spell(value)},a\n" for value in values)
        assert read_series(TextSource.of_text(text)).column("x").numbers().tolist() == values


@given(st.lists(st.text('a1,,""\n\n\r #', max_size=12), max_size=5), st.integers(1, 3))
def test_the_short_cut_and_the_block_size_change_nothing(parts, step):
    lines = ["x,y\n", "1,2\n", *"".join(parts).splitlines(keepends=True)]
    layout = find_layout(lines[:2], "walk.csv")

    def rows(blocks, short_cut):
        reader = RowReader(layout, "walk.csv")
        if not short_cut:
            reader._plain_pieces = lambda text: None
        try:
            return [
                (line, [cell.strip() for cell in cells])
                for pieces, numbers in reader.batches(blocks)
                for line, *cells in zip(numbers, *(p.split("\0") for p in pieces), strict=True)
            ]
        except InputError as error:
            return str(error)

    blocks = ["".join(lines[start : start + step]) for start in range(0, len(lines), step)]
    assert rows(blocks, short_cut=True) == rows(["".join(lines)], short_cut=False)


def test_real_sensor_data_agree_with_the_csv_module(data):
    path = data / "hapt" / "test.csv"
    with path.open(encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    table = read_series(TextSource.of_path(path))
    assert table.names == tuple(names)
    readings = np.column_stack([column.numbers() for column in table.columns[1:-1]])
    assert_array_equal(readings, np.array([row[1:-1] for row in rows], dtype=float))
    assert labels(table.columns[-1]) == [row[-1] for row in rows]
