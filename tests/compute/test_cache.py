"""Each run is a new process, as a user's is."""

import os
import subprocess
import sys

import pytest

KERNEL = """
import numpy as np
from hmm_tui.compute.jit import Kernel, compiling, on_compilation
from helpers import Pair, scale

@Kernel
def first_scaled(pair: Pair) -> float:
    return scale(pair.first[0])

with compiling(True), on_compilation(lambda: print("compiling")):
    print(first_scaled.sized(1)(Pair(first=np.ones(1), second=np.zeros(1))))
"""
HELPERS = """
from typing import NamedTuple
from hmm_tui.compute.jit import helper
from constants import FACTOR

class Pair(NamedTuple):
    first: object
    second: object

@helper
def scale(number):
    return number * FACTOR
"""


@pytest.fixture
def run(tmp_path):
    for name, source in {"kernel": KERNEL, "helpers": HELPERS, "constants": "FACTOR = 2"}.items():
        (tmp_path / f"{name}.py").write_text(source)

    def run(**variables):
        variables = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), **variables}
        command = [sys.executable, "-B", tmp_path / "kernel.py"]
        return subprocess.check_output(command, env=variables, text=True).split()

    return run


def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_changes(run, tmp_path):
    assert run() == ["compiling", "2.0"]
    (tmp_path / "helpers.py").write_text(HELPERS + "UNRELATED = 1")
    assert run() == ["2.0"]
    (tmp_path / "constants.py").write_text("FACTOR = 3")
    assert run() == ["compiling", "3.0"]
    changed = HELPERS.replace("* FACTOR", "+ FACTOR")
    (tmp_path / "helpers.py").write_text(changed)
    assert run() == ["compiling", "4.0"]
    swapped = changed.replace("first: object\n    second", "second: object\n    first")
    (tmp_path / "helpers.py").write_text(swapped)
    assert run() == ["compiling", "4.0"]


def test_a_truncated_or_unwritable_entry_is_compiled_again(run, tmp_path):
    run()
    (entry,) = (tmp_path / "cache").rglob("*.nbc")
    entry.write_bytes(entry.read_bytes()[:500])
    assert run() == ["compiling", "2.0"]
    entry.unlink()
    entry.mkdir()
    assert run() == ["compiling", "2.0"]


def test_kernels_run_with_the_compiler_turned_off(run):
    assert run(NUMBA_DISABLE_JIT="1") == ["2.0"]
