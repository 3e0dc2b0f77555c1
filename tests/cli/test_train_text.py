import pytest

import hmm_tui
from hmm_tui.formats.folders import BUNDLED_MODELS, sample_path

TINY, CORPUS = sample_path("tiny-corpus.txt"), sample_path("corpus.txt")
TREEBANK = "1\thọc sinh\t_\tNOUN\tNc\t_\t2\tnsubj\t_\t_\n2\tđi\t_\tVERB\tV\t_\t0\troot\t_\t_\n\n"


def test_the_bundled_textbook_model_is_what_training_gives(run):
    assert run("train", TINY, "-o", "mine", "--kind", "textbook").status == 0
    text = "học sinh nấu cơm ở trường"
    assert hmm_tui.load("mine").tag_text(text) == hmm_tui.load("vi-textbook").tag_text(text)


@pytest.mark.parametrize("kind", ["word-aware", "trigram", "textbook"])
def test_a_trained_model_reads_raw_text_and_training_repeats_exactly(run, tmp_path, kind):
    first, second = tmp_path / "first.hmm", tmp_path / "second.hmm"
    for path in first, second:
        assert "50 sentences" in run("train", CORPUS, "-o", path, "--kind", kind).err
    assert first.read_bytes() == second.read_bytes()
    out = run("tag", "Sinh viên đang đọc sách.", "-m", first).out
    assert out == "Sinh_viên/NOUN đang/ADV đọc/VERB sách/NOUN ./PUNCT\n"


def test_treebank_tags_go_back_to_their_own_column_and_the_credit_is_kept(run, tmp_path):
    path = tmp_path / "bank.conllu"
    path.write_text(TREEBANK * 3, encoding="utf-8")
    run("train", path, "-o", "own", "--tags", "xpos", "--credit", "a bank", "--licence", "CC0")
    assert run("tag", "-m", "own", stdin=TREEBANK.replace("Nc", "_")).out == TREEBANK
    provenance = hmm_tui.load("own").provenance
    assert (provenance.credit, provenance.licence) == ("a bank", "CC0")
    assert provenance.trained_on == "bank.conllu: 3 sentences, 6 words"


def test_corpora_are_weighted_and_a_word_list_is_evidence(run, tmp_path):
    paths = [tmp_path / name for name in ("nouns.txt", "verbs.txt", "words.txt")]
    texts = ("học_sinh/N bàn/N\n" * 2, "học_sinh/N bàn/V\n", "xe đạp\tV\n")
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    outcome = run("train", *paths[:2], "--weights", "2,10", "--word-list", paths[2], "-o", "mine")
    assert "words.txt: a list of 1 word" in outcome.err
    model = hmm_tui.load("mine")
    assert [(source.name, source.weight) for source in model.sources] == [
        ("nouns.txt", 1),
        ("verbs.txt", 5),
    ]
    assert {use.tag: use.tokens for use in model.tagger.look_up("bàn").uses} == {"N": 2, "V": 5}
    assert model.tagger.knows("xe_đạp")
    assert "one weight for each" in run("train", *paths[:2], "--weights", "2", "-o", "other").err
    assert "as numbers" in run("train", *paths[:2], "--weights", "a,b", "-o", "other").err


def test_a_corpus_is_added_to_a_bundled_tagger_and_its_segmenter(run, tmp_path):
    path = tmp_path / "more.txt"
    path.write_text("Họ/PRON đọc_sách/NOUN ./PUNCT\n", encoding="utf-8")
    outcome = run("train", path, "--from", "vi", "-o", "mine")
    assert "tags 3 of the 3 added words" in outcome.err and "finds 3 of the 3" in outcome.err
    assert run("tag", "Họ đọc sách.", "-m", "mine").out == path.read_text(encoding="utf-8")
    assert hmm_tui.load("mine").provenance.credit == hmm_tui.load("vi").provenance.credit
    assert "has no tag" in run("train", TINY, "--from", "vi", "-o", "other").err


def test_baum_welch_learns_the_words_of_untagged_text(run):
    text = "học sinh đọc truyện\n" * 5
    outcome = run("train", "-", "--from", "vi-textbook", "-o", "adapted", stdin=text)
    assert "limit of 2 iterations" in outcome.err
    (before,), (after,) = (hmm_tui.load(n).tag_text(text[:20]) for n in ("vi-textbook", "adapted"))
    assert after.log_probability > before.log_probability + 5
    assert after.tags == ["N", "V", "N"]
    assert hmm_tui.load("adapted").provenance.licence == "MIT"


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["-", "--kind", "textbook"], "", "no sentences"),
        (["-"], "tôi/P đi/V\nbài/N này khó/A\n", "line 2"),
        ([TINY, CORPUS], "", "no tag in common"),
        ([TINY, "--iterations", "3"], "", "--from"),
        (["-", "--from", "vi"], "tôi đi", "textbook"),
        (["-", "--from", "vi-textbook", "--kind", "trigram"], "tôi đi", "leave out"),
    ],
)
def test_mistakes_get_a_message_and_save_nothing(run, home, arguments, stdin, message):
    outcome = run("train", *arguments, "-o", "mine", stdin=stdin)
    assert outcome.status == 1 and message in outcome.err
    assert not list(home.rglob("*.hmm"))


@pytest.mark.parametrize("name", ["vi", "en"])
def test_models_of_treebanks_carry_their_credit_inside_and_beside_them(name):
    provenance = hmm_tui.load(name).provenance
    assert provenance.licence.startswith("CC BY-SA 4.0")
    treebank = provenance.credit.partition(" (")[0]
    assert treebank.startswith("UD ")
    assert treebank in (BUNDLED_MODELS / "README.md").read_text(encoding="utf-8")


def test_json_describes_the_saved_tagger(run, tmp_path):
    [found] = run("train", "-", "-o", tmp_path / "m", "--json", stdin="tôi/P đọc/V\n").objects
    assert found["path"] == str(tmp_path / "m")
    assert (found["kind"], found["labels"]) == ("word-aware", ["P", "V"])


def test_a_model_may_be_retrained_under_the_name_of_its_corpus(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news").write_bytes(TINY.read_bytes())
    assert run("train", "news", "-o", "news", "--force").status == 0
    assert "also an input" in run("train", "news", "-o", "./news", "--force").err
    assert (tmp_path / "news").read_bytes() == TINY.read_bytes()
