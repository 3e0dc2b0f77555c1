"""The questions for a table, a FASTA file or lines of symbols."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from hmm_tui.formats.tables.table import ANY_DIALECT, Dialect, Table
from hmm_tui.formats.text_source import TextSource
from hmm_tui.hmm.emissions.families import FAMILIES
from hmm_tui.jobs.plan import AUTOMATIC, NONE, Outcome, Plan, Question, whole_number
from hmm_tui.series.frontend.files import require_frames
from hmm_tui.series.frontend.options import SeriesOptions, names_in, sizes_in
from hmm_tui.series.frontend.training import read_for_training, train_on_sources
from hmm_tui.series.frontend.training_data import prepare_data
from hmm_tui.series.model import SeriesModel
from hmm_tui.series.roles import Roles, suggest_roles
from hmm_tui.support.errors import AmbiguousInputError, InputError
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.training.recipe import DEFAULT_RECIPE, Recipe

_LABELS, _NO_LABELS, _CLASSES = "from labels", "without labels", "one HMM a class"
_REPETITIONS = "repetitions"
_WAYS = {
    _LABELS: "a column has each frame's state",
    _NO_LABELS: "Baum-Welch finds the states",
    _CLASSES: "a column has each sequence's class",
    _REPETITIONS: "two states, to count a repeated movement",
}
_DOUBTS = {
    "--sheet": "Which sheet",
    "--decimal": "Decimal mark",
    "--dates": "Date order",
    "--time": "Which time",
    "--sequence": "Which ids",
    "--columns": "Which column",
}
_FAMILY_OPTIONS = {
    "covariance": (
        "How the channels go together.",
        {"diagonal": "channels vary apart", "full": "channels vary together"},
    ),
    "components": (
        "The Gaussians in each state's mixture.",
        dict.fromkeys(("2", "3", "4", "6", "8", "12", "16"), ""),
    ),
    "lags": (
        "The earlier frames that a state reads.",
        dict.fromkeys(("1", "2", "3", "4", "8"), ""),
    ),
}
_FEATURES = {
    NONE: "the observations as they are",
    "difference": "changes from frame to frame",
    "increase": "what a running total gains",
    "log-return": "relative changes, as of a price",
    "mean,deviation/log": "level and spread over a window",
    "magnitude": "the length of each frame, as a vector",
    "standardise": "each sequence on one scale",
}
_SIZES = ("2", "3", "4", "5", "6", "8", "10")
_ANY_SIZE = "2..6"


def read_for_plan(path: Path, dialect: Dialect = ANY_DIALECT) -> Table:
    """Of several sheets the longest is read, until the form's question is answered."""
    try:
        table = _read_table(path, dialect)
    except AmbiguousInputError as doubt:
        table = _read_table(path, Dialect(sheet=doubt.meanings[0].options["--sheet"] or ""))
    require_frames(table)
    return table


def _read_table(path: Path, dialect: Dialect) -> Table:
    return read_for_training(TextSource.of_path(path), SeriesOptions(dialect=dialect))


class SeriesPlan(Plan):
    """`start` is a model that training may go on from."""

    def __init__(self, path: Path, table: Table, kind: str) -> None:
        super().__init__(path, f"{kind} · {format_count(len(table), 'frame')}")
        self.table = table
        self._read = lru_cache(_read_table)
        self._doubt_in = lru_cache(self._find_doubt)
        self.start: tuple[str, SeriesModel] | None = None
        roles = suggest_roles(table)
        self._kinds = {column.name: column.kind.value for column in table.columns}
        self.answers |= {
            "Learn": [_LABELS if roles.label else _CLASSES if roles.class_column else _NO_LABELS],
            "Labels": [roles.label or roles.class_column or table.names[-1]],
            "Observations": roles.columns,
            "Sequences": [AUTOMATIC],
            "States": ["5" if roles.class_column else "2"],
        }

    @property
    def roles(self) -> Roles:
        """A column that is given another role is no longer observed."""
        truth = self["Labels"] if self["Learn"] in (_LABELS, _CLASSES) else ""
        sequence = self["Sequences"] if self["Sequences"] in self._kinds else ""
        columns = tuple(
            name for name in self.answers["Observations"] if name not in (truth, sequence)
        )
        if self["Learn"] == _CLASSES:
            return Roles(columns, class_column=truth, sequence=sequence)
        return Roles(columns, label=truth, sequence=sequence)

    def work(self) -> Callable[[Progress], Outcome]:
        asked = {question.title: question.answer for question in self._own_questions()}
        asked = {title: answer for title, answer in asked.items() if answer != AUTOMATIC}
        start = self._start()
        if not (self.roles.columns or start):
            raise InputError("Choose at least one column of observations.")
        recipe = Recipe(
            family=asked.get("Emission"),
            covariance=asked.get("Covariance"),
            components=int(asked["Components"]) if "Components" in asked else None,
            lags=int(asked["Lags"]) if "Lags" in asked else None,
            topology=asked.get("Topology"),
            features=_features_in(asked["Features"]) if "Features" in asked else None,
            min_stay=whole_number(asked.get("Minimum stay", "1")),
            restarts=whole_number(asked.get("Restarts", str(DEFAULT_RECIPE.restarts))),
            iterations=whole_number(asked.get("Iterations", str(DEFAULT_RECIPE.iterations))),
            seed=whole_number(asked.get("Seed", "0"), 0),
        )
        options = replace(
            self._settle_doubts()[0],
            states=sizes_in(asked.get("States")),
            recipe=recipe,
            start=start,
            frozen=tuple(self.answers.get("Freeze", ())) if start else (),
            state_names=names_in(asked.get("State names")),
            provenance=self._provenance(),
            repetitions=self["Learn"] == _REPETITIONS,
        )
        sources = self._sources()

        def train(progress: Progress) -> Outcome:
            trained = train_on_sources(sources, options, progress)
            return Outcome(trained.model, trained.notes, trained.log_likelihoods, trained.sizes)

        return train

    def _settle_doubts(self) -> tuple[SeriesOptions, list[Question]]:
        """How to read the table by the answers so far, and the questions that it has raised."""
        options, questions = SeriesOptions(self.roles), list[Question]()
        while doubt := self._doubt_in(tuple(self.paths), options.roles, options.dialect):
            (option,) = doubt.meanings[0].options
            title = _DOUBTS[option]
            if any(question.title == title for question in questions):
                break
            remarks = {str(each.options[option]): each.description for each in doubt.meanings}
            questions.append(self._ask_without_default(title, str(doubt), remarks))
            if questions[-1].is_open:
                break
            name, answer = option.removeprefix("--"), self[title]
            if name in Dialect._fields:
                options = replace(options, dialect=options.dialect._replace(**{name: answer}))
            else:
                change: Any = {name: (answer,) if name == "columns" else answer}
                options = replace(options, roles=replace(options.roles, **change))
        return options, questions

    def _find_doubt(
        self, paths: tuple[Path, ...], roles: Roles, dialect: Dialect
    ) -> AmbiguousInputError | None:
        try:
            prepare_data(
                [self._read(path, dialect) for path in paths], SeriesOptions(roles, dialect=dialect)
            )
        except InputError as error:  # Training reports any other problem.
            return error if isinstance(error, AmbiguousInputError) else None
        return None

    def _start(self) -> SeriesModel | None:
        is_chosen = self["Learn"] in (_LABELS, _NO_LABELS) and self["Start from"] not in ("", NONE)
        return self.start[1] if self.start and is_chosen else None

    def _own_questions(self) -> Iterator[Question]:
        if len(self._kinds) > 1:
            yield from self._about_columns()
        yield from self._settle_doubts()[1]
        learn, start = self["Learn"], self._start()
        if learn in (_NO_LABELS, _CLASSES) and not start:
            sizes, help = dict.fromkeys(_SIZES, ""), "How many states."
            if learn == _NO_LABELS:
                sizes[_ANY_SIZE] = ""
                help = f"How many states. A range, as in {_ANY_SIZE}, tries each size."
            yield self._ask("States", help, sizes, check=sizes_in)
        if learn != _LABELS and ".." not in self["States"]:
            yield self._ask("State names", "With commas between, in the order of their means.")
        if learn == _REPETITIONS:
            return
        if not start:
            yield from self._about_the_model()
        if self.start and learn in (_LABELS, _NO_LABELS):
            options = {NONE: "", self.start[0]: self.start[1].summary}
            yield self._ask("Start from", "Go on from the model that is in use (^O).", options)
        if start:
            tables = dict.fromkeys(
                ["start", "transitions", "emission", *start.hmm.emission.parts], ""
            )
            yield self._ask("Freeze", "What training leaves as it is.", tables, takes_several=True)
        help = "The most rounds of Baum-Welch. It stops sooner if it converges."
        yield self._ask_number("Iterations", help, DEFAULT_RECIPE.iterations)
        if learn != _LABELS and not start:
            help = "How many starts to try. The best goes on."
            yield self._ask_number("Restarts", help, DEFAULT_RECIPE.restarts)
            yield self._ask_number("Seed", "The same seed gives the same model.", 0, least=0)

    def _about_columns(self) -> Iterator[Question]:
        help = (
            "From a label on each frame, from the observations alone, or to tell sequences apart."
        )
        yield self._ask("Learn", help, _WAYS)
        if self["Learn"] in (_LABELS, _CLASSES):
            help = "The column of true states or classes. Some cells may be empty."
            yield self._ask("Labels", help, self._kinds)
        roles = self.roles
        taken = (roles.label, roles.class_column, roles.sequence)
        free = {name: kind for name, kind in self._kinds.items() if name not in taken}
        observed = self._ask(
            "Observations", "The columns that the model reads.", free, takes_several=True
        )
        yield replace(observed, answers=roles.columns)
        help = "The column that tells one recording from the next."
        yield self._ask(
            "Sequences", help, {AUTOMATIC: "such a column if there is one", **self._kinds}
        )

    def _about_the_model(self) -> Iterator[Question]:
        automatic = {AUTOMATIC: "chosen from the data"}
        families = automatic | {kind: family.suits for kind, family in FAMILIES.items()}
        yield self._ask("Emission", "The kind of distribution that each state has.", families)
        family = FAMILIES.get(self["Emission"])
        takes = {option.name for option in family.options} if family else set()
        for name, (help, choices) in _FAMILY_OPTIONS.items():
            if name in takes:
                yield self._ask(name.title(), help, automatic | choices)
        shapes = {"ergodic": "any state may follow any", "left-to-right": "only itself or the next"}
        yield self._ask("Topology", "Which states may follow a state.", automatic | shapes)
        if self["Learn"] == _REPETITIONS:
            return
        if not family or family.reads != "symbols":
            self.answers.setdefault("Features", [AUTOMATIC])
            help = "What the states emit. Give several with commas, and a window as in mean:50."
            yield self._ask("Features", help, automatic | _FEATURES, check=_features_in)
        yield self._ask_number("Minimum stay", "The fewest frames of a visit to a state.", 1)


def _features_in(text: str) -> tuple[str, ...] | None:
    return None if text == AUTOMATIC else Recipe(features=names_in(text)).features
