import pytest

from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


def table(text):
    return read_series(TextSource.of_text(text, "walk.csv"), ["a", "b"])


@pytest.mark.parametrize(
    ("heading", "asked"),
    [
        ("ACC_X", "acc_x"),
        (" Acc X ", "acc_x"),
        ("to\u0302\u0301c đo\u0323\u0302", "Tốc độ"),
        ("speed (km/h)", "speed"),
        ("speed", "speed (km/h)"),
    ],
)
def test_a_column_is_found_however_its_name_is_spelt(heading, asked):
    assert table(f"other,{heading}\n1,2\n").column(asked).numbers().tolist() == [2]


def test_names_that_really_differ_are_not_mixed_up():
    both = table("t,T,speed (mph)\n1,2,3\n")
    assert [column.text(0) for column in both.select(["T", "t"])] == ["2", "1"]
    assert both.find("speed (km/h)") is None


def test_a_missing_or_doubled_name_is_refused():
    with pytest.raises(InputError, match=r"no column 'z'\. Its columns are 'x', 'y'"):
        table("x,y\n1,2\n").column("z")
    with pytest.raises(InputError, match="2 columns named 'x'"):
        table("x,x\n1,2\n").column("x")


def test_without_a_header_columns_go_in_order_only_if_they_are_as_many():
    bare = table("1,2\n3,4\n")
    assert [column.text(1) for column in bare.select(["x", "y"])] == ["3", "4"]
    assert [column.text(1) for column in bare.select(["2"])] == ["4"]
    with pytest.raises(InputError, match="2 values a row and no header"):
        bare.select(["x"])
