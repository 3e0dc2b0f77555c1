import pytest

from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.errors import InputError
from hmm_tui.text.frontend.word_list import read_word_list


def read(text):
    return read_word_list(TextSource.of_text(text, "terms.txt"), ("NOUN", "VERB"))


@pytest.mark.parametrize(
    "line",
    ["học máy/NOUN", "học_máy\tNOUN", "học máy NOUN", "học máy,NOUN", " học  máy / noun \r"],
)
def test_a_word_with_a_tag_as_people_write_it(line):
    assert read(f"# terms\n\n{line}\n") == {"học_máy": ["NOUN"]}


def test_no_tags_several_tags_and_marks_in_a_word():
    text = "km/h\ndự báo/NOUN,VERB\nhọc\tNOUN\nhọc\tVERB\nthời tiết,\n#tag"
    both = ["NOUN", "VERB"]
    assert read(text) == {"km/h": [], "dự_báo": both, "học": both, "thời_tiết": [], "#tag": []}


@pytest.mark.parametrize("line", ["học/NUON", "học\tN", "học,NUON"])
def test_a_wrong_tag_is_named_with_its_line(line):
    with pytest.raises(InputError, match=r"terms.txt, line 2: the model has no tag 'N"):
        read(f"bài\n{line}")


def test_an_empty_list_is_an_error():
    with pytest.raises(InputError, match="no words"):
        read("# nothing\n")


def test_tags_that_differ_only_in_letter_case_must_be_spelt_exactly():
    def tags_in(text):
        return read_word_list(TextSource.of_text(text), ("Nc", "NC", "V"))

    assert tags_in("con/Nc\ncái/NC\nđi/v") == {"con": ["Nc"], "cái": ["NC"], "đi": ["V"]}
    with pytest.raises(InputError, match="line 1: 'nc' could be 'Nc' or 'NC'"):
        tags_in("con/nc")


def test_a_last_slash_says_that_the_others_are_the_words():
    assert read("TCP/IP/\nUSD/VND/NOUN") == {"TCP/IP": [], "USD/VND": ["NOUN"]}
