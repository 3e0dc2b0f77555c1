"""For the Train page: a corpus or a text as it has been read."""

from collections.abc import Iterator

from rich.text import Text

from hmm_tui.support.phrasing import format_count
from hmm_tui.text.frontend.plan import CorpusPlan, UntaggedPlan
from hmm_tui.text.spelling import tidy
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width, flow_pieces
from hmm_tui.views.printable import printable

_SENTENCES, _WORDS, _LABELS = 12, 60, 60


def preview_plan(plan: CorpusPlan | UntaggedPlan, width: int) -> Iterator[Text]:
    if isinstance(plan, CorpusPlan):
        return _preview_corpus(plan, width)
    return (fit_to_width(Text(printable(line[:1000].strip())), width) for line in plan.first_lines)


def _preview_corpus(plan: CorpusPlan, width: int) -> Iterator[Text]:
    counts = plan.tag_counts
    tags = sorted(counts)
    size = (
        f"{format_count(len(plan.corpus.sentences), 'sentence')}, {format_count(len(tags), 'tag')}"
    )
    yield Text(size, "dim")
    common = counts.most_common(_LABELS)
    yield from flow_pieces((chip(tag, tags).append(f" {count:,} ") for tag, count in common), width)
    for sentence in plan.corpus.sentences[:_SENTENCES]:
        pairs = (Text(printable(f"{tidy(w)}/")) + chip(tag, tags) for w, tag in sentence[:_WORDS])
        yield from (Text(), *flow_pieces(pairs, width))
