"""The Series page: a file's hits, best first, each with its domains and its alignment."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.bio.profiles.alphabets import DNA, Residues, reverse_complement
from hmm_tui.bio.profiles.frontend.pages.alignment_panel import show_alignment
from hmm_tui.bio.profiles.frontend.search_job import (
    RankedHits,
    format_e_value,
    format_place,
    summarise_search,
)
from hmm_tui.bio.profiles.graph import score_background
from hmm_tui.bio.profiles.model import DEFAULT_E_VALUE, Profile
from hmm_tui.bio.profiles.scored_residues import ScoredResidues
from hmm_tui.bio.profiles.scoring import BIT
from hmm_tui.bio.profiles.search import Domain, Hit, search_targets
from hmm_tui.bio.profiles.targets import TargetBatch, open_targets
from hmm_tui.support.arrays import offsets_of
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.lists import ListColumn, SeriesList, name_width
from hmm_tui.views.pages.series import FileExport, OpenFile, OpenSequence
from hmm_tui.views.plot.bands import LabelTrack
from hmm_tui.views.plot.picture import Tracks
from hmm_tui.views.plot.signals import ChannelTrack, SpellingTrack
from hmm_tui.views.plot.strips import DoubtTrack
from hmm_tui.views.plot.time_axis import TimeAxis
from hmm_tui.views.printable import printable

_MOST_CELLS = 2_000_000  # residues × positions; a longer hit is shown a domain at a time
_FLANK = 30
_STATE_KINDS = ("match", "insert", "outside")


class Stretch(NamedTuple):
    """What is plotted: a whole hit, or the residues around one of its domains, on its strand."""

    name: str
    hit: Hit
    residues: Residues
    domains: tuple[Domain, ...]  # placed in `residues`

    @property
    def first_place(self) -> int:
        return self.domains[0].start if self.domains else 0


def search_file(path: Path, profile: Profile, name: str, progress: Progress) -> OpenFile:
    batches = _report_progress(open_targets(path, profile.alphabet), progress)
    outcome = search_targets(profile, batches, evalue=DEFAULT_E_VALUE, filters=True, bias=True)
    stretches = [each for hit in outcome.hits for each in _cut_hit(hit, len(profile))]
    if not stretches:
        raise InputError(f"No sequence in {path.name} is like the family {profile.name}.")
    lengths = np.array([len(each.residues) for each in stretches])
    firsts = zip(offsets_of(lengths).tolist(), stretches, strict=False)
    starts = [first + domain.start for first, each in firsts for domain in each.domains]
    table = RankedHits(outcome.hits, profile.alphabet is DNA)
    hits = _list_hits(stretches, summarise_search(outcome))
    return OpenFile(
        path,
        [each.name for each in stretches],
        lengths,
        lambda index, progress: _open_stretch(profile, stretches[index], hits),
        model=profile,
        model_name=name,
        landmarks={"segment": np.array(starts, np.int64)},
        save=FileExport(
            "Save the hits", "Save the hits", f"{path.stem}-hits.tsv", lambda _: table.as_file()
        ),
    )


def _report_progress(batches: Iterable[TargetBatch], progress: Progress) -> Iterator[TargetBatch]:
    sequences = 0
    for batch in batches:
        sequences += len(batch)
        progress(Step(f"Searching {sequences:,} sequences", 0, 0))
        yield batch


def _cut_hit(hit: Hit, positions: int) -> Iterator[Stretch]:
    if hit.length * positions <= _MOST_CELLS and all(each.strand == "+" for each in hit.domains):
        yield Stretch(hit.name, hit, hit.residues, hit.domains)
        return
    for domain in hit.domains:
        start, stop = max(domain.start - _FLANK, 0), min(domain.stop + _FLANK, hit.length)
        residues, first = hit.residues[start:stop], domain.start - start
        if domain.strand == "-":
            residues, first = reverse_complement(residues), stop - domain.stop
        name = f"{hit.name}/{format_place(domain._replace(start=start, stop=stop))}"
        placed = domain._replace(start=first, stop=first + domain.stop - domain.start, strand="+")
        yield Stretch(name, hit, residues, (placed,))


def _open_stretch(profile: Profile, stretch: Stretch, hits: SeriesList) -> OpenSequence:
    decoding, hit = Decoding(ScoredResidues(profile, stretch.residues)), stretch.hit
    return OpenSequence(
        _make_tracks(profile, stretch, decoding),
        outcome=[f"{hit.bits:.1f} bits", f"E-value {format_e_value(hit.e_value)}"],
        decoding=decoding,
        panels={"Alignment": partial(show_alignment, decoding)},
        lists={"Hits": hits, "Domains": _list_domains(stretch.domains)},
        first_tab="Hits",
        position_caption="residue {number:,} of {total:,}",
    )


def _make_tracks(profile: Profile, stretch: Stretch, decoding: Decoding) -> Tracks:
    path, residues = decoding.trellis.path, stretch.residues.astype(np.int64)
    kinds = np.searchsorted([len(profile), 2 * len(profile) - 1], path, side="right")
    # The best path's score so far, against the background: it climbs through each domain.
    scores = decoding.trellis.best[np.arange(len(path)), path]
    bits = (scores - score_background(profile)[residues].cumsum()) / BIT
    numbers = np.full(len(path), -1)
    for number, domain in enumerate(stretch.domains):
        numbers[domain.start : domain.stop] = number
    names = [f"domain {number + 1}" for number in range(len(stretch.domains))]
    return Tracks(
        TimeAxis(len(path), "residue"),
        [ChannelTrack("path bits", bits)],
        [0],
        spelling=SpellingTrack("letter", residues, tuple(profile.alphabet.letters)),
        states=LabelTrack("state", kinds, _STATE_KINDS, _STATE_KINDS),
        doubt=DoubtTrack(decoding.confidence),
        annotations=[LabelTrack("domain", numbers, names, [*_STATE_KINDS, *names])],
    )


def _list_hits(stretches: list[Stretch], summary: str) -> SeriesList:
    names = [printable(each.name) for each in stretches]
    hits = [each.hit for each in stretches]
    columns = [
        ListColumn("name", name_width(names), names.__getitem__, is_name=True),
        ListColumn("bits", 6, lambda row: f"{hits[row].bits:.1f}"),
        ListColumn("E-value", 8, lambda row: format_e_value(hits[row].e_value)),
        ListColumn("domains", 7, lambda row: str(len(hits[row].domains))),
        ListColumn("bias", 5, lambda row: f"{hits[row].bias:.1f}"),
        ListColumn("description", 36, lambda row: printable(hits[row].description), is_name=True),
    ]
    return SeriesList(
        "Hits",
        summary,
        len(hits),
        columns,
        index_at=lambda place, index: place.sequence,
        go=lambda row, place, is_chosen: FramePlace(row, stretches[row].first_place),
    )


def _list_domains(domains: tuple[Domain, ...]) -> SeriesList:
    def go(row: int, place: FramePlace, is_chosen: bool) -> FramePlace:
        return FramePlace(place.sequence, domains[row].start, domains[row].stop if is_chosen else 0)

    columns = [
        ListColumn("residues", 12, lambda row: format_place(domains[row]), is_name=True),
        ListColumn("bits", 6, lambda row: f"{domains[row].bits:.1f}"),
        ListColumn("E-value", 8, lambda row: format_e_value(domains[row].e_value)),
    ]
    return SeriesList(
        "Domains",
        "each scored as if it were the only one",
        len(domains),
        columns,
        index_at=lambda place, index: max(sum(d.start <= place.frame for d in domains) - 1, 0),
        go=go,
    )
