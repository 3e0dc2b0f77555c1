import numpy as np
import pandas as pd
import pytest

from hmm_tui.formats.tables.data_frame import table_from_data_frame
from hmm_tui.support.errors import InputError


def test_nullable_columns_and_a_dated_index_are_read():
    frame = pd.DataFrame(
        {
            "steps": pd.array([1, None, 3], dtype="Int64"),
            "open": pd.array([True, None, False], dtype="boolean"),
            "doing": pd.Categorical(["walk", None, "run"]),
        },
        index=pd.date_range("1970-01-02", periods=3),
    )
    dates, steps, flags, labels = table_from_data_frame(frame).columns
    assert dates.numbers().tolist() == [86_400, 172_800, 259_200]
    assert np.array_equal(steps.numbers(), [1, np.nan, 3], equal_nan=True)
    assert np.array_equal(flags.numbers(), [1, np.nan, 0], equal_nan=True)
    assert (labels.codes().codes.tolist(), labels.codes().symbols) == ([0, -1, 1], ("walk", "run"))


def test_levels_of_columns_are_named_as_in_a_file():
    columns = pd.MultiIndex.from_product([["net"], ["nose", "tail"], ["x", "y"]])
    table = table_from_data_frame(pd.DataFrame(np.eye(4), columns=columns))
    assert table.names == ("nose x", "nose y", "tail x", "tail y")


def test_an_infinity_is_named_by_its_row():
    with pytest.raises(InputError, match="row 2, column 'x'"):
        table_from_data_frame(pd.DataFrame({"x": [1, np.inf]})).columns[0].numbers()
