import pytest

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.sniff import read_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.series.order import order_rows
from hmm_tui.series.roles import Roles, suggest_roles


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
