"""Why the segmenter joined two syllables, or left them apart."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.support.phrasing import percent
from hmm_tui.text.segmenter.hmm import JOIN
from hmm_tui.views.columns import wrap_hanging
from hmm_tui.views.printable import printable
from hmm_tui.views.why import bullet_lines


def join_lines(
    decoding: Decoding, gaps: Sequence[int], width: int, *, with_facts: bool
) -> Iterator[Text]:
    """A gap is given as the position of the syllable after it."""
    scored, path = decoding.scored, decoding.trellis.path.tolist()
    for gap in gaps:
        left, right = scored.token(gap - 1), scored.token(gap)
        verdict = f"{left}_{right}: joined" if path[gap] == JOIN else f"{left} | {right}: apart"
        heading = printable(f"{verdict}, {percent(decoding.confidence[gap])} sure")
        yield from wrap_hanging("", heading, width, "bold")
        evidence = scored.emission_evidence(gap, path[gap], path[gap - 1])
        yield from bullet_lines(evidence, width, with_facts=with_facts)
