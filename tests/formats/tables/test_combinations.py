"""Random tables, saved with random habits at once, are read exactly or refused."""

import csv
import io
import random

import numpy as np

from hmm_tui.support.errors import InputError
from tests.formats.tables.test_reader import labels
from tests.formats.test_fuzz import CASES

LEADING = {
    "time": lambda row: f"{row / 50:.2f}",
    "date": lambda row: f"2024-01-{row % 28 + 1:02} 10:00",
    "frame": lambda row: str(row + 1),
    "subject": lambda row: f"s{row // 7}",
}


def random_table(rng):
    """The file's text, and what each of its columns holds."""
    count, separator = rng.choice([3, 4, 9, 40, 450]), rng.choice(",;\t")
    point = rng.choice(".,")
    # With the other separators, a file of only 1.234 or 1,234 can't be told from decimals.
    group = rng.choice(
        ["", "", "\xa0", {";,": ".", ",.": ",", "\t.": ","}.get(separator + point, "")]
    )
    cells, truth = {}, {}
    if rng.random() < 0.7:
        name = rng.choice(list(LEADING))
        cells[name] = [LEADING[name](row).replace(".", point) for row in range(count)]
    for name in rng.sample(["x", "Load (kg)", "acc z", "c1", "tốc độ"], rng.randint(1, 3)):
        scale, decimals = rng.choice([1, 30, 3000, 1e6]), rng.choice([0, 1, 2, 3, 5])
        values = [round(rng.gauss(rng.choice([0, scale]), scale), decimals) for _ in range(count)]
        marks = str.maketrans({".": point, "_": group})
        cells[name] = [f"{value:_.{decimals}f}".translate(marks) for value in values]
        if rng.random() < 0.3:
            row = len(truth)  # Never two in a row, which could leave it empty.
            values[row], cells[name][row] = np.nan, rng.choice(["", "NA", "#N/A", "n/a"])
        truth[name] = values
    if rng.random() < 0.5:
        words = rng.choice([["walk", "run"], ["A", "B"], ["lie down", "up, fast"], ["N1", "REM"]])
        cells["label"] = truth["label"] = rng.choices(words, k=count)
    rows = [list(cells), *map(list, zip(*cells.values(), strict=True))]
    padding = [""] * (len(cells) - 1) * rng.randint(0, 1)
    habits = [
        lambda: rows.insert(rng.randint(1, count), []),
        lambda: rows.insert(rng.randint(1, count), ["# paused"]),
        lambda: rows.insert(
            1, ["m/s" if name in truth else "" for name in cells if name != "label"]
        ),
        lambda: rows.__setitem__(slice(0), [["Morning walk", *padding], []]),
    ]
    for habit in habits:
        if rng.random() < 0.25:
            habit()
    file = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    return file.getvalue(), truth


def test_no_table_is_silently_misread(read):
    rng, refused = random.Random(0), 0
    for _ in range(CASES):
        text, truth = random_table(rng)
        try:
            table = read(text, rng.choice([[], list(truth)[:1]]))
            found = {
                name: labels(column) if name == "label" else column.numbers()
                for name, column in zip(truth, map(table.column, truth), strict=True)
            }
        except InputError as error:
            assert "thousands mark" in str(error), text[:400]
            refused += 1
        else:
            np.testing.assert_equal(found, truth, text[:400])
    assert refused < CASES / 20
