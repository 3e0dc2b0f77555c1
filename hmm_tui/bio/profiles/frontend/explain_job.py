"""`explain` and `trellis`"""

from collections.abc import Iterator
from functools import partial

from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.scored_residues import RESIDUES, ScoredResidues
from hmm_tui.bio.profiles.targets import list_targets, read_targets
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.places import PlaceMessages, UnscoredSequence, find_place
from hmm_tui.jobs.results import Results
from hmm_tui.views.explained_place import explain_place

_MESSAGES = PlaceMessages(
    RESIDUES,
    past_input="There is no residue {number}: the input has {count} residues.",
    past_sequence="There is no residue {number} in sequence {sequence}, which has {size}.",
    no_sequence="There is no sequence {sequence}: the last is number {last}.",
)


def list_sequences(profile: Profile, given: Input) -> Iterator[UnscoredSequence]:
    for _, _, residues in list_targets(read_targets(given.open_text(), profile.alphabet)):
        yield UnscoredSequence(len(residues), partial(ScoredResidues, profile, residues))


def explain(
    profile: Profile,
    given: Input,
    *,
    at: int,
    instead: str | None = None,
    in_: int | None = None,
    details: bool = False,
) -> Results:
    place = find_place(list_sequences(profile, given), at, in_, _MESSAGES)
    return explain_place(place, instead, details=details, sequence_was_given=in_ is not None)
