import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmm_tui.formats import text_source
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError


@given(
    st.text("aệ \n\r\x0c\u2028😀"),
    st.sampled_from([("", "utf-8"), *(("\ufeff", e) for e in ("utf-8", "utf-16-le", "utf-16-be"))]),
    st.integers(1, 9),
    st.integers(0, 4),
)
def test_lines_are_those_of_a_python_file_however_the_bytes_arrive(text, saved_as, size, peeked):
    mark, encoding = saved_as
    data = (mark + text).encode(encoding)
    source = TextSource([data[at : at + size] for at in range(0, len(data), size)], "test")
    expected = list(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=""))
    assert source.head(peeked) == expected[:peeked]
    assert list(source.lines()) == expected
    assert source.encode(text) == data


def test_a_line_is_given_before_the_next_one_arrives():
    def keyboard():
        yield b"1\n"
        pytest.fail("read too far")

    assert next(TextSource(keyboard(), "test").lines()) == "1\n"


@pytest.mark.parametrize("third_line", ["tôi".encode("cp1258"), "tôi".encode("utf-16-le")[:2]])
def test_bytes_that_are_not_text_name_their_line(third_line):
    with pytest.raises(InputError, match=r"old\.txt, line 3: this isn't UTF-8"):
        TextSource([b"one\ntwo\n" + third_line], "old.txt").read()


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(text_source, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(InputError, match="a line of over 1,000 characters"):
        next(TextSource(iter(lambda: b"word ", None), "test").lines())


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        TextSource.of_path(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="is a folder"):
        TextSource.of_path(tmp_path)
