"""Released models keep opening, and a damaged model is refused before a kernel sees it."""

import copy
import json
import random
import tomllib
import zipfile
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

import hmm_tui
from hmm_tui.compute import jit
from hmm_tui.formats import archive
from hmm_tui.formats.folders import BUNDLED_MODELS
from hmm_tui.support.errors import ImpossibleInputError, InputError
from hmm_tui.support.record import Record

RELEASED = Path(__file__).parents[1] / "released" / "format-1"
ANSWERS = json.loads((RELEASED / "answers.json").read_text(encoding="utf-8"))


def decoded(model, given):
    return hmm_tui.Decoding(getattr(model, "tagger", model).reading(given))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_released_model_opens_whole_and_answers_as_it_did(name, tmp_path):
    expected = ANSWERS[name]
    hmm_tui.save(hmm_tui.load(RELEASED / name), tmp_path / name)
    for model in map(hmm_tui.load, (RELEASED / name, tmp_path / name)):
        decoding = decoded(model, expected["input"])
        assert [decoding.name(at) for at in range(len(decoding))] == expected["labels"]
        assert decoding.log_probability == pytest.approx(expected["log_probability"], rel=1e-6)
        assert model.provenance.description == f"Format 1: {name}"
        if "text" in expected:
            assert model.tag_text(expected["text"])[0].words == expected["input"]


def fields_of(tree, path=()):
    for key, child in tree.items() if isinstance(tree, dict) else enumerate(tree[:1]):
        yield (*path, key), child
        if isinstance(child, dict | list):
            yield from fields_of(child, (*path, key))


def spoilt(value):
    yield from (None, "text", -1, 0, 10**9, 1e308, [], {}, [[1], [2, 3]])
    if isinstance(value, float):
        yield from (np.nan, np.inf, -value, 1e-320)
    if isinstance(value, list) and value:
        yield from (value[:-1], value + value[:1], value[::-1])
    if isinstance(value, np.ndarray) and value.size:
        yield from (value[:-1], value[:0], value[None], value.T, value[::-1], value * 0)
        for number in (np.nan, 1e308, -1e30) if value.dtype.kind == "f" else (-1, 2**31, 2**52):
            for place in (0, -1):
                changed = value.astype(type(number))
                changed.flat[place] = number
                yield changed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ANSWERS)
def test_each_field_spoilt_in_turn_is_refused_by_name_or_harmless(name, monkeypatch):
    # Interpreted, a kernel raises where compiled it would read out of bounds.
    monkeypatch.setattr(jit.Kernel, "sized", lambda kernel, work: kernel._interpreted)
    path, expected = RELEASED / name, ANSWERS[name]
    is_tagger = "text" in expected
    whole = archive.read_archive(path) if is_tagger else tomllib.loads(path.read_text("utf-8"))
    kind, faults, refused = type(hmm_tui.load(path)), [], 0
    for (*branches, leaf), value in fields_of(whole):
        for wrong in spoilt(value):
            entries = copy.deepcopy(whole)
            reduce(getitem, branches, entries)[leaf] = wrong
            try:
                model = kind.from_record(Record(entries))
                decoding = decoded(model, expected["input"])
                hmm_tui.reason(hmm_tui.explain(decoding, 1))
                assert np.isfinite(decoding.posteriors).all()
                assert not is_tagger or model.tag_text(expected["text"])
            except InputError as error:
                refused += 1
                # A renamed symbol, or a state moved far off, leaves a sound model of other data.
                is_sound = "symbols" in branches or isinstance(error, ImpossibleInputError)
                if "field '" not in str(error) and not is_sound:
                    faults.append(f"{branches} {leaf} = {wrong!r:.40}: {error}")
    assert not faults, "\n".join(faults)
    assert refused > 50


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 3", "'format' is 3.*Upgrade"),
        ("format = 1", "", "'format' is missing"),
        ("[0.8, 0.2]", "[0.8, 0.3]", "'start'"),
        ("[0.8, 0.2]", "[nan, 0.2]", "'start'"),
        ("[0.8, 0.2]", "[0.8, 0.2", "TOML.*line"),
        ("0.25, 0.05]", "0.3]", "'emission.probabilities'"),
        ('"categorical"', '"gamma"', "'emission.kind'"),
    ],
)
def test_mistakes_in_a_written_model(tmp_path, old, new, message):
    text = (BUNDLED_MODELS / "activity.toml").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        hmm_tui.load(tmp_path / "mine.toml")


def test_a_file_cut_short_or_garbled_is_refused_or_unharmed(tmp_path):
    data, path = (RELEASED / "textbook.hmm").read_bytes(), tmp_path / "damaged.hmm"
    expected, chance = ANSWERS["textbook.hmm"], random.Random(0)
    for at in chance.sample(range(len(data)), 150):
        path.write_bytes(data[:at])
        with pytest.raises(InputError):
            hmm_tui.load(path)
        path.write_bytes(data[:at] + bytes([chance.randrange(256)]) + data[at + 1 :])
        try:
            model = hmm_tui.load(path)
        except InputError:
            continue
        assert model.tag(expected["input"]) == expected["labels"]


def test_a_pickle_is_never_opened(tmp_path):
    path = tmp_path / "pickled.hmm"
    path.write_bytes((RELEASED / "textbook.hmm").read_bytes())
    with zipfile.ZipFile(path, "a") as zipped, zipped.open("extra.npy", "w") as entry:
        np.save(entry, np.array([print], dtype=object))
    with pytest.raises(InputError, match="not a model"):
        hmm_tui.load(path)


def test_a_file_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr(archive, "MAX_MODEL_BYTES", 100)
    with pytest.raises(InputError, match="the limit is 100"):
        hmm_tui.load(RELEASED / "textbook.hmm")


@pytest.mark.parametrize("name", ["knee", "gestures", "vi-textbook"])
def test_an_unknown_field_is_refused_by_name_in_every_kind_of_file(name, tmp_path, monkeypatch):
    model = hmm_tui.load(name)
    record = {"colums": ["a"], **model.to_record()}
    monkeypatch.setattr(type(model), "to_record", lambda _: record)
    hmm_tui.save(model, tmp_path / "model")
    with pytest.raises(InputError, match="'colums' is unknown"):
        hmm_tui.load(tmp_path / "model")


def test_format_2_is_written_only_for_a_model_that_needs_it(tmp_path):
    plain = hmm_tui.load("activity")
    text = hmm_tui.save(plain, tmp_path / "source.toml").read_text(encoding="utf-8")
    text = text.replace("format = 1", "format = 2\npartial = true").replace("0.7", "0.6")
    (tmp_path / "source.toml").write_text(text, encoding="utf-8")
    for number, model in enumerate((plain, hmm_tui.load(tmp_path / "source.toml")), 1):
        path = hmm_tui.save(model, tmp_path / f"{number}.toml")
        assert path.read_text(encoding="utf-8").startswith(f"format = {number}\n")
        assert hmm_tui.load(path).score("slow fast") == model.score("slow fast")
