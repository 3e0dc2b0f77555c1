"""The pane of labels: the selected sentence among its neighbours, and what has just changed."""

from collections.abc import Iterator

from rich.segment import Segment

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.support.phrasing import format_count
from hmm_tui.tui.session.changes import Changes, find_changes
from hmm_tui.tui.session.session import SelectedWord, Session
from hmm_tui.tui.widgets.bands import BandsPane
from hmm_tui.tui.widgets.lines import set_titles
from hmm_tui.views import bands
from hmm_tui.views.bands import BOLD, DIM, Cell, label_row, marks_of, token_row
from hmm_tui.views.printable import printable

_LEGEND = {bands.DOUBTFUL: "doubtful", bands.UNKNOWN: "unknown", bands.PINNED: "pinned"}


class LabelsPane(BandsPane):
    def show_session(self, session: Session) -> None:
        typed, selection, before = session.typed, session.selection, session.before
        wording, has_classifier = typed.reader.wording, typed.reader.shows_classifier
        if selection is None:
            set_titles(self, wording.title)
            self.say(
                session.problem or wording.awaiting,
                is_problem=bool(session.problem) and not session.is_waiting,
            )
            return
        groups, marks, changed = [], "", Changes({}, None)
        for sentence, decoding, positions in session.surroundings(self.capacity):
            found = find_changes(before, typed, sentence) if before else Changes({}, None)
            if sentence == selection.sentence:
                changed = found
            rows = _series_rows if has_classifier else _text_rows
            groups.append(
                [
                    Cell(sentence.words[at].start, [*rows(decoding, at), *_was_row(found, at)])
                    for at in positions
                ]
            )
            marks += "".join(marks_of(decoding, at) for at in positions)
        titles = _series_titles(selection.decoding) if has_classifier else ["", ""]
        if any(len(cell.rows) > len(titles) for group in groups for cell in group):
            titles.append("")  # for the row of old labels
        self.show(groups, titles, selection.word.start)

        legend = "  ".join(f"{mark} {name}" for mark, name in _LEGEND.items() if mark in marks)
        title = [wording.title, selection.sentence.note, _what_changed(session, changed), legend]
        set_titles(self, " · ".join(filter(None, title)), _scores(selection, changed))


def _text_rows(decoding: Decoding, at: int) -> Iterator[list[Segment]]:
    yield token_row(decoding, at)
    yield label_row(decoding.name(at), decoding.scored.labels, marks_of(decoding, at))


def _series_titles(decoding: Decoding) -> list[str]:
    labels = decoding.scored.labels
    return ["observed", "HMM", "classifier", f"P({labels[1]})" if len(labels) == 2 else "posterior"]


def _series_rows(decoding: Decoding, at: int) -> Iterator[list[Segment]]:
    labels, alone = decoding.scored.labels, decoding.one_by_one[at]
    yield from _text_rows(decoding, at)
    if decoding.scored.is_unknown(at):
        yield [Segment("–", DIM)]
    else:
        yield label_row(
            labels[alone], labels, "" if alone == decoding.labels[at] else bands.DIFFERS
        )
    posterior = decoding.posteriors[at, 1] if len(labels) == 2 else decoding.confidence[at]
    yield [Segment(f"{posterior:.4f}".removeprefix("0")[:5])]


def _was_row(found: Changes, at: int) -> list[list[Segment]]:
    if not found.was:
        return []
    if (was := found.was.get(at)) is None:
        return [[]]
    return [[Segment("was " if was else "new", DIM), Segment(printable(was), BOLD)]]


def _what_changed(session: Session, changed: Changes) -> str:
    if session.before is None:
        return ""
    name = session.before.model_name
    changes = format_count(len(changed.was), "change") if changed.was else "no change"
    return changes if name == session.model_name else f"{changes} from {name}"


def _scores(selection: SelectedWord, changed: Changes) -> str:
    decoding, old = selection.decoding, changed.log_probability
    was = "" if old in (None, decoding.log_probability) else f" (was {old:.6f})"
    likelihood = decoding.trellis.log_likelihood
    return f"log P {decoding.log_probability:.6f}{was} · log-likelihood {likelihood:.6f}"
