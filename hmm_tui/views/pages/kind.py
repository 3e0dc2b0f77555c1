"""The part of a kind of model that serves the app's pages.

A kind subclasses `KindPages`, and names the subclass as its part "pages". Every member has a
default that means "this kind doesn't do that", so a kind overrides only what it has.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.kinds import Model, all_kinds, kind_of
from hmm_tui.jobs.typed_input import Reader
from hmm_tui.support.errors import InputError

if TYPE_CHECKING:  # The app's start needs none of these.
    from rich.console import RenderableType
    from rich.text import Text

    from hmm_tui.jobs.assessment import Request
    from hmm_tui.jobs.evaluation import Trial
    from hmm_tui.jobs.plan import Outcome, Plan
    from hmm_tui.support.progress import Progress
    from hmm_tui.views.pages.cases import CaseView
    from hmm_tui.views.pages.model import Dial, ModelView
    from hmm_tui.views.pages.series import OpenFile


class Example(NamedTuple):
    """A row of the list of examples. Its input is a sample file, or else `text`."""

    title: str
    model: str
    page: str
    notice: str
    sample: str = ""
    text: str = ""
    cursor: int = 0  # a character of the word to select
    is_featured: bool = False  # listed first, and opened by F12

    def read(self) -> str:
        return self.text or TextSource.of_path(sample_path(self.sample)).read().strip()


class SampleFile(NamedTuple):
    """A bundled file that the Series, Train or Evaluate page offers while it is empty."""

    page: str
    title: str
    name: str
    remark: str
    model: str = ""  # for Evaluate, the model to score


class KindPages:
    """A `model` is always one of the kind's own, except where a method says otherwise."""

    examples: Sequence[Example] = ()
    samples: Sequence[SampleFile] = ()
    takes_folders = False  # on the Train and Evaluate pages
    can_correct = False  # whether its models are taggers, which the Correct page retrains
    ways_to_train: Sequence[str] = ()  # commands such as "Read the file as untagged text"
    after_training = "F6 Decode · F7 Model · F9 Evaluate"
    varieties: Sequence[str] = ()  # those that the Evaluate page can cross-validate
    scores_raw_text = False

    def suggest_page(self, path: Path) -> str:
        """The name of the page that should open the file, or "" if it isn't this kind's."""
        return ""

    # Tag, Trellis and Compare

    def make_reader(self, model: Any) -> Reader:
        return Reader()

    def list_dials(self, model: Any) -> list[Dial]:
        """The probabilities that the user may change while the typed input is decoded."""
        raise InputError("Only a model of one HMM for series can be edited here, such as activity.")

    def describe_labels(self, model: Any) -> list[tuple[Text, Text]]:
        """The glossary: each label, and its meaning."""
        return []

    # Model

    def view_model(self, model: Any, hmm: int) -> ModelView:
        """`hmm` says which of the model's HMMs, if it has several."""
        raise InputError("This model has nothing to show here.")

    # Train

    def make_plan(self, path: Path, way: str, progress: Progress) -> Plan:
        """`way` is one of `ways_to_train`, or "" to go by the file."""
        raise InputError(f"No model can be trained on {path.name} here.")

    def offer_start(self, plan: Any, name: str, model: Model) -> None:
        """Tells the plan of the model in use, of any kind, which training might go on from."""

    def preview_plan(self, plan: Any, width: int) -> Iterable[Text]:
        """The file as it has been read."""
        return ()

    def report_training(self, outcome: Outcome, width: int) -> Iterable[RenderableType]:
        """What to show besides the model's summary, the log-likelihood's curve and the notes."""
        return ()

    # Evaluate

    def prepare_folds(self, request: Request, model: Model) -> Request:
        """Sets the request to cross-validate models like the one in use, of any kind."""
        return request

    def view_cases(self, trial: Trial, model: Any) -> CaseView:
        """`model` is None after cross-validation."""
        raise InputError("This model can't be evaluated here.")

    # Series

    def decode_file(
        self, path: Path, model: Any, name: str, method: str, progress: Progress
    ) -> OpenFile:
        """`method` is "viterbi" or "posterior", for a kind that has both."""
        raise InputError(f"The model {name} doesn't decode such a file.")

    def preview_file(self, path: Path, progress: Progress) -> OpenFile | None:
        """The file without a model, with the kind's models that fit it; None if it isn't ours."""
        return None


def pages_of(model: Model) -> KindPages:
    return _instantiate(kind_of(model).part("pages"))


def all_pages() -> Iterator[KindPages]:
    """In the registry's order, and once each: kinds may share their pages."""
    classes = dict.fromkeys(kind.part("pages") for kind in all_kinds() if "pages" in kind.parts)
    return map(_instantiate, classes)


def find_owner(path: Path) -> tuple[KindPages, str]:
    """The first kind that claims the file, and the page that it suggests."""
    refusals = []
    for pages in all_pages():
        try:
            if page := pages.suggest_page(path):
                return pages, page
        except InputError as refusal:  # A later kind may read what this one can't, such as audio.
            refusals.append(refusal)
    raise refusals[0] if refusals else InputError(f"No page can open {path.name}.")


def list_examples() -> list[Example]:
    examples = (example for pages in all_pages() for example in pages.examples)
    return sorted(examples, key=lambda example: not example.is_featured)


def list_samples(page: str) -> list[SampleFile]:
    return [sample for pages in all_pages() for sample in pages.samples if sample.page == page]


@cache
def _instantiate(pages: type[KindPages]) -> KindPages:
    return pages()
