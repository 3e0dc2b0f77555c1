"""A Markov chain as a state diagram, in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hmm_tui.hmm.chain import Chain
from hmm_tui.jobs.results import Piece, Result
from hmm_tui.views.printable import printable

_SMALLEST_DRAWN = 1e-4  # Training leaves a trace on every edge, which would hide the real ones.


@dataclass(frozen=True)
class StateDiagram(Result):
    chain: Chain
    states: Sequence[str]

    def as_json(self) -> Iterator[dict[str, Any]]:
        yield {"diagram": "".join(self._lines())}

    def as_plain(self) -> Iterator[Piece]:
        yield "".join(self._lines()).encode()

    def _lines(self) -> Iterator[str]:
        chain = self.chain
        yield "digraph {\n  rankdir=LR\n  start [shape=none]\n"
        for number, name in enumerate(self.states):
            yield f"  {number} [label={_quote(name)}]\n"
        for state in np.flatnonzero(chain.start >= _SMALLEST_DRAWN):
            yield _edge("start", state, chain.start[state])
        for source, target in np.argwhere(chain.transitions >= _SMALLEST_DRAWN):
            yield _edge(source, target, chain.transitions[source, target])
        if chain.end is not None:
            yield "  end [shape=none]\n"
            for state in np.flatnonzero(chain.end >= _SMALLEST_DRAWN):
                yield _edge(state, "end", chain.end[state])
        yield "}\n"


def _edge(source: object, target: object, probability: float) -> str:
    return f'  {source} -> {target} [label="{probability:.4g}"]\n'


def _quote(text: str) -> str:
    """DOT reads backslashes and HTML entities inside quotes."""
    escaped = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
