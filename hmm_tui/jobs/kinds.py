"""The registry of kinds of model. The generic layers reach a kind only through here.

A registered package has a module `frontend/kind.py`, whose `KINDS` describe its models. That
module imports nothing heavy: a kind's model class and its parts are imported on first use.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from hmm_tui.support.errors import InputError

if TYPE_CHECKING:
    from hmm_tui.support.record import Provenance

# Where two kinds suit a file equally well, the earlier wins. Series take any record, so go last.
PACKAGES = [
    "hmm_tui.text",
    "hmm_tui.speech",
    "hmm_tui.bio.profiles",
    "hmm_tui.bio.genes",
    "hmm_tui.series",
]


class Model(Protocol):
    """What every model has. Its class also has `from_record(record)`, which checks each field."""

    @property
    def kind(self) -> str:
        """The variety that `--json` reports, such as "trigram" or "gaussian"."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Its answers: tags, states or classes."""

    @property
    def summary(self) -> str: ...

    @property
    def provenance(self) -> "Provenance": ...

    def to_record(self) -> dict[str, Any]:
        """With `"format": 2` among the fields if the first release would misread them."""


@dataclass(frozen=True, eq=False)
class Kind:
    """`model` and the values of `parts` are names to import, as "package.module:name"."""

    noun: str  # as messages name such a model: "a tagger"
    plural: str  # "taggers"
    model: str
    record_key: str  # the field that only this kind's model files have; "" to take any record
    parts: Mapping[str, str]  # its jobs, as jobs/running.py lists them, and its part of the app
    is_archived: bool = False  # saved as a zip of arrays, and not as TOML
    # Judges a file's first bytes. The part "read_foreign_file" then gets the file's path.
    is_foreign_file: Callable[[bytes], bool] | None = None

    @property
    def model_class(self) -> Any:
        return _import_name(self.model)

    def part(self, name: str) -> Any:
        if name not in self.parts:
            others = " and ".join(kind.plural for kind in all_kinds() if name in kind.parts)
            raise InputError(f"'{name}' can't use {self.noun}. It is for {others}.")
        return _import_name(self.parts[name])


def all_kinds() -> Iterator[Kind]:
    for package in PACKAGES:
        yield from import_module(f"{package}.frontend.kind").KINDS


def kind_of(model: Model) -> Kind:
    """Compares names, so that no other kind's model class has to be imported."""
    names = {f"{base.__module__}:{base.__qualname__}" for base in type(model).__mro__}
    for kind in all_kinds():
        if kind.model in names:
            return kind
    raise InputError(f"This takes a model such as 'load' gives, not a {type(model).__name__}.")


def _import_name(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)
