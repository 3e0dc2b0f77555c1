import pytest

from hmm_tui.formats.atomic import AlreadyExistsError
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError


@pytest.fixture(scope="module")
def tagger():
    return store.load("vi-textbook")


def saved_names():
    return [entry.name for entry in store.entries() if not entry.bundled]


def test_a_name_is_found_in_any_letter_case_and_composition(tagger):
    store.save(tagger, "Mô hình")
    assert store.load("mo\u0302 hi\u0300nh").labels == tagger.labels
    assert saved_names() == ["Mô hình"]


def test_a_path_gets_exactly_that_name_and_the_same_bytes(tagger, tmp_path):
    for name in ("one", "two.bin"):
        store.save(tagger, str(tmp_path / name))
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two.bin").read_bytes()
    assert store.load(tmp_path / "one").tag(["tôi", "đọc", "sách"]) == ["P", "V", "N"]
    assert saved_names() == []


@pytest.mark.parametrize("name", ["mine", "MINE", "vi"])
def test_a_name_in_use_needs_consent(tagger, name):
    store.save(tagger, "mine")
    with pytest.raises(AlreadyExistsError):
        store.save(tagger, name)


def test_replacing_with_another_kind_leaves_one_model(tagger, home):
    store.save(tagger, "mine")
    store.save(store.load("activity"), "mine", overwrite=True)
    assert [path.name for path in (home / "models").iterdir()] == ["mine.toml"]
    assert store.load("mine").labels == ("walk", "run")


@pytest.mark.parametrize("name", ["", "..", ".hidden", "C:x", "NUL", "a\x1b[2J", "a\n", "x" * 61])
def test_names_that_are_unsafe_somewhere_are_refused(tagger, name, home):
    with pytest.raises(InputError):
        store.save(tagger, name)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("name", ["../outside", "..\\outside", "/outside"])
def test_renaming_and_importing_stay_in_the_folder(tagger, name):
    path = store.save(tagger, "mine")
    with pytest.raises(InputError):
        store.rename("mine", name)
    with pytest.raises(InputError):
        store.import_file(path, name)
    assert saved_names() == ["mine"]


def test_rename_and_delete(tagger):
    store.save(tagger, "one")
    store.save(tagger, "two")
    with pytest.raises(AlreadyExistsError):
        store.rename("one", "two")
    store.rename("one", "three")
    store.rename("three", "Three")
    store.delete("two")
    assert saved_names() == ["Three"]
    with pytest.raises(InputError, match="bundled"):
        store.delete("vi")


def test_a_broken_file_stops_nothing_else(tagger):
    store.save(tagger, "whole").with_name("broken.hmm").write_bytes(b"PK\x03\x04")
    problems = {each.entry.name: each.problem for each in store.listings() if each.problem}
    assert list(problems) == ["broken"]
    assert "cut short" in problems["broken"]
    assert store.load("whole").labels == tagger.labels
