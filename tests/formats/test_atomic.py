import errno
import os
import subprocess
import sys

import pytest

from hmm_tui.formats.atomic import AlreadyExistsError, atomic_write
from hmm_tui.support.errors import InputError


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "mô hình.toml"
    path.write_text("old")
    return path


def test_nothing_is_replaced_unasked(old):
    with pytest.raises(AlreadyExistsError), atomic_write(old) as file:
        file.write(b"new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_file_made_meanwhile_is_not_replaced(tmp_path, monkeypatch, has_hard_links):
    def refuse(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse)
    path = tmp_path / "model"
    with pytest.raises(AlreadyExistsError), atomic_write(path) as slow:
        slow.write(b"slow")
        with atomic_write(path) as quick:
            quick.write(b"quick")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["quick"]


def test_ctrl_c_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old, overwrite=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in old.parent.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"), atomic_write(old, overwrite=True) as file:
        file.write(b"new")
    assert [each.read_text() for each in old.parent.iterdir()] == ["old"]


def test_a_kill_leaves_the_old_file(old):
    script = (
        "import os, sys; from hmm_tui.formats.atomic import atomic_write\n"
        "with atomic_write(sys.argv[1], overwrite=True) as file:\n"
        "    file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == 9
    assert old.read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_a_link_and_the_file_mode_survive(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    with atomic_write(link, overwrite=True) as file:
        file.write(b"new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)
