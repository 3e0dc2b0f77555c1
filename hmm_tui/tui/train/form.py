"""A form of one question a row, answered with the arrow keys, Enter or the mouse."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from hmm_tui.jobs.plan import Question
from hmm_tui.tui.dialogs.checklist import Checklist
from hmm_tui.tui.dialogs.chooser import Chooser, MenuItem
from hmm_tui.tui.dialogs.prompts import Prompt
from hmm_tui.tui.widgets.lines import RowList
from hmm_tui.views.columns import fit_to_width
from hmm_tui.views.printable import printable

_TITLE_WIDTH = 12


class Form(RowList):
    """Its first row is the button that starts the work."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"form--button"}
    DEFAULT_CSS = """
    Form.pane { padding: 0; }
    Form > .form--button { color: $background; background: $text-primary; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "Move", key_display="↑↓"),
        Binding("right", "cycle(1)", "Change", key_display="←→", tooltip="Change this setting"),
        Binding("left", "cycle(-1)", show=False),
        Binding("enter", "choose", "Choose", key_display="Enter", tooltip="Edit this setting"),
    ]

    class Answered(Message):
        pass

    class Submitted(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._questions: Sequence[Question] = ()
        self._button = ""

    @property
    def question(self) -> Question | None:
        return self._questions[self.index - 1] if self.index else None

    def ask(self, button: str, questions: Sequence[Question], *, afresh: bool = False) -> None:
        titles = [question.title for question in questions]
        title = self.question.title if self.question and not afresh else None
        self._button, self._questions = button, questions
        index = titles.index(title) + 1 if title in titles else 0
        self.show(len(questions) + 1, self._line, index=index)

    def ask_open_question(self) -> bool:
        """Moves to the first question that needs an answer, and asks it. False if none does."""
        rows = [at + 1 for at, question in enumerate(self._questions) if question.is_open]
        if rows:
            self.go_to(rows[0])
            self.action_choose()
        return bool(rows)

    def action_cycle(self, step: int) -> None:
        if (question := self.question) and question.options and not question.takes_several:
            options = list(question.options)
            at = options.index(question.answer) + step if question.answer in options else 0
            self._answer(question, options[at % len(options)])

    def action_choose(self) -> None:
        question = self.question
        if question is None:
            self.post_message(self.Submitted())
            return

        answer = partial(self._answer, question)
        if question.takes_several:
            names = list(question.options)
            checklist = Checklist(
                question.title,
                list(question.options.items()),
                [at for at, name in enumerate(names) if name in question.answers],
                lambda ticked: answer(*(names[at] for at in ticked)),
            )
            self.app.push_screen(checklist)
        elif question.takes_any:
            prompt = Prompt(question.title, answer, value=question.answer, note=question.help)
            self.app.push_screen(prompt)
        else:
            choices = [
                MenuItem(option, partial(answer, option), remark, question.help)
                for option, remark in question.options.items()
            ]
            index = 0 if question.is_open else list(question.options).index(question.answer)
            self.app.push_screen(Chooser(question.title, choices, index=index))

    def _answer(self, question: Question, *answers: str) -> None:
        question.accept(answers)
        self.post_message(self.Answered())

    def _line(self, index: int, width: int) -> Text:
        if not index:
            return Text.assemble(
                (f" {self._button} ", self.get_component_rich_style("form--button"))
            )
        question = self._questions[index - 1]
        answer = Text(printable(question.answer) or "–")
        if question.is_open:
            answer = Text("? to be answered", "bold")
        if index == self.index and question.options and not question.takes_several:
            answer.truncate(max(width - _TITLE_WIDTH - 2, 1), overflow="ellipsis")
            answer = Text.assemble("‹", answer, "›")
        else:
            answer = Text.assemble(" ", answer)
        return Text.assemble(fit_to_width(Text(question.title, "dim"), _TITLE_WIDTH), answer)
