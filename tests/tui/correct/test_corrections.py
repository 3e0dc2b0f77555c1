import signal
import subprocess
import sys

import pytest

from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.journal import unsaved_work
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import silently
from hmm_tui.tui.correct import opening, results
from hmm_tui.tui.correct.corrections import TagStatus
from hmm_tui.tui.correct.source_corpus import WordPlace

CONLLU = (
    "\ufeff# sent_id = a\r\n"
    "1-2\ttôi đọc\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "1\ttôi\ttôi\tP\tx\t_\t2\tnsubj\t_\t_\r\n"
    "2\tđọc\tđọc\tA\tx\t_\t0\troot\t_\tNote=1\r\n"
    "3\tsách\tsách\t_\tx\t_\t2\tobj\t_\t_\r\n"
)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "bài đọc.txt"
    path.write_text("học_sinh học bài\ntôi đọc sách hay ở trường\nhọc_sinh học bài\n", "utf-8")
    return path


def opened(path):
    return opening.open_file(path, store.load("vi-textbook"), silently).corrections


def corrected(corrections):
    return {
        (*at, corrections.token(at).word): each.tag for at, each in corrections.by_place.items()
    }


def test_a_correction_is_of_one_sentence_even_if_another_has_the_same_words(source):
    opened(source).correct({WordPlace(2, 1): "A"})
    assert corrected(opened(source)) == {(2, 1, "học"): "A"}


def test_corrections_outlive_a_killed_process(source):
    script = (
        "import os, sys, signal, pathlib\n"
        "from tests.tui.correct.test_corrections import WordPlace, opened\n"
        "opened(pathlib.Path(sys.argv[1])).correct({WordPlace(1, 3): 'E'})\n"
        "os.kill(os.getpid(), getattr(signal, 'SIGKILL', signal.SIGTERM))"
    )
    before = source.read_bytes()
    ended = subprocess.run([sys.executable, "-c", script, source], cwd=store.BUNDLED_MODELS.parent)
    assert ended.returncode in (-9, signal.SIGTERM)
    assert corrected(opened(source)) == {(1, 3, "hay"): "E"}
    assert source.read_bytes() == before


def test_two_apps_keep_each_others_corrections(source, tmp_path):
    first, second = opened(source), opened(source)
    first.correct({WordPlace(0, 0): "P", WordPlace(0, 1): "A"})
    second.correct({WordPlace(0, 1): "E", WordPlace(1, 0): "N"})
    first.correct({WordPlace(0, 1): None})
    results.save_corpus(first, tmp_path / "out.txt", CorpusFormat.SLASHED, False, silently)
    assert list(corrected(opened(source)).values()).count("E") == 1
    assert [count for _, count in unsaved_work()] == [2]


def test_corrections_follow_their_words_in_an_edited_file_or_are_kept_as_orphans(source):
    opened(source).correct({WordPlace(1, 3): "E", WordPlace(0, 0): "P"})
    source.write_text("bài này khó\ncô_giáo tôi đọc sách hay ở trường\n", "utf-8")
    corrections = opened(source)
    assert corrected(corrections) == {(1, 4, "hay"): "E"}
    assert [(orphan.words[orphan.position], orphan.tag) for orphan in corrections.orphans] == [
        ("học_sinh", "P")
    ]
    corrections.correct({WordPlace(1, 4): "V"})
    assert corrected(opened(source)) == {(1, 4, "hay"): "V"}


def test_a_damaged_entry_costs_no_other(source, home):
    opened(source).correct({WordPlace(0, 0): "P", WordPlace(1, 0): "N"})
    next(home.glob("corrections/*/*.json")).write_text('{"words": [')
    assert len(opened(source).by_place) == 1


def test_undo_and_redo_reach_the_journal(source):
    corrections = opened(source)
    corrections.correct({WordPlace(0, 0): "P"})
    corrections.correct({WordPlace(0, 0): "A"})
    corrections.undo()
    assert corrected(opened(source)) == {(0, 0, "học_sinh"): "P"}
    corrections.undo()
    assert not opened(source).by_place
    corrections.redo()
    assert corrected(opened(source)) == {(0, 0, "học_sinh"): "P"}


def test_a_conllu_file_keeps_all_but_its_tag_column(tmp_path):
    path, out = tmp_path / "a.conllu", tmp_path / "b.conllu"
    path.write_bytes(CONLLU.encode())
    corrections = opened(path)
    assert corrections.token(WordPlace(0, 1)).status is TagStatus.DISPUTED
    corrections.correct({WordPlace(0, 0): "E"})
    results.save_corpus(corrections, out, CorpusFormat.CONLLU, False, silently)
    wanted = CONLLU.replace("tôi\tP", "tôi\tE").replace("sách\t_\tx", "sách\tN\tx")
    assert out.read_bytes() == wanted.encode()


@pytest.mark.parametrize("format", CorpusFormat)
def test_every_format_reads_back(source, tmp_path, format):
    corrections = opened(source)
    corrections.correct({WordPlace(0, 2): "A"})
    out = tmp_path / results.suggested_file(corrections.corpus, format)
    results.save_corpus(corrections, out, format, False, silently)
    sentences = read_corpus(TextSource.of_path(out), "xpos").sentences
    assert ["".join(tag for _, tag in each) for each in sentences] == ["NVA", "PVNAEN", "NVN"]
    assert not list(unsaved_work())
    assert len(opened(source).by_place) == 1


def test_saving_over_a_source_that_has_changed_is_refused(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_bytes(CONLLU.encode())
    corrections = opened(path)
    for tag in "EV":  # Its own saves are no such change.
        corrections.correct({WordPlace(0, 0): tag})
        results.save_corpus(corrections, path, CorpusFormat.CONLLU, True, silently)
    path.write_bytes(CONLLU.encode())
    with pytest.raises(InputError, match="has changed since"):
        results.save_corpus(corrections, path, CorpusFormat.CONLLU, True, silently)
    assert path.read_bytes() == CONLLU.encode()
    assert not opened(path).by_place
