import unicodedata

import numpy as np
import pytest

import hmm_tui
from hmm_tui.analysis.glossary import glossary
from hmm_tui.support.errors import InputError
from hmm_tui.support.record import Record
from hmm_tui.text.model import TextModel

VI = hmm_tui.load("vi")


def words(text, raw=None, joins=None, model=VI):
    return " ".join(word.text for found in model.split(text, raw, joins) for word in found)


@pytest.mark.parametrize(
    ("text", "is_segmented"),
    [
        ("học_sinh học bài", True),
        ("tôi đọc sách\n" * 200 + "con lạc_đà", True),
        ("học sinh học bài", False),
        ("học sinh nhập user_id vào https://example.org/học_sinh", False),
        ("học sinh gửi thư tới ban_doc@example.org ___", False),
        ("học sinh học bài\n" * 200 + "tên_tệp", False),
    ],
)
def test_judges_whether_a_text_is_segmented(text, is_segmented):
    assert VI.is_segmented(text) is is_segmented


def test_segmented_text_is_left_so_unless_raw_is_asked_for():
    text = "học sinh gặp lạc_đà"
    assert words(text) == text
    assert words(text, raw=True) == "học_sinh gặp lạc_đà"
    assert words("học sinh", raw=False) == "học sinh"


def test_joins_and_splits_can_be_forced():
    assert words("học sinh học bài", joins={4: False, 13: True}).endswith("học_bài")
    assert words("học sinh", joins={4: False}) == "học sinh"
    assert words("TP. Huế", joins={0: True, 4: True}) == "TP._Huế"
    assert words("học_sinh học bài", joins={4: False, 13: True}) == "học sinh học_bài"


def test_listed_words_are_joined_and_tagged_in_any_spelling(tmp_path):
    text = "Họ dạy HỌC MÁY và hoá ra xong."
    listing = VI.with_words({"học máy": ["X"], "hóa_ra_xong": []})
    hmm_tui.save(listing, tmp_path / "listing.hmm")
    for model in listing, hmm_tui.load(tmp_path / "listing.hmm"):
        (sentence,) = model.tag_text(text)
        assert sentence.words == ["Họ", "dạy", "HỌC_MÁY", "và", "hoá_ra_xong", "."]
        assert sentence.tags[2] == "X"
    assert "HỌC_MÁY" not in words(text)


def test_a_model_without_a_segmenter_still_joins_listed_words():
    english = hmm_tui.load("en")
    assert english.segmenter is None and english.segmentation("New York") == []
    listing = english.with_words({"New York": [], "and/or": []})
    assert words("New York and/or Leeds", model=listing) == "New_York and/or Leeds"


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("òa", "oà").replace("ủy", "uỷ").replace("Đ", "Ð"),
    ],
)
def test_other_spellings_give_the_same_result_and_come_back_unchanged(respell):
    text = "Đất nước hòa bình, thủy điện ở Đà Nẵng phát triển."
    (clean,), (other,) = VI.tag_text(text), VI.tag_text(respell(text))
    assert other.words == [respell(word) for word in clean.words]
    assert other.tags == clean.tags
    assert [respell(text)[a:b].replace(" ", "_") for a, b in other.spans] == other.words


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.title])
def test_a_headline_is_segmented_as_the_sentence_is(recase):
    text = "Chính phủ quyết định xây dựng bệnh viện mới cho trẻ em"
    assert words(recase(text)).lower() == words(text).lower()
    assert "bệnh_viện" in words(text)


def test_a_record_gives_back_the_same_model():
    again = TextModel.from_record(Record(hmm_tui.load("vi").to_record()))
    text = "Sinh viên Đà Lạt lung linh đi thực tập."
    assert again.tag_text(text) == VI.tag_text(text)


@pytest.mark.parametrize(
    ("field", "spoil"),
    [
        ("weights", lambda array: array[1:]),
        ("weights", lambda array: array * 1e300),
        ("pairs", lambda array: array[::-1]),
        ("pairs", lambda array: array + 10**9),
        ("pair_counts", lambda array: -array),
        ("roles", lambda array: array + 50),
        ("alone", lambda array: array[:-1]),
        ("transition_counts", np.ravel),
    ],
)
def test_a_bad_segmenter_is_refused_by_field(field, spoil):
    record = VI.to_record()
    record["segmenter"][field] = spoil(record["segmenter"][field])
    with pytest.raises(InputError, match=f"segmenter.{field}"):
        TextModel.from_record(Record(record))


def test_the_glossary_covers_known_tag_sets_and_guesses_at_no_other():
    assert glossary(VI.labels).keys() == set(VI.labels)
    assert glossary(hmm_tui.load("vi-textbook").labels)["E"].english == "preposition"
    assert glossary(["Nc", "NC", "V", "..."])["Nc"].english == "classifier"
    assert glossary(["NN", "NNP", "VBZ", "CC"]) == {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.tag_text(["học", "bài"]), "one string"),
        (lambda model: model.with_words(["học máy"]), "a list of tags"),
        (lambda model: model.with_words({"học máy": None}), "a list of tags"),
        (lambda model: model.train([[("a", "N")]], tag_column="pos"), "upos or xpos"),
    ],
)
def test_arguments_of_the_wrong_shape_get_a_message(call, message):
    with pytest.raises(hmm_tui.InputError, match=message):
        call(hmm_tui.load("vi-textbook"))


def test_a_training_sentence_may_be_a_zip():
    model = hmm_tui.train_tagger([zip(["tôi", "đi"], "PV", strict=True)], "textbook")
    assert model.tag(["tôi", "đi"]) == ["P", "V"]
