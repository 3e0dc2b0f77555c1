"""`hmm-tui decode --best`, for series and for text."""

from collections.abc import Sequence

import numpy as np

from hmm_tui.cli import output
from hmm_tui.lattice.dense import Lattice
from hmm_tui.lattice.inference import by_label
from hmm_tui.lattice.k_best import ScoredPath, k_best
from hmm_tui.lattice.trellis import Trellis
from hmm_tui.series.frontend.results import entries_of, names_of


def show_best_paths(
    lattice: Lattice, titles: Sequence[str], labels: Sequence[str], k: int, as_json: bool
) -> None:
    """`titles` name the lattice's sequences."""
    for index, title in enumerate(titles):
        trellis = Trellis(lattice.sequence(index))
        paths = [ScoredPath(states % len(labels), score) for states, score in k_best(trellis, k)]
        if not as_json:
            from hmm_tui.series.frontend.reports import best_paths_table
            from hmm_tui.views.model_tables import heading

            table = best_paths_table(paths, labels, trellis.log_likelihood)
            output.show(*([heading(title)] if title != "1" or len(titles) > 1 else []), table)
            continue
        best = paths[0].states
        chances = by_label(lattice, trellis.posterior)
        found = {
            "sequence": title,
            "states": names_of(best, labels),
            "confidence": chances[np.arange(len(best)), best].clip(max=1),
            "log_probability": trellis.log_probability,
            "entries": entries_of(best, labels),
            "paths": [
                {"states": names_of(states, labels), "log_probability": score}
                for states, score in paths
            ],
        }
        output.write_json([found])
