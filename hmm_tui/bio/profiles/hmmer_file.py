"""HMMER 3's text format, in which Pfam and Dfam publish. Its numbers are negative natural logs."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from hmm_tui.bio.profiles.alphabets import DNA, PROTEIN, Alphabet
from hmm_tui.bio.profiles.model import SUM_TOLERANCE, TRANSITION_GROUPS, Profile, ScoreCalibration
from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.arrays import Floats
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_PROFILE_POSITIONS
from hmm_tui.support.quoting import quoted
from hmm_tui.support.record import Provenance

_ALPHABETS = {"amino": PROTEIN, "dna": DNA, "rna": DNA}
_SCORES = ("MSV", "VITERBI", "FORWARD")
_COMMENTED = ("trained_on", "method", "credit", "licence")  # kept in COM lines
_TRANSITIONS = ("m->m", "m->i", "m->d", "i->m", "i->i", "d->m", "d->d")


class _Lines:
    """The words of each line that has any, and errors that say which line it was."""

    def __init__(self, source: TextSource) -> None:
        self._lines = ((at, line.split()) for at, line in enumerate(source.lines(), 1))
        self._number = 0

    def take_if_any(self) -> list[str]:
        self._number, words = next((each for each in self._lines if each[1]), (self._number, []))
        return words

    def take(self) -> list[str]:
        if words := self.take_if_any():
            return words
        raise InputError(f"It is cut short at line {self._number:,}. A profile ends with '//'.")

    def refuse(self, problem: str) -> InputError:
        return InputError(f"Line {self._number:,} is damaged. {problem}")

    def read_probabilities(self, words: list[str], count: int, *groups: slice) -> Floats:
        if len(words) != count:
            raise self.refuse(f"It should have {count} numbers, and has {len(words)}.")
        costs = np.array([math.inf if word == "*" else _read_number(word) for word in words])
        if not (costs >= 0).all():
            wrong = quoted(words[int((costs >= 0).argmin())])
            raise self.refuse(f"It has {wrong}, where a number from 0 up, or '*', should be.")
        row: Floats = np.exp(-costs)
        for group in groups or [slice(None)]:
            if abs(row[group].sum() - 1) > SUM_TOLERANCE:
                raise self.refuse(f"Its probabilities sum to {row[group].sum():.3f}, not to 1.")
        return row


def read_hmmer_file(path: Path) -> Profile:
    lines = _Lines(TextSource.of_path(path))
    if not lines.take()[0].startswith("HMMER3/"):
        raise InputError(
            "It isn't in HMMER 3's format. HMMER's hmmconvert can bring it up to date."
        )
    header = _read_header(lines)
    alphabet = _ALPHABETS.get(header.get("ALPH", "").lower())
    if alphabet is None:
        raise InputError("Its ALPH line should say amino, DNA or RNA.")
    positions = _read_number(header.get("LENG", ""))
    if not (1 <= positions <= MAX_PROFILE_POSITIONS and positions.is_integer()):
        raise InputError(f"Its LENG line should have a number from 1 to {MAX_PROFILE_POSITIONS:,}.")
    matches, transitions = _read_positions(lines, int(positions), len(alphabet.residues))
    if lines.take() != ["//"]:
        raise lines.refuse(f"It should be '//', as LENG says {positions:,.0f} positions.")
    if lines.take_if_any():
        raise InputError("It holds several profiles. Save one, from 'HMMER3' to '//', by itself.")
    sequences, effective = (_read_number(header.get(name, "")) for name in ("NSEQ", "EFFN"))
    return Profile(
        header.get("NAME") or path.stem,
        alphabet,
        matches,
        transitions,
        _read_calibration(header),
        int(sequences) if math.isfinite(sequences) else 0,
        effective if math.isfinite(effective) else 0.0,
        Provenance(header.get("DESC", ""), *(header.get(f"{name}:", "") for name in _COMMENTED)),
    )


def _read_header(lines: _Lines) -> dict[str, str]:
    header = {}
    while (words := lines.take())[0] != "HMM":
        if words[0] == "STATS" and len(words) > 2:
            words = words[2:]
        elif words[0] == "COM" and len(words) > 2:
            words = words[2:] if words[1].startswith("[") else words[1:]
        header[words[0]] = " ".join(words[1:])
    lines.take()  # the names of the transitions
    return header


def _read_positions(lines: _Lines, positions: int, residues: int) -> tuple[Floats, Floats]:
    """What the insert states emit is checked and dropped: a search takes it as background."""
    matches, transitions = [], []
    for position in range(positions + 1):
        words = lines.take()
        if position:
            if words[0] != str(position):
                raise lines.refuse(f"Position {position:,} of {positions:,} should begin here.")
            matches.append(lines.read_probabilities(words[1 : residues + 1], residues))
        if position or words[0] == "COMPO":
            words = lines.take()
        lines.read_probabilities(words, residues)
        transitions.append(lines.read_probabilities(lines.take(), 7, *TRANSITION_GROUPS))
    return np.array(matches), np.array(transitions)


def _read_calibration(header: dict[str, str]) -> ScoreCalibration:
    pairs = [[_read_number(word) for word in header.get(name, "").split()] for name in _SCORES]
    if not all(len(pair) == 2 and np.isfinite(pair).all() and pair[1] > 0 for pair in pairs):
        raise InputError("Its three STATS lines, which E-values need, are missing or damaged.")
    return ScoreCalibration(pairs[0][0], pairs[1][0], *pairs[2])


def _read_number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def encode_hmmer_file(profile: Profile) -> bytes:
    lines = [*_write_header(profile), *_write_positions(profile), "//"]
    return "".join(f"{line}\n" for line in lines).encode()


def _write_header(profile: Profile) -> Iterator[str]:
    provenance, calibration = profile.provenance, profile.calibration
    yield "HMMER3/f [hmm-tui]"
    yield f"NAME  {'_'.join(profile.name.split()) or 'family'}"
    if description := " ".join(provenance.description.split()):
        yield f"DESC  {description}"
    yield f"LENG  {len(profile)}"
    yield f"ALPH  {'DNA' if profile.alphabet is DNA else 'amino'}"
    yield from ("RF    no", "MM    no", "CONS  yes", "CS    no", "MAP   no")
    comments = [(name, " ".join(getattr(provenance, name).split())) for name in _COMMENTED]
    for number, (name, text) in enumerate([each for each in comments if each[1]], 1):
        yield f"COM   [{number}] {name}: {text}"
    if profile.sequences > 0 and profile.effective_sequences > 0:
        yield f"NSEQ  {profile.sequences}"
        yield f"EFFN  {profile.effective_sequences:f}"
    places = (calibration.ungapped, calibration.viterbi, calibration.forward)
    for name, place in zip(_SCORES, places, strict=True):
        yield f"STATS LOCAL {name:<8} {place:8.4f} {calibration.slope:8.5f}"


def _write_positions(profile: Profile) -> Iterator[str]:
    alphabet: Alphabet = profile.alphabet
    inserts = _write_row("", alphabet.background)
    yield "HMM     " + "".join(f"{residue:>6}   " for residue in alphabet.residues)
    yield " " * 8 + "".join(f"{name:>9}" for name in _TRANSITIONS)
    yield _write_row("COMPO", np.average(profile.matches, 0, profile.entries))
    for position, transitions in enumerate(profile.transitions):
        if position:
            row, letter = profile.matches[position - 1], profile.consensus[position - 1]
            letter = letter if row.max() >= (0.9 if alphabet is DNA else 0.5) else letter.lower()
            yield f"{_write_row(str(position), row)}      - {letter} - - -"
        yield inserts
        yield _write_row("", transitions)


def _write_row(title: str, probabilities: Iterable[float]) -> str:
    costs = (f"{abs(math.log(each)):.5f}" if each > 0 else "*" for each in probabilities)
    return f"{title:>7} " + "".join(f" {cost:>8}" for cost in costs)
