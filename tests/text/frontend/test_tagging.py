import textwrap
from itertools import chain, repeat

import pytest

import hmm_tui
from hmm_tui.formats.text_source import TextSource
from hmm_tui.text.frontend import tagging
from hmm_tui.text.frontend.pages.typed_input import TextReader
from hmm_tui.text.frontend.tagging import TextInput, tag_passages

VI = hmm_tui.load("vi")


def streamed(chunks, **options):
    given = TextInput(TextSource(chunks, "the stream"), VI, **options)
    return (passage for batch in given.batches() for passage in tag_passages(batch, VI))


@pytest.mark.parametrize("size", [1, 7, 100, 10_000])
def test_how_the_input_arrives_changes_nothing(size, monkeypatch):
    monkeypatch.setattr(tagging, "_LONGEST_PASSAGE", 150)
    text = "Tôi đi.\r\n\r" + "Học sinh ở TP. Huế học bài. Cô giáo hỏi: “Ai đó?” " * 20 + "\nHết"
    data = text.encode()
    found = list(streamed(data[at : at + size] for at in range(0, len(data), size)))
    sentences = [sentence for _, tagged in found for sentence in tagged]
    expected = VI.tag_text(text)
    assert [(s.words, s.tags, s.spans) for s in sentences] == [
        (s.words, s.tags, s.spans) for s in expected
    ]
    assert [passage.line for passage, _ in found if passage.ends_line] == [1, 2, 3, 4]
    assert max(len(passage.text) for passage, _ in found) < 350


def test_a_line_is_answered_before_the_next_is_read():
    def typing():
        yield "tôi đọc sách\n".encode()
        raise AssertionError("it waited for more")

    assert next(streamed(typing())).sentences[0].words == ["tôi", "đọc", "sách"]


def test_an_endless_line_is_answered_in_parts(monkeypatch):
    monkeypatch.setattr(tagging, "_LONGEST_PASSAGE", 1_000)
    passage, sentences = next(streamed(repeat("học sinh ".encode())))
    assert not passage.ends_line and set(sentences[0].words) == {"học_sinh"}


@pytest.mark.parametrize(("is_typed", "expected"), [(False, 2), (True, 1)])
def test_only_typed_lines_are_judged_one_by_one(is_typed, expected):
    chunks = map(str.encode, chain(["cô_giáo\n"], ["học sinh\n"]))
    *_, last = streamed(chunks, is_typed=is_typed)
    assert len(last.sentences[0].words) == expected


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_wrapped_prose_is_unwrapped_across_a_streams_chunks(between):
    paragraph = "Sáng nay các em học sinh của trường đã đến thư viện để mượn sách giáo khoa. " * 4
    data = between.join([textwrap.fill(paragraph, 60)] * 12).encode()
    found = list(streamed(data[at : at + 997] for at in range(0, len(data), 997)))
    words = [sentence.words for _, tagged in found for sentence in tagged]
    assert words == [sentence.words for sentence in VI.tag_text(paragraph * 12)]


def test_pasted_prose_is_read_a_paragraph_at_a_time():
    text = "Tin mới\n\nSáng nay cô giáo đã gặp các em học\nsinh ở lớp.\n"
    reader = TextReader(VI)
    _, paragraph = (text[start:end] for start, end in reader.find_blocks(text))
    [sentence] = reader.split(paragraph, True, {})
    assert "học_sinh" in sentence.source
