import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmm_tui
from hmm_tui.support.limits import MAX_SENTENCE_TOKENS
from hmm_tui.text.model import TextModel

VI, EN = hmm_tui.load("vi"), hmm_tui.load("en")


def cut(model, text, raw=None):
    return " ¶ ".join(" ".join(word.text for word in words) for words in model.split(text, raw))


@pytest.mark.parametrize(
    "token",
    [
        *("1/8/2014", "3,5%", "TP.HCM", "user_id", "1.500.000", "19:30", "Covid-19", "vắc-xin"),
        *("https://example.org/a_b?x=1&y=2#z", "www.example.org/tin-tuc", "example.org", "C++"),
        *("ban.doc+thu@example.org", "https://example.org/wiki/A_(b)", "#họctập", "-5", "👩‍🏫"),
    ],
)
@pytest.mark.parametrize("raw", [None, True, False])
def test_one_token_each(token, raw):
    assert cut(VI, f"Xem {token} đi, xem ({token}).", raw) == f"Xem {token} đi , xem ( {token} ) ."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tôi đọc sách, rồi ngủ.", "Tôi đọc sách , rồi ngủ ."),
        ("Tôi đọc sách,rồi ngủ.Anh về…", "Tôi đọc sách , rồi ngủ . ¶ Anh về …"),
        ("Nó hỏi: “Ai đó?” Tôi cười.", "Nó hỏi : “ Ai đó ? ” ¶ Tôi cười ."),
        ('"Ai đó?" nó hỏi. "Tôi!"', '" Ai đó ? " nó hỏi . ¶ " Tôi ! "'),
        ("Tôi ở TP. Huế... và đi.", "Tôi ở TP. Huế ... và đi ."),
        ("tôi đi. anh về.", "tôi đi . ¶ anh về ."),
        ("1. Tôi đi", "1 . Tôi đi"),
        ("TS. Lê đi ô-tô, 38°C :))", "TS. Lê đi ô-tô , 38°C :))"),
        ("Có PGS.TS. Lê, ThS. BS. Lê. GS. Lê về.", "Có PGS.TS. Lê , ThS. BS. Lê . ¶ GS. Lê về ."),
        ("Tôi ở TP.Hà Nội, Q.1.", "Tôi ở TP. Hà_Nội , Q.1 ."),
        ("Có cam v.v. Tôi mua cam v.v. rồi về.", "Có cam v.v. ¶ Tôi mua cam v.v. rồi về ."),
        ("- Ai đó? - Tôi! - nó nói.", "- Ai đó ? ¶ - Tôi ! - nó nói ."),
        ("Ừ. Tôi đi.", "Ừ . ¶ Tôi đi ."),
        ("a. Tôi đi", "a . Tôi đi"),
        ("Vui! 😂 Tôi đi.", "Vui ! 😂 ¶ Tôi đi ."),
        ("kinh tế-xã hội", "kinh_tế - xã_hội"),
        ("1.Tôi ở Mỹ.Anh về năm 2020.Rồi đi", "1 . Tôi ở Mỹ . ¶ Anh về năm 2020 . ¶ Rồi đi"),
        ("Tên:____, đi :D ^^ Covid\u201119", "Tên : ____ , đi :D ^^ Covid\u201119"),
        ("Có 12\u202f345 xe, 1\u00a0234\u00a0567,5 kg", "Có 12_345 xe , 1_234_567,5 kg"),
        ("Có 10 000 xe, 5 000-6 000đ", "Có 10_000 xe , 5_000-6_000đ"),
        ("Lớp 5 200 em, gọi +84 912 345 000", "Lớp 5 200 em , gọi +84 912 345 000"),
        ("học, sinh", "học , sinh"),
        ("Học_sinh học bài. Tôi đọc (sách).", "Học_sinh học bài . ¶ Tôi đọc ( sách ) ."),
        ("Cô_giáo hỏi ? Em ở Tx. ấy .", "Cô_giáo hỏi ? Em ở Tx. ấy ."),
        ("học_sinh có 25_._000 và/hoặc 3", "học_sinh có 25_._000 và/hoặc 3"),
    ],
)
def test_vietnamese_punctuation_and_sentences(text, expected):
    assert cut(VI, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't see the cat's bowl.", "I do n't see the cat 's bowl ."),
        ("We can’t, they’re out; I cannot.", "We ca n’t , they ’re out ; I can not ."),
        ("A well-known e-mail, e.g. this", "A well - known e-mail , e.g. this"),
        (
            "The U.S. office on Main St. paid $5 (20%).",
            "The U.S. office on Main St. paid $ 5 ( 20 % ) .",
        ),
        ("The students' cats, etc.", "The students ' cats , etc ."),
        (
            "See Fig. 3, Prof. Chair. A fig. So am I. Go",
            "See Fig. 3 , Prof. Chair . ¶ A fig . ¶ So am I . ¶ Go",
        ),
        ("A Ph.D., approx. five", "A Ph.D. , approx. five"),
        ("do n't", "do n't"),
    ],
)
def test_english_is_cut_as_its_treebank_is(text, expected):
    assert cut(EN, text) == expected


def test_clitics_are_learnt_for_any_language():
    french = TextModel.train([[("l'", "D"), ("eau", "N")]] * 3, "textbook")
    assert cut(french, "L’été aujourd'hui") == "L’ été aujourd'hui"


def test_clitics_after_a_hyphen_and_ordinals_are_learnt():
    words = ["vient", "-il", "lorsqu'", "on", "3.", "Mai"]
    model = TextModel.train([[(word, "X") for word in words]] * 3, "textbook")
    assert (
        cut(model, "Parle-t-on, dort-il lorsqu'il pleut")
        == "Parle-t-on , dort -il lorsqu' il pleut"
    )
    assert cut(model, "Am 21. Juni 2020. Um 5.") == "Am 21. Juni 2020 . ¶ Um 5 ."
    assert cut(EN, "We had 21. They left.") == "We had 21 . ¶ They left ."


def test_spaces_in_numbers_and_marks_in_words_are_learnt():
    words = ["1 500", "22 300", "7 250", *(f"E{letter}:n" for letter in "ABCDEFGHIJ")]
    model = TextModel.train([[(word, "X") for word in words]], "textbook")
    text = "USA:ssa 5 200, se on: 3"
    assert cut(model, text) == "USA:ssa 5_200 , se on : 3"
    assert cut(EN, text) == "USA : ssa 5 200 , se on : 3"


def test_a_listed_word_keeps_its_marks_beside_punctuation():
    assert cut(VI.with_words({"km/h": []}), "Đi 5 km/h, (km/h).") == "Đi 5 km/h , ( km/h ) ."


def test_a_script_with_no_spaces_is_cut_at_known_words():
    words = ["我", "喜欢", "读", "读书", "学生", "是", "。"]
    model = TextModel.train([[(word, "X") for word in words]], "textbook")
    assert (
        cut(model, "我喜欢读书。我是2024级新学生。") == "我 喜欢 读书 。 ¶ 我 是 2024 级新 学生 。"
    )
    assert cut(model, "我 是 大学生 。") == "我 是 大学生 。"
    assert cut(model.with_words({"学生会": []}), "是学生会") == "是 学生会"
    assert cut(EN, "我喜欢读书") == "我喜欢读书"


def test_other_languages_stops_and_quotes():
    assert cut(EN, "„Ja.“ Er ging. “No”") == "„ Ja . “ ¶ Er ging . ¶ “ No ”"
    assert cut(EN, "وہ آیا۔ ہم گئے۔") == "وہ آیا ۔ ¶ ہم گئے ۔"


def test_marks_of_other_scripts_stay_on_their_letters():
    assert cut(EN, "किताब, पढ़ो।") == "किताब , पढ़ो ।"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffHọc sinh học bài, rồi đi ngủ.\r\n",
        "Học\u00a0sinh\thọc  bài,\u202frồi đi ngủ. ",
        "Học \u200bsinh\u200b học \u200b bài\u200b, rồi đi ngủ.\u200b",
        "Học\u200bsinh học\u200bbài, rồi đi ngủ.",
    ],
)
def test_odd_spaces_read_as_the_clean_text(text):
    assert cut(VI, text) == "Học_sinh học bài , rồi đi ngủ ."


def test_a_zero_width_space_inside_a_known_word_does_not_cut_it():
    assert cut(VI, "tôi đọc sá\u200bch") == "tôi đọc sá\u200bch"


def test_text_with_no_stop_is_cut_at_the_limit():
    sentences = EN.split("go " * (MAX_SENTENCE_TOKENS + 5))
    assert [len(words) for words in sentences] == [MAX_SENTENCE_TOKENS, 5]


_PIECES = ["học", "sinh", "Hà", "Nội", "n't", "TP", "3", "000", "e\u0301", "http://a.b/", "😀"]
_PIECES += [*"    __..,'\"“”()-/%@?…\n\t\u200b\u200d\u0301\x1b"]


@given(st.lists(st.sampled_from(_PIECES)).map("".join), st.booleans(), st.sampled_from([VI, EN]))
def test_words_are_in_order_spelt_as_typed_and_leave_nothing_out(text, raw, model):
    def visible(stretch):
        return "".join(c for c in stretch if not c.isspace() and unicodedata.category(c) != "Cf")

    end = 0
    for word in (word for words in model.split(text, raw) for word in words):
        assert word.start >= end and not visible(text[end : word.start])
        typed = text[word.start : word.end]
        assert visible(typed).replace("_", "") == visible(word.text).replace("_", "")
        assert "_" in word.text or typed == word.text
        end = word.end
    assert not visible(text[end:])
