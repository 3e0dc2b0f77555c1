"""An evaluation's headline, and its cases: each word in its context, or each run of frames."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from hmm_tui.formats.corpora.corpus import Corpus
from hmm_tui.jobs.assessment import Assessment
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.support.phrasing import counted
from hmm_tui.text.spelling import tidy
from hmm_tui.views import evaluation as views
from hmm_tui.views.colours import chip
from hmm_tui.views.columns import fitted
from hmm_tui.views.printable import printable

_CONTEXT_WORDS, _WIDEST_CLASS = 20, 30


def headline(assessment: Assessment, shown: int, width: int) -> Iterator[Text]:
    """For each model as many figures as fit a line, and then what stands out."""
    names = [printable(name) for name in assessment.names]
    for index, trial in enumerate(assessment.trials):
        line = Text()
        if len(names) > 1:
            name = names[index].ljust(max(map(len, names)))
            line.append(f"{'▸' if index == shown else ' '}{name}  ", "bold")
        for title, (value, _) in views.figures(trial.evaluation, trial.spans).items():
            if line.cell_len + len(f"{title} {value}") > width:
                break
            line.append(f"{title} ").append(value, "bold").append(" · ", "dim")
        line.right_crop(3)
        yield line
    if assessment.difference:
        yield views.difference_text(assessment.names[0], assessment.names[1], assessment.difference)
    else:
        yield _commonest(assessment.trials[0])
    yield from (Text(printable(note), "italic") for note in assessment.notes)


def _commonest(trial: Trial) -> Text:
    evaluation, labels = trial.evaluation, trial.evaluation.labels
    for truth, answer, times in evaluation.confusions()[:1]:
        return Text.assemble(
            "Commonest confusion: ",
            chip(labels[truth], labels),
            " taken for ",
            chip(labels[answer], labels),
            f", {counted(times, evaluation.item_noun)}",
        )
    return Text(f"Every {evaluation.item_noun} is right.")


def case_line(trial: Trial, first: int, stop: int, width: int) -> Text:
    """How sure the model was, and where."""
    sure = f"{sureness(trial, first, stop):>3} "
    return Text.assemble((sure, "dim"), case_place(trial, first, stop, width - len(sure)))


def sureness(trial: Trial, first: int, stop: int) -> str:
    return f"{min(trial.evaluation.confidence[first:stop].mean(), 0.99):.0%}"


def case_place(trial: Trial, first: int, stop: int, width: int, *, aligns: bool = True) -> Text:
    """`aligns` starts the word at the same column in every line."""
    evaluation, test = trial.evaluation, trial.test
    sequence, position = evaluation.place_of(first)
    if isinstance(test, Corpus):
        words = [word for word, _ in test.sentences[sequence]]
        return _in_context(words, position, width, aligns=aligns)
    name = printable(test.sequence_names[sequence]) if test.sequences > 1 else ""
    if evaluation.item_noun == "sequence":
        size = counted(int(test.lengths[sequence]), "frame")
        return Text.assemble((name, "bold"), f" · {size}")
    last = position + stop - first
    frames = f"frames {position + 1:,}–{last:,}" if stop - first > 1 else f"frame {last:,}"
    return Text.assemble((frames, "bold"), f" of {name}" * bool(name))


def class_scores(scores: dict[str, float], truth: str) -> Iterator[Text]:
    """Log-likelihoods by class, the winner first."""
    classes, best = list(scores), max(scores.values())
    room = min(max(5, *map(cell_len, classes)), _WIDEST_CLASS) + 2
    yield Text(f"{'class':<{room}}log-likelihood  behind by", "dim")
    for name, score in sorted(scores.items(), key=lambda pair: -pair[1]):
        behind = f"{best - score:,.2f}" if score < best else ""
        line = fitted(chip(name, classes), room).append(f"{score:14,.2f}{behind:>11}")
        yield line.append("  ← the file's" * (name == truth), "bold")


def _in_context(words: list[str], position: int, width: int, *, aligns: bool) -> Text:
    near = words[max(position - _CONTEXT_WORDS, 0) : position + _CONTEXT_WORDS]
    near, at = [printable(tidy(word)) for word in near], min(position, _CONTEXT_WORDS)
    room, before = max((width - 12) // 2, 1), " ".join(near[:at])
    if cell_len(before) > room:
        while before and cell_len(before) >= room:
            before = before[max((cell_len(before) - room) // 2, 1) :]
        before = "…" + before
    before = " " * (room - cell_len(before)) * aligns + before
    return Text.assemble(
        before, " " * bool(before), (near[at], "bold underline"), " ", " ".join(near[at + 1 :])
    )
