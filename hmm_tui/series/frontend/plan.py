"""The questions for a table, a FASTA file or lines of symbols."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from hmm_tui.formats.tables.table import Table
from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.jobs.plan import AUTOMATIC, NONE, Outcome, Plan, Question, whole_number
from hmm_tui.series.frontend.options import SeriesOptions, names_in, sizes_in
from hmm_tui.series.frontend.training import train_series
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.roles import Roles, suggested_roles
from hmm_tui.support.errors import InputError
from hmm_tui.support.phrasing import counted
from hmm_tui.support.progress import Progress
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe

_LABELS, _NO_LABELS, _CLASSES = "from labels", "without labels", "one HMM a class"
_WAYS = {
    _LABELS: "a column has each frame's state",
    _NO_LABELS: "Baum-Welch finds the states",
    _CLASSES: "a column has each sequence's class",
}
_FAMILIES = {
    "categorical": "symbols",
    "gaussian": "numbers",
    "mixture": "numbers, with several peaks in a state",
    "poisson": "counts",
}
_SIZES = ("2", "3", "4", "5", "6", "8", "10")
_ANY_SIZE = "2..6"


class SeriesPlan(Plan):
    """`start` is a model that training may go on from."""

    def __init__(self, path: Path, table: Table, kind: str) -> None:
        super().__init__(path, f"{kind} · {counted(len(table), 'frame')}")
        self.table = table
        self.start: tuple[str, SeriesModel] | None = None
        roles = suggested_roles(table)
        self._kinds = {column.name: column.kind.value for column in table.columns}
        self.answers |= {
            "Learn": [_LABELS if roles.label else _CLASSES if roles.class_column else _NO_LABELS],
            "Labels": [roles.label or roles.class_column or table.names[-1]],
            "Readings": roles.columns,
            "Sequences": [roles.sequence or AUTOMATIC],
            "States": ["5" if roles.class_column else "2"],
        }

    @property
    def roles(self) -> Roles:
        """A column that is given another role is no longer a reading."""
        truth = "" if self["Learn"] == _NO_LABELS else self["Labels"]
        sequence = self["Sequences"] if self["Sequences"] in self._kinds else ""
        columns = tuple(name for name in self.answers["Readings"] if name not in (truth, sequence))
        is_classes = self["Learn"] == _CLASSES
        return Roles(columns, truth * (not is_classes), truth * is_classes, sequence)

    def work(self) -> Callable[[Progress], Outcome]:
        asked = {question.title: question.answer for question in self._own_questions()}
        asked = {title: answer for title, answer in asked.items() if answer != AUTOMATIC}
        start = self._start()
        if not (self.roles.columns or start):
            raise InputError("Choose at least one column of readings.")
        recipe = Recipe(
            family=asked.get("Emission"),
            covariance=asked.get("Covariance"),
            components=int(asked["Components"]) if "Components" in asked else None,
            topology=asked.get("Topology"),
            restarts=whole_number(asked.get("Restarts", str(DEFAULT_RECIPE.restarts))),
            iterations=whole_number(asked["Iterations"]),
            seed=whole_number(asked.get("Seed", "0"), 0),
        )
        options = SeriesOptions(
            self.roles,
            sizes_in(asked.get("States")),
            recipe,
            start,
            tuple(self.answers.get("Freeze", ())) if start else (),
            names_in(asked.get("State names")),
            self._provenance(),
        )
        sources = self._sources()

        def train(progress: Progress) -> Outcome:
            trained = train_series(sources, options, progress)
            return Outcome(trained.model, trained.notes, trained.log_likelihoods, trained.sizes)

        return train

    def _start(self) -> SeriesModel | None:
        is_chosen = self["Learn"] != _CLASSES and self["Start from"] not in ("", NONE)
        return self.start[1] if self.start and is_chosen else None

    def _own_questions(self) -> Iterator[Question]:
        if len(self._kinds) > 1:
            yield from self._about_columns()
        learn, start = self["Learn"], self._start()
        if learn != _LABELS and not start:
            sizes = dict.fromkeys([*_SIZES, *[_ANY_SIZE] * (learn == _NO_LABELS)], "")
            help = "How many states." + f" A range, as in {_ANY_SIZE}, tries each size." * (
                learn == _NO_LABELS
            )
            yield self._ask("States", help, sizes, check=sizes_in)
        if learn != _LABELS and ".." not in self["States"]:
            yield self._ask("State names", "With commas between, in the order of their means.")
        if not start:
            yield from self._about_the_model()
        if self.start and learn != _CLASSES:
            options = {NONE: "", self.start[0]: self.start[1].summary}
            yield self._ask("Start from", "Go on from the model that is in use (^O).", options)
        if start:
            tables = dict.fromkeys(["start", "transitions", "emission"], "")
            if start.kind in ("gaussian", "mixture"):
                tables |= dict.fromkeys(
                    ["means", "variances", *["weights"] * (start.kind == "mixture")], ""
                )
            yield self._ask("Freeze", "What training leaves as it is.", tables, takes_several=True)
        help = "The most rounds of Baum-Welch. It stops sooner if it converges."
        yield self._ask_number("Iterations", help, DEFAULT_RECIPE.iterations)
        if learn != _LABELS and not start:
            help = "How many starts to try. The best goes on."
            yield self._ask_number("Restarts", help, DEFAULT_RECIPE.restarts)
            yield self._ask_number("Seed", "The same seed gives the same model.", 0, least=0)

    def _about_columns(self) -> Iterator[Question]:
        help = "From a label on each frame, from the readings alone, or to tell sequences apart."
        yield self._ask("Learn", help, _WAYS)
        if self["Learn"] != _NO_LABELS:
            help = "The column of true states or classes. Some cells may be empty."
            yield self._ask("Labels", help, self._kinds)
        roles = self.roles
        taken = (roles.label, roles.class_column, roles.sequence)
        free = {name: kind for name, kind in self._kinds.items() if name not in taken}
        readings = self._ask(
            "Readings", "The columns that the model reads.", free, takes_several=True
        )
        yield replace(readings, answers=roles.columns)
        help = "The column that tells one recording from the next."
        yield self._ask(
            "Sequences", help, {AUTOMATIC: "such a column if there is one", **self._kinds}
        )

    def _about_the_model(self) -> Iterator[Question]:
        automatic = {AUTOMATIC: "chosen from the data"}
        families = automatic | {family: _FAMILIES[family] for family in FAMILIES}
        yield self._ask("Emission", "The kind of distribution that each state has.", families)
        if self["Emission"] in ("gaussian", "mixture"):
            shapes = {"diagonal": "channels vary apart", "full": "channels vary together"}
            yield self._ask("Covariance", "How the channels go together.", automatic | shapes)
        if self["Emission"] == "mixture":
            counts = automatic | dict.fromkeys(("2", "3", "4", "6", "8", "12", "16"), "")
            yield self._ask("Components", "The Gaussians in each state's mixture.", counts)
        shapes = {"ergodic": "any state may follow any", "left-to-right": "only itself or the next"}
        yield self._ask("Topology", "Which states may follow a state.", automatic | shapes)
