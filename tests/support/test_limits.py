import pytest

from hmm_tui.support import limits
from hmm_tui.support.errors import InputError


def test_work_is_refused_only_above_a_containers_cap(tmp_path, monkeypatch):
    cap = tmp_path / "memory.max"
    monkeypatch.setattr(limits, "_CAP_FILES", (tmp_path / "absent", cap))
    cap.write_text("max\n")
    limits.require_memory(300_000_000, "a table")
    cap.write_text("200000000\n")
    with pytest.raises(InputError, match=r"needs 0\.3 GB of memory \(a table\)"):
        limits.require_memory(300_000_000, "a table")
