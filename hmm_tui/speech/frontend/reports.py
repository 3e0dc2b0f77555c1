"""Words, their scores and the reason for a choice, drawn for the commands and the app."""

from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from hmm_tui.speech.decoded import Recognition, Transcript
from hmm_tui.speech.explanation import StateStretch, WordExplanation
from hmm_tui.support.phrasing import percent
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.explanation import bar
from hmm_tui.views.figure_table import grid
from hmm_tui.views.printable import printable

_WIDEST_WORD = 24
_MOST_SCORES = 20
_WIDEST_BAR = 30


def name_words(transcript: Transcript, name: str = "") -> Text:
    chips = [chip(word, transcript.vocabulary, padded=True) for word in transcript.words]
    return Text.assemble(f"{printable(name)}  " if name else "", Text(" ").join(chips))


def report_transcript(transcript: Transcript) -> Iterator[RenderableType]:
    if isinstance(transcript, Recognition):
        [(start, end)] = transcript.times
        facts = f"  {percent(transcript.confidence)} sure · {start:.2f} to {end:.2f} s"
        yield from (name_words(transcript).append(facts, "dim"), "")
        yield from score_lines(transcript.scores, transcript.vocabulary)
        return
    table = grid("word", "start, s", "end, s")
    for word, (start, end) in zip(transcript.words, transcript.times, strict=True):
        table.add_row(chip(word, transcript.vocabulary), f"{start:.2f}", f"{end:.2f}")
    yield from (name_words(transcript), "", table)


def score_lines(
    scores: Mapping[str, float], vocabulary: Sequence[str], truth: str | None = None
) -> Iterator[Text]:
    """`scores` has the best first."""
    best = max(scores.values())
    room = min(max(4, *map(cell_len, scores)), _WIDEST_WORD) + 2
    yield Text(f"{'word':<{room}} log score  behind by", "dim")
    for rank, (word, score) in enumerate(scores.items()):
        if rank < _MOST_SCORES or word == truth:
            behind = f"{best - score:,.2f}" if score < best else ""
            line = fit_to_width(chip(word, vocabulary), room).append(f"{score:10,.2f}{behind:>11}")
            yield line.append("  ← the folder's" if word == truth else "", "bold")


def state_reason(explanation: WordExplanation) -> str:
    word, rival, margin, stretches = explanation
    if margin >= 0:
        most = max(stretches, key=lambda stretch: stretch.difference)
        reason = "“{word}” beats “{rival}” by {margin:.1f}, most of all at {start:.2f}–{end:.2f} s."
    else:
        most = min(stretches, key=lambda stretch: stretch.difference)
        reason = (
            "“{word}” trails “{rival}” by {margin:.1f}, most of all at {start:.2f}–{end:.2f} s."
        )
    values = {"word": word, "rival": rival, "start": most.start, "end": most.end}
    return printable(reason.format(margin=abs(margin), **values))


def explanation_lines(
    explanation: WordExplanation, vocabulary: Sequence[str], width: int, now: float = -1.0
) -> Iterator[Text]:
    """A row for each stretch, with a mark on the one that holds the time `now`."""
    word, rival, _, stretches = explanation
    spans = [f"{stretch.start:.2f}–{stretch.end:.2f}" for stretch in stretches]
    room = max(map(len, spans)) + 4
    yield Text(state_reason(explanation), "bold")
    yield Text.assemble(
        (f"{'  seconds':<{room}}", "dim"),
        *(fit_to_width(chip(each, vocabulary), 11).append(" ") for each in (word, rival)),
        (f"{'sound':>7}{'timing':>8}{'total':>8}", "dim"),
    )
    largest = max(abs(stretch.difference) for stretch in stretches)
    for span, stretch in zip(spans, stretches, strict=True):
        is_now = stretch.start <= now < stretch.end
        states = f"{_name_states(stretch.state, stretch.state):<12}"
        states += f"{_name_states(*stretch.rival_states):<12}"
        line = f"{'▸' if is_now else ' '} {span:<{room - 2}}{states}{_format_sums([stretch])} "
        bar_width = min(max(width - len(line), 1), _WIDEST_BAR)
        yield Text.assemble(
            (line, "bold" if is_now else ""), bar(stretch.difference, largest, bar_width)
        )
    yield Text(f"{'  margin, in log score':<{room + 24}}{_format_sums(stretches)}", "bold")


def _format_sums(stretches: Sequence[StateStretch]) -> str:
    emissions = sum(stretch.emissions for stretch in stretches)
    transitions = sum(stretch.transitions for stretch in stretches)
    return f"{emissions:+7.1f}{transitions:+8.1f}{emissions + transitions:+8.1f}"


def _name_states(first: int, last: int) -> str:
    if first == last:
        return f"state {first}" if first else "silence"
    return f"{first or 'silence'}–{last or 'silence'}"
