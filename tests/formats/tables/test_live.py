import tracemalloc
from itertools import chain, repeat

import numpy as np
import pytest

from hmm_tui.formats.live import follow_series
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


def answers(text, columns, symbols=()):
    """Each frame, with how many lines had been sent when it came."""
    sent = []

    def lines():
        for line in text.splitlines(keepends=True):
            sent.append(line)
            yield line.encode()

    found = []
    for table in follow_series(TextSource(lines(), "the pipe"), columns, symbols):
        chosen = table.select(columns) if columns else table.columns
        for row in range(len(table)):
            cells = [c.text(row) if symbols else np.nan_to_num(c.numbers()[row]) for c in chosen]
            found.append((len(sent), *cells))
    return found


@pytest.mark.parametrize(
    ("text", "columns", "symbols", "expected"),
    [
        ("x,y\n1,2\n3,4\n", "xy", "", [(2, 1, 2), (3, 3, 4)]),
        ("t,Y,X\n9,2,1\n\n9,4,3\nTotal,6,4\n", "xy", "", [(2, 1, 2), (4, 3, 4)]),
        ("A walk\n# c\nx;y\nm;m\n1,5;2\n1.200;4\n", "xy", "", [(5, 1.5, 2), (6, 1200, 4)]),
        ("1,2\n3,\n,4\n", "xy", "", [(1, 1, 2), (2, 3, 0), (3, 0, 4)]),
        ("NA,2\n3,4\n", "xy", "", [(1, 0, 2), (2, 3, 4)]),
        ("x,y\nNA,NA\n3,4\n", "xy", "", [(2, 0, 0), (3, 3, 4)]),
        ("1.5 2\n3 4\n", "xy", "", [(1, 1.5, 2), (2, 3, 4)]),
        ("x y\n1.5 2\n", "xy", "", [(2, 1.5, 2)]),
        ("1.5\n2 3\n", "x", "", [(1, 1.5), (2, 2), (2, 3)]),
        ("flow\n1,5\n2\n", ["flow"], "", [(2, 1.5), (3, 2)]),
        ("t,x\n1,5\n2,6\n", "x", "", [(2, 5), (3, 6)]),
        ("slow\nfast slow\n", "", ["slow", "fast"], [(1, "slow"), (2, "fast"), (2, "slow")]),
        ("speed\nslow\nfast\n", "", ["slow", "fast"], [(2, "slow"), (3, "fast")]),
        (">r1\nAC\ng\n", "", "ACGT", [(2, "A"), (2, "C"), (3, "G")]),
        ("", "xy", "", []),
        ("x,y\n", "xy", "", []),
    ],
)
def test_each_frame_comes_before_the_next_line_is_sent(text, columns, symbols, expected):
    assert answers(text, list(columns), list(symbols)) == expected


def test_faults_are_named_as_they_arrive():
    with pytest.raises(InputError, match="the pipe, line 3, column 'y': 'oops'"):
        answers("x,y\n1,2\n3,oops\n", ["x", "y"])
    with pytest.raises(InputError, match="has no column 'y'"):
        answers("x,z\n1,2\n", ["x", "y"])


def test_memory_does_not_grow_with_the_stream():
    def peak(blocks):
        source = TextSource(chain([b"x,y\n"], repeat(b"1.5,2,\n" * 200, blocks)), "the pipe")
        tracemalloc.start()
        frames = sum(len(table.column("x").numbers()) for table in follow_series(source, "xy"))
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert frames == 200 * blocks
        return highest

    assert peak(100) < 2 * peak(10)
