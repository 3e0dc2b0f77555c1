"""Which plan suits a file."""

from enum import StrEnum
from pathlib import Path

from hmm_tui.formats.sniff import FileKind, read_series, sniff
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.plan import Plan
from hmm_tui.series.frontend.files import require_frames
from hmm_tui.series.frontend.plan import SeriesPlan
from hmm_tui.support.progress import Progress
from hmm_tui.text.frontend.plan import CorpusPlan, UntaggedPlan


class Use(StrEnum):
    """A table of symbols and labels may look like a corpus, and lines of symbols like text."""

    SERIES = "a table or symbols"
    CORPUS = "a tagged corpus"
    TEXT = "untagged text"


def plan_for(path: Path, use: Use | None, progress: Progress) -> Plan:
    source = TextSource.of_path(path)
    kind = sniff(source)
    use = use or (Use.SERIES if kind.is_series else Use.CORPUS if kind.is_corpus else Use.TEXT)
    if use is Use.SERIES:
        table = read_series(source)
        require_frames(table)
        return SeriesPlan(path, table, kind if kind.is_series else FileKind.TABLE)
    return CorpusPlan(path, kind, progress) if use is Use.CORPUS else UntaggedPlan(path)
