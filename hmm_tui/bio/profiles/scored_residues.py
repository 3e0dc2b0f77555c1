"""One sequence as a profile scores it, with the evidence behind each score."""

import math
from dataclasses import replace

import numpy as np

from hmm_tui.analysis.scored_input import Evidence, Fact, ScoredInput
from hmm_tui.analysis.terminology import FRAMES
from hmm_tui.bio.profiles.alphabets import Residues
from hmm_tui.bio.profiles.graph import ProfileStates, build_lattice
from hmm_tui.bio.profiles.model import Profile
from hmm_tui.bio.profiles.scoring import BIT
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.capacity import require_room_for_tables
from hmm_tui.support.phrasing import probability

RESIDUES = replace(
    FRAMES,
    token_title="residue",
    heading="Residue {number}",
    place="residue {number}",
    place_of_total="residue {number} of {total}",
    stretch="residues {first} to {last}",
    one_token="1 residue",
    many_tokens="{count} residues",
    place_in_sequence="This is residue {number} of sequence {sequence}.",
    no_such_token="There is no residue {number}: the input has {size}.",
    no_such_label="The profile has no state {name} that emits. Try one such as M12, I12, N or C.",
    already_labelled="Residue {number} is already in the state {label}. Ask about another.",
    changes_one_more="The rival moves 1 more residue too.",
    changes_many_more="The rival moves {count} more residues too.",
    itself="the residue itself",
    with_neighbour="the residue and its neighbour",
    neighbours="the residues around it",
    order="the cost of gaps and of entering the profile",
)
MEANINGS = {
    "M": "match",
    "I": "insert",
    "N": "before the domain",
    "J": "between domains",
    "C": "after the domain",
}
_TABLES = 6  # that an explanation keeps
_FAVOURITES = 3


class ScoredResidues(ScoredInput):
    terminology = RESIDUES
    is_text = False

    def __init__(self, profile: Profile, residues: Residues) -> None:
        self.profile, self.residues, self.labels = profile, residues, profile.labels
        self.states = ProfileStates(len(profile))
        require_room_for_tables(_TABLES, len(residues), self.states.count)
        self.lattice = build_lattice(profile, residues, offsets_of([len(residues)]), len(residues))
        self.letters = profile.alphabet.spell(residues)

    def token(self, position: int) -> str:
        return self.letters[position]

    def label_of(self, state: int) -> str:
        return self.states.name(state)

    def label_meaning(self, label: int) -> str:
        return MEANINGS[self.labels[label][0]]

    def order_states(self) -> list[int]:
        states = self.states
        inner = np.concatenate([states.matches, states.inserts, states.deletes]).tolist()
        inner.sort(key=states.position_of)
        return [states.before, *inner, states.end, states.between, states.after, states.begin]

    def is_unknown(self, position: int) -> bool:
        return bool(self.residues[position] >= len(self.profile.alphabet.residues))

    def emission_evidence(self, position: int, state: int, previous: int | None) -> Evidence:
        scores, letter = self.lattice.emissions_at(position), self.letters[position]
        name, usual = self.label_of(state), probability(scores[0])
        if state >= len(self.profile):
            return Evidence(f"{name} emits {letter} at its usual frequency, {usual}")
        row, residues = self.profile.matches[state], self.profile.alphabet.residues
        favourites = (f"{residues[at]} {row[at]:.2f}" for at in np.argsort(-row)[:_FAVOURITES])
        return Evidence(
            f"{name} emits {letter} with probability {probability(scores[state + 1])}",
            (
                Fact("its usual frequency", usual),
                Fact("score", f"{(scores[state + 1] - scores[0]) / BIT:+.2f} bits"),
                Fact("commonest here", ", ".join(favourites)),
            ),
        )

    def transition_evidence(self, position: int, previous: int | None, state: int) -> Evidence:
        if previous is None:
            score = self.lattice.start_scores()[state]
            return Evidence(
                f"{self.label_of(state)} is first with probability {probability(score)}"
            )
        scores, _ = self.lattice.score_moves(*np.array([[position], [previous], [state]]))
        score = float(scores[0])
        route = self.lattice.silent_route(previous, state) if score > -math.inf else []
        passed = [hop.target for hop in route[:-1]]
        if self.states.begin in passed:
            template = "a domain begins at {state} after {previous} with probability {value}"
        elif self.states.end in passed:
            template = "the domain ends at {previous}, before {state}, with probability {value}"
        elif passed:
            template = "{previous} skips to {state} by delete states with probability {value}"
        else:
            template = "{state} follows {previous} with probability {value}"
        names = {"previous": self.label_of(previous), "state": self.label_of(state)}
        return Evidence(template.format(**names, value=probability(score)))
