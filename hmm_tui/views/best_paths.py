"""The answer of `decode --best`, for any kind of model that has a lattice."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from hmm_tui.analysis.paths import count_entries, find_run_starts, name_labels
from hmm_tui.jobs.results import Piece, Result
from hmm_tui.lattice.base import Lattice
from hmm_tui.lattice.k_best import ScoredPath, k_best
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.support.arrays import Ints
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.views.colours import chip
from hmm_tui.views.figure_table import grid
from hmm_tui.views.log_scores import format_log_score
from hmm_tui.views.model_tables import heading

_MOST_RUNS_LISTED = 12


class BestPaths(Result):
    """The `count` best paths through a lattice of one sequence."""

    def __init__(
        self, lattice: Lattice, labels: Sequence[str], count: int, name: str, *, show_name: bool
    ) -> None:
        self._lattice = lattice
        self._labels = labels
        self._name = name
        self._show_name = show_name
        self._trellis = Trellis(lattice)
        self._paths = k_best(self._trellis, count)
        for rank, (states, score) in enumerate(self._paths):  # One by one, to halve the memory.
            self._paths[rank] = ScoredPath(lattice.label_of[states], score)

    def as_json(self) -> Iterator[dict[str, Any]]:
        best = self._paths[0].states
        posteriors = self._lattice.sum_by_label(self._trellis.posterior)
        yield {
            "sequence": self._name,
            "states": name_labels(best, self._labels),
            "confidence": posteriors[np.arange(len(best)), best].clip(max=1),
            "log_probability": self._trellis.log_probability,
            "entries": count_entries(best, self._labels),
            "paths": [
                {"states": name_labels(states, self._labels), "log_probability": score}
                for states, score in self._paths
            ],
        }

    def as_plain(self) -> Iterator[Piece]:
        if self._show_name:
            yield heading(self._name)
        table = grid("", "log probability", "share", "path", names=4)
        for rank, (states, score) in enumerate(self._paths, 1):
            share = percent(math.exp(score - self._trellis.log_likelihood))
            table.add_row(str(rank), format_log_score(score), share, self._describe_path(states))
        yield table

    def _describe_path(self, path: Ints) -> Text:
        """Its runs; or, where they are too many to list, how it differs from the best path."""
        starts = find_run_starts(path)
        changed = np.flatnonzero(path != self._paths[0].states)
        if len(changed) and len(starts) > _MOST_RUNS_LISTED:
            size, first, last = format_count(len(changed), "frame"), changed[0] + 1, changed[-1] + 1
            return Text(f"as the best, but for {size} from {first:,} to {last:,}")
        runs = []
        lengths = np.diff(starts, append=len(path))
        for start, length in zip(starts[:_MOST_RUNS_LISTED], lengths, strict=False):
            label = chip(self._labels[path[start]], self._labels)
            runs.append(label + f" × {length:,}" if length > 1 else label)
        if len(starts) > _MOST_RUNS_LISTED:
            runs.append(Text("…"))
        return Text(", ").join(runs)
