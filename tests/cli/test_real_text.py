"""Documents and corpora as people have them, through the commands."""

import textwrap
import unicodedata

import conllu
import pytest

import hmm_tui

PROSE = (
    "Sáng nay các em học sinh của trường đã đến thư viện để mượn sách giáo khoa cho năm học mới. "
    "Cô giáo chủ nhiệm cho biết nhà trường sẽ tổ chức một chuyến tham quan bảo tàng ở Hà Nội vào "
    "cuối tháng, nếu thời tiết thuận lợi. Nhiều phụ huynh ở TP. Huế cũng muốn đi cùng các em."
)
LINES = {
    "poem": "Chiều nay gió thổi qua đồng vắng\nCó cánh cò bay trắng cuối trời\n"
    "Mẹ gánh lúa về trên lối nhỏ\nKhói lam vương vấn mái tranh rồi.",
    "chat": "hôm nay đi học không mọi người ơi\nchắc là có đó tại mai thi rồi mà\n"
    "vậy hẹn gặp ở thư viện lúc hai giờ\nok nhé.",
    "list": "Cần mua những thứ sau cho buổi học:\n- sách giáo khoa và vở bài tập toán\n"
    "- bút chì, thước kẻ và một cục tẩy\n- giấy màu.",
    "titles": "Giá xăng tăng mạnh trong tuần này\nHọc sinh cả nước bước vào năm học\nMưa lớn.",
}
VNCORENLP = (
    "1\tLan\tNp\tB-PER\t2\tsub\n2\tđi\tV\tO\t0\troot\n\n"
    "1\tEm\tN\tO\t2\tsub\n2\tđọc\tV\tO\t0\troot\n"
)


def tagged(run, text, *options):
    return [
        (each["words"], each["tags"]) for each in run("tag", "--json", *options, stdin=text).objects
    ]


@pytest.fixture
def train(run, tmp_path):
    def train(content, *options, name="corpus.txt"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        target = tmp_path / "m.hmm"
        outcome = run("train", tmp_path / name, "--kind", "textbook", "-o", target, *options)
        return outcome.err if outcome.status else hmm_tui.load(target)

    return train


@pytest.mark.parametrize("width", [40, 57, 72])
def test_wrapped_prose_is_tagged_as_unwrapped_with_a_line_for_each_line(run, width):
    paragraphs = ["Tin nhà trường", PROSE, PROSE[92:]]
    plain = "\n\n".join(paragraphs) + "\n"
    wrapped = "\n\n".join(textwrap.fill(each, width) for each in paragraphs) + "\n"
    assert tagged(run, wrapped) == tagged(run, plain) != tagged(run, wrapped, "--by-line")
    assert [(s.words, s.tags) for s in hmm_tui.load("vi").tag_text(wrapped)] == tagged(run, plain)
    out = run("tag", stdin=wrapped).out
    assert out.count("\n") == wrapped.count("\n")
    assert out.split() == run("tag", stdin=plain).out.split()


def test_a_word_that_spans_two_lines_goes_on_the_first(run):
    out = run("tag", stdin="Sáng nay cô giáo đã gặp các em học\nsinh ở lớp.\n").out
    assert out.splitlines()[0].endswith(" học_sinh/NOUN") and out.splitlines()[1].startswith("ở/")


@pytest.mark.parametrize("kind", LINES)
def test_a_sentence_a_line_stays_so(run, kind):
    assert tagged(run, LINES[kind]) == tagged(run, LINES[kind], "--by-line")


def test_an_underscore_in_a_name_leaves_segmentation_on(run):
    out = run("tag", "Cảm ơn bạn Minh_Anh đã gửi tài liệu. Sinh viên đang đọc sách.").out
    assert all(f"{word}/" in out for word in ("Minh_Anh", "tài_liệu", "Sinh_viên"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("đây.https://example.org/a/b", "đây . https://example.org/a/b"),
        ("xem:www.example.org/a", "xem : www.example.org/a"),
        ("có vi-rút", "có vi-rút"),
        ("500ml, 1,5kg, 4G", "500 ml , 1,5 kg , 4G"),
        ("vui:)) <3 ^_^ :v, 👍🏽 👩‍🏫", "vui :)) <3 ^_^ :v , 👍🏽 👩‍🏫"),
    ],
)
def test_tokens(run, text, words):
    assert [word for found, _ in tagged(run, text) for word in found] == words.split()


def test_a_comma_or_slash_in_a_listed_word_stops_nothing(run, tmp_path):
    (tmp_path / "words.txt").write_text("học máy\nb,B\nTCP/IP\n", encoding="utf-8")
    [(words, _)] = tagged(run, "Học máy, TCP/IP", "--words", tmp_path / "words.txt")
    assert words == ["Học_máy", ",", "TCP/IP"]


def test_conllu_has_ids_is_composed_and_keeps_other_tags_out_of_upos(run):
    text = unicodedata.normalize("NFD", "Học sinh học bài. Tôi đọc sách.")
    out = run("tag", text, "-m", "vi-textbook", "--format", "conllu").out
    assert unicodedata.is_normalized("NFC", out)
    first, second = conllu.parse(out)
    assert (first.metadata["sent_id"], second.metadata["sent_id"]) == ("1", "2")
    assert (first[0]["form"], first[0]["upos"], first[0]["xpos"]) == ("Học sinh", "_", "N")
    assert run("eval", "-", "-m", "vi-textbook", stdin=out).status == 0


@pytest.mark.parametrize(
    "content",
    [
        VNCORENLP,
        "-DOCSTART- -X- O O\n\nLan Np B-NP B-PER\nđi V B-VP O\n\nEm N B-NP O\nđọc V B-VP O\n",
        "Lan\tNp\tlan\nđi\tV\tđi\n\nEm\tN\tem\nđọc\tV\tđọc\n",
        "Sentence #,Word,POS,Tag\nS1,Lan,Np,B-per\n,đi,V,O\nS2,Em,N,O\n,đọc,V,O\n",
        "doc_id,sentence_id,token,upos\n0,1,Lan,Np\n0,1,đi,V\n1,1,Em,N\n1,1,đọc,V\n",
    ],
)
def test_a_corpus_in_columns_gives_its_words_tags_and_sentences(train, content):
    model = train(content)
    assert model.tag(["Lan", "đi"]) == ["Np", "V"] and set(model.labels) == {"N", "Np", "V"}
    assert "2 sentences, 4 words" in model.provenance.trained_on


def test_two_columns_of_tags_bring_a_question(train):
    content = "Lan\tPROPN\tNp\nđi\tVERB\tV\n\nEm\tNOUN\tN\nđọc\tVERB\tV\n"
    question = train(content)
    assert "--tag-column 2" in question and "--tag-column 3" in question
    assert set(train(content, "--tag-column", 3).labels) == {"N", "Np", "V"}


def test_bad_lines_are_counted_listed_and_can_be_skipped(train):
    content = "Tôi/P đọc/V sách/N\nCó/V 3/M / 5/M lớp/N\nMẹ/N nấu cơm/N\nEm/N học/V\n"
    message = train(content)
    assert "2 bad lines: 2, 3" in message and "--skip-bad-lines" in message
    assert "2 sentences" in train(content, "--skip-bad-lines").provenance.trained_on


def test_an_underscore_in_a_treebanks_text_is_not_a_space(run):
    words = enumerate([("Open", "VERB"), ("my_file", "NOUN"), ("now", "ADV")], 1)
    rows = "".join(f"{at}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for at, (word, tag) in words)
    treebank = f"# text = Open my_file now\n{rows}"
    [found] = run("eval", "-", "-m", "en", "--raw", "--json", stdin=treebank).objects
    assert found["word_f1"] == 1
