"""Gets the compiled kernels ready while the app runs the interpreted ones.

A first compile would hold Python's lock for seconds, so a child process fills numba's cache, and
the app only loads from it.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from hmm_tui.compute.jit import compiling
from hmm_tui.compute.simd import WIDTH
from hmm_tui.formats.folders import BUNDLED_MODELS
from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.dense import DenseLattice, Edges, EdgeTable
from hmm_tui.lattice.graph import StateGraph
from hmm_tui.lattice.k_best import k_best
from hmm_tui.lattice.sparse import SparseLattice
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.text.frontend.tagging import load_text_model


def warm_up(when_ready: Callable[[], object]) -> None:
    """Returns at once. `when_ready` is called from another thread."""

    def work() -> None:
        quiet = subprocess.DEVNULL
        # -P keeps the user's current folder off the child's import path.
        command = [sys.executable, "-P", "-m", __name__]
        with (
            suppress(OSError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as child,
        ):
            child.wait()
        _run_every_kernel()
        when_ready()

    threading.Thread(target=work, daemon=True).start()


def _run_every_kernel() -> None:
    for lattice in _make_every_form():
        with compiling(True):
            trellis = Trellis(lattice)
            _ = trellis.posterior, trellis.forward, trellis.backward
            trellis.path_through(0, 1)
            k_best(trellis, 2)
    with compiling(True):
        load_text_model(BUNDLED_MODELS / "vi.hmm").tag_text("Học sinh học hmm-tui.")


def _make_every_form() -> Iterator[Lattice]:
    for states in (2, WIDTH + 1):
        scores = np.zeros((states, states))
        lattice = DenseLattice(np.array([0, states]), scores[0], Edges(EdgeTable(scores)), scores)
        yield lattice
    yield replace(lattice, pair_emissions=lattice.transitions)
    yield replace(lattice, next_block=np.zeros(lattice.states, np.int64))
    graph = StateGraph([0, 0, 1], [0, 1, 1], [0, 0, 0], [0, 1])
    yield SparseLattice(np.array([0, 2]), np.zeros(2), graph, np.zeros((2, 2)))


def _end_with_the_app() -> None:
    os.read(0, 1)  # The pipe closes however the app ends.
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    _run_every_kernel()
