import csv
import unicodedata

import numpy as np
import pytest

from tests.speech.voices import WORDS, say, say_string, write, write_words

STRING = ["một", "bật đèn", "hai"]


@pytest.fixture
def string(tmp_path):
    return write(tmp_path / "string.wav", say_string(STRING)[0])


def test_train_takes_a_folder_as_people_keep_it(run, tmp_path):
    folder = tmp_path / "words"
    for word in WORDS:
        own = folder / unicodedata.normalize("NFD", word)
        for take, (suffix, rate) in enumerate([("WAV", 8000), ("flac", 44_100), ("ogg", 16_000)]):
            write(own / f"{take}.{suffix}", say(word, take, rate), rate)
        (own / "notes.txt").write_text("Tuesday")
        (own / "._0.wav").write_bytes(b"\0\5\26\7")
    write(folder / "hai/silent.wav", np.zeros(8000))
    write(folder / "__MACOSX/hai/0.wav", say("hai"))
    (folder / "photos").mkdir()
    trained = run("train", folder, "-o", "mine", "--json")
    assert trained.objects[0]["recordings_per_word"] == dict.fromkeys(WORDS, 3)
    assert trained.err.count("Left out") == 1
    assert "silent.wav holds no speech" in trained.err
    [figures] = run("eval", write_words(tmp_path / "new", [8, 9]), "-m", "mine", "--json").objects
    assert (figures["accuracy"], figures["count"]) == (1, 6)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.wav", "b.wav"], "two words or more"),
        (["train/one/a.wav", "test/one/a.wav"], "which names are the words"),
        (["one/a.wav", "two/a.m4a"], "No recording of 'one', 'two' can be used"),
    ],
)
def test_train_says_what_is_wrong_with_a_folder(run, tmp_path, names, message):
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("not audio")
    outcome = run("train", tmp_path, "-o", "mine")
    assert outcome.status == 1
    assert message in outcome.err


def test_decode_names_the_word_of_a_file_a_pipe_and_a_folder(run, saved, tmp_path):
    path = write_words(tmp_path, [9]) / "hai/9.wav"
    [found] = run("decode", path, "-m", saved, "--json").objects
    assert found["class"] == max(found["scores"], key=found["scores"].get) == "hai"
    [piped] = run("decode", "-m", saved, "--json", stdin=path.read_bytes()).objects
    assert piped["scores"] == found["scores"]
    rows = csv.DictReader(run("decode", tmp_path, "-m", saved).out.splitlines())
    assert [row["class"] for row in rows] == sorted(WORDS)


def test_connected_words_are_saved_as_audacity_labels(run, saved, string, tmp_path):
    labels = tmp_path / "labels.txt"
    [found] = run("decode", string, "-m", saved, "--connected", "-o", labels, "--json").objects
    rows = [line.split("\t") for line in labels.read_text(encoding="utf-8").splitlines()]
    assert found["words"] == [word for _, _, word in rows] == STRING
    assert found["times"] == [[float(start), float(end)] for start, end, _ in rows]
    assert "add --connected" in run("decode", string, "-m", saved).err


def test_given_words_are_aligned_however_they_are_typed(run, saved, string):
    typed = unicodedata.normalize("NFD", "Một, bật đèn hai.")
    [found] = run("decode", string, "-m", saved, "--words", typed, "--json").objects
    assert found["words"] == STRING
    assert "no word 'ba'" in run("decode", string, "-m", saved, "--words", "một ba").err
    assert "too short" in run("decode", string, "-m", saved, "--words", "hai " * 99).err


def test_eval_counts_each_kind_of_word_error(run, saved, string):
    said = ["một bật đèn hai", "hai bật_đèn hai", "một hai", "một bật đèn hai một một"]
    lines = ["file\twords", *(f"string.wav\t{words}" for words in said)]
    transcripts = string.with_name("transcripts.tsv")
    transcripts.write_text("\r\n".join(lines), encoding="utf-8-sig")
    [found] = run("eval", transcripts, "-m", saved, "--json").objects
    assert [found[name] for name in ("substitutions", "insertions", "deletions")] == [1, 1, 2]
    assert found["word_error_rate"] == pytest.approx(4 / 13)
    assert "[hai → một] bật đèn hai" in run("eval", transcripts, "-m", saved).out
    transcripts.write_text("string.wav\thai\nlost.wav\thai\n")
    assert "Line 2" in run("eval", transcripts, "-m", saved).err


def test_explain_and_show(run, saved, string):
    [why] = run("explain", string, "-m", saved, "--at", 3, "--instead", "một", "--json").objects
    assert (why["word"], why["rival"]) == ("hai", "một")
    assert sum(each["difference"] for each in why["stretches"]) == pytest.approx(why["margin"])
    assert "has 3 words" in run("explain", string, "-m", saved, "--at", 4).err
    assert "recogniser of 3 spoken words" in run("show", saved).out
    assert run("show", saved, "--json").objects[0]["labels"] == list(WORDS)
