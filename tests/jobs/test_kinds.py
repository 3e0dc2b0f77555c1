import subprocess
import sys

import pytest

import hmm_tui
from hmm_tui.jobs.kinds import all_kinds, kind_of


@pytest.mark.parametrize("kind", list(all_kinds()), ids=lambda kind: kind.noun)
def test_every_name_that_a_kind_gives_can_be_imported(kind):
    assert callable(kind.model_class.from_record)
    assert all(callable(kind.part(name)) for name in kind.parts)


def test_each_model_finds_its_kind():
    nouns = [kind_of(hmm_tui.load(name)).noun for name in ("vi-textbook", "activity", "gestures")]
    assert nouns == ["a tagger", "a series model", "a model of classes"]


def test_listing_the_kinds_imports_nothing_heavy():
    code = "import sys, hmm_tui.jobs.kinds as k; list(k.all_kinds()); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "rich", "textual"} & set(modules)
