import shutil

import conllu
import pytest

from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.folders import BUNDLED_MODELS, sample_path
from hmm_tui.formats.text_source import TextSource

TEXTBOOK = ("-m", "vi-textbook")
TREEBANK = (
    "# text = học sinh học\r\n"
    "1-2\thọc sinh học\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "1\thọc sinh\tx\t{}\tNc\t_\t2\tnsubj\t_\t_\r\n"
    "2\thọc\ty\t{}\t_\t_\t0\troot\t_\tSpaceAfter=No\r\n"
    "2.1\tbài\t_\t_\t_\t_\t_\t_\t_\t_"
)


@pytest.mark.parametrize(
    ("text", "tags", "log_probability"),
    [
        ("học_sinh học bài", "NVN", -6.040585),
        ("học sinh học bài", "NVN", -6.040585),
        ("tôi đọc sách", "PVN", -5.722132),
        ("tôi nấu cơm", "PVN", -30.827424),
    ],
)
def test_the_worked_examples(run, text, tags, log_probability):
    (found,) = run("tag", text, *TEXTBOOK, "--json").objects
    assert found["tags"] == list(tags) and len(found["confidence"]) == 3
    assert found["log_probability"] == pytest.approx(log_probability, abs=1e-6)


def test_raw_text_with_the_default_model(run):
    out = run("tag", "Học sinh học bài, rồi đi ngủ.").out
    assert out.startswith("Học_sinh/NOUN học/VERB bài/NOUN ,/PUNCT rồi/")


@pytest.mark.parametrize(
    ("given", "expected"),
    [("", ""), ("\n", "\n"), ("tôi\r\n\r\n \t\r\nbài", "tôi/P\n\n\nbài/N\n")],
)
def test_lines_stay_aligned(run, given, expected):
    assert run("tag", *TEXTBOOK, stdin=given) == (0, expected, "")


def test_json_has_an_object_a_sentence_with_offsets_into_the_input(run):
    text = "Tôi đi.  Học  sinh về.\r\n\r\nHết"
    objects = run("tag", "--json", stdin=text).objects
    assert [found["line"] for found in objects] == [1, 1, 3]
    typed = [text[start:end] for found in objects for start, end in found["offsets"]]
    assert typed == ["Tôi", "đi", ".", "Học  sinh", "về", ".", "Hết"]


def test_a_file_is_judged_once(run, tmp_path):
    path = tmp_path / "text.txt"
    path.write_text("học sinh học bài\ncô_giáo giảng bài\n", encoding="utf-16")
    assert run("tag", path, *TEXTBOOK).out.startswith("học/")
    assert run("tag", path, *TEXTBOOK, "--raw").out.startswith("học_sinh/")
    assert run("tag", "học sinh", *TEXTBOOK, "--segmented").out.startswith("học/")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_treebank_changes_only_in_its_tag_column(run, tmp_path, encoding):
    (tmp_path / "in.conllu").write_bytes(TREEBANK.format("_", "X").encode(encoding))
    run("tag", tmp_path / "in.conllu", *TEXTBOOK, "-o", tmp_path / "out.conllu")
    # N and V aren't universal tags, so they go to XPOS.
    expected = TREEBANK.replace("\tNc\t", "\tN\t").replace("y\t{}\t_", "y\t{}\tV").format("_", "X")
    assert (tmp_path / "out.conllu").read_bytes() == expected.encode(encoding)


def test_an_untagged_treebank_as_json(run):
    (found,) = run("tag", *TEXTBOOK, "--json", stdin=TREEBANK.format("_", "_")).objects
    assert (found["words"], found["tags"]) == (["học sinh", "học"], ["N", "V"])


def test_a_corpus_is_tagged_afresh_but_prose_with_slashes_is_not_one(run):
    assert run("tag", *TEXTBOOK, stdin="tôi/N đọc/N\n").out == "tôi/P đọc/V\n"
    assert run("tag", "--json", stdin="km/h và/hoặc").objects[0]["words"][:3] == ["km", "/", "h"]


@pytest.mark.parametrize("chosen", ["conllu", "columns", "word/tag", "jsonl"])
def test_every_format_reads_back(run, chosen):
    sample = sample_path("raw-vi.txt")
    corpus = read_corpus(TextSource.of_text(run("tag", sample, "--format", chosen).out))
    assert [[(w.replace(" ", "_"), tag) for w, tag in each] for each in corpus.sentences] == [
        list(zip(found["words"], found["tags"], strict=True))
        for found in run("tag", sample, "--json").objects
    ]


def test_the_extension_chooses_the_format_and_nothing_is_overwritten(run, tmp_path):
    target = tmp_path / "out.conllu"
    run("tag", "Tôi đi. Học sinh về.", "-o", target)
    assert "--force" in run("tag", "Hết", "-o", target).err
    assert "also an input" in run("tag", target, "-o", target, "--force").err
    texts = [sentence.metadata["text"] for sentence in conllu.parse(target.read_text("utf-8"))]
    assert texts == ["Tôi đi.", "Học sinh về."]


def test_a_word_list(run):
    out = run("tag", "Họ dùng học máy", "--words", sample_path("words.txt")).out
    assert out.endswith(" học_máy/NOUN\n")


def test_only_the_doubtful_words(run):
    text = "tôi đọc sách\ntôi nấu cơm\n"
    assert run("tag", *TEXTBOOK, "--doubtful", stdin=text).out.splitlines() == [
        "line 2    37.5%  tôi nấu/V cơm",
        "line 2    34.4%  tôi nấu cơm/N",
    ]
    (found,) = run("tag", *TEXTBOOK, "--doubtful", "--json", stdin=text).objects
    assert (found["line"], found["doubtful"]) == (2, [2, 3])


def test_on_a_terminal_tags_stand_under_their_words(run, monkeypatch):
    monkeypatch.setattr("hmm_tui.cli.output.on_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", "20")
    lines = run("tag", "học_sinh đọc sách ở trường nấu", *TEXTBOOK).out.splitlines()
    assert lines[:3] == ["học_sinh  đọc  sách", "N         V    N", "ở  trường  nấu"]
    assert lines[3].endswith("?*")


@pytest.mark.parametrize("on_terminal", [True, False])
@pytest.mark.parametrize("options", [(), ("--doubtful",)])
def test_markup_and_escapes_are_shown_as_text(run, monkeypatch, on_terminal, options):
    monkeypatch.setattr("hmm_tui.cli.output.on_terminal", lambda: on_terminal)
    out = run("tag", "[/] a[b \x1b[31m", "--segmented", *TEXTBOOK, *options).out
    assert "[/]" in out and "a[b" in out and "␛[31m" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "no file missing.txt"),
        (["đi", "--words", "missing.txt"], "no file missing.txt"),
        (["đi", "-m", "activity"], "not a tagger"),
        (["đi", "--raw", "--segmented"], "not both"),
        (["đi", "--json", "--format", "conllu"], "without --json"),
    ],
)
def test_mistakes_get_a_message(run, arguments, message):
    outcome = run("tag", *arguments)
    assert outcome.status == 1 and message in outcome.err and not outcome.out


def test_a_corpus_with_other_tags_is_still_a_corpus(run):
    given = "tôi/P đọc/V sách/N\ntôi/P học/V bài/N\ntôi/P đi/V học/V\n"
    assert run("tag", stdin=given).out.startswith("tôi/PRON đọc/VERB sách/NOUN\n")


def test_a_spreadsheets_corpus_is_tagged_afresh(run):
    assert run("tag", *TEXTBOOK, stdin="tag;word\nx;tôi\nx;đọc\n").out == "tôi\tP\nđọc\tV\n\n"


def test_a_word_list_as_a_spreadsheet_saves_it(run, tmp_path):
    for text in '"đọc sách","N"\n', "tag;word;note\nN;đọc sách;\n;;\n", "Word\tTag\nđọc sách\tN\n":
        (tmp_path / "words.csv").write_text(text, encoding="utf-8")
        found = run("tag", "đọc sách", *TEXTBOOK, "--words", tmp_path / "words.csv")
        assert found.out == "đọc_sách/N\n"


def test_unknown_words_are_marked_and_spoil_no_others(run, monkeypatch):
    (found,) = run("tag", "tôi nấu zơm .", "--segmented", "--json").objects
    assert [found["tags"][at] for at in (0, 1, 3)] == ["PRON", "VERB", "PUNCT"]
    monkeypatch.setattr("hmm_tui.cli.output.on_terminal", lambda: True)
    marked = run("tag", "tôi nấu zơm .", "--segmented").out.split("\n\n")[0]
    assert marked.count("*") == 1


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.title])
def test_letter_case_changes_few_tags(run, recase):
    text = sample_path("raw-vi.txt").read_text(encoding="utf-8")
    plain, recased = (
        {
            (*span, tag)
            for found in run("tag", "--json", stdin=each).objects
            for span, tag in zip(found["offsets"], found["tags"], strict=True)
        }
        for each in (text, recase(text))
    )
    assert len(plain & recased) > 0.85 * len(plain)


def test_the_output_never_replaces_the_model(run, tmp_path):
    bundled = BUNDLED_MODELS / "vi-textbook.hmm"
    model = shutil.copy(bundled, tmp_path / "mine.hmm")
    assert "also an input" in run("tag", "tôi học", "-m", model, "-o", model, "--force").err
    assert model.read_bytes() == bundled.read_bytes()


@pytest.mark.parametrize("command", [("tag", "tôi học"), ("sample", "-m", "activity")])
def test_a_dash_for_the_output_prints(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert run(*command, "-o", "-").out == run(*command).out != ""
    assert not (tmp_path / "-").exists()


def test_a_list_of_addresses_is_no_corpus(run):
    addresses = [f"https://{name}.example.org/tin" for name in "abcdef"]
    lines = run("tag", stdin="\n".join(addresses)).out.splitlines()
    assert [line.rpartition("/")[0] for line in lines] == addresses
