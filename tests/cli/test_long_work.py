"""What the commands say or refuse before work that would take long."""

import pytest

from hmm_tui.cli.output import announce_compilation
from hmm_tui.compute import jit
from hmm_tui.hmm.model import HMM


def test_too_many_paths_are_refused_before_any_frame_is_scored(run, monkeypatch):
    monkeypatch.setattr("hmm_tui.support.limits._free_memory", lambda: 8e9)
    for method in ("score", "lattice"):
        monkeypatch.setattr(HMM, method, lambda *_: pytest.fail("It began to decode."))
    genome = ">long\n" + "ACGT" * 500_000 + "\n"
    status, _, err = run("decode", "-m", "dna", "--best", 1000, stdin=genome)
    assert status == 1
    assert "1,000 paths" in err


@pytest.mark.parametrize(("on_terminal", "times"), [(True, 1), (False, 0)])
def test_compiling_is_announced_once_and_only_to_a_person(capsys, monkeypatch, on_terminal, times):
    monkeypatch.setattr("sys.stderr.isatty", lambda: on_terminal)
    with announce_compilation():
        for _ in range(2):
            jit._announce_compilation()
    assert capsys.readouterr().err.count("Compiling") == times
