"""`search`"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hmm_tui.bio.profiles.alphabets import DNA
from hmm_tui.bio.profiles.model import DEFAULT_E_VALUE, Profile
from hmm_tui.bio.profiles.search import Domain, Hit, SearchOutcome, search_targets
from hmm_tui.bio.profiles.targets import read_targets
from hmm_tui.jobs.inputs import Input
from hmm_tui.jobs.results import Note, Piece, Result, Results

SIGNIFICANT = 0.01  # an E-value


@dataclass(frozen=True)
class RankedHits(Result):
    hits: list[Hit]
    has_strands: bool

    def as_json(self) -> Iterator[dict[str, Any]]:
        for hit in self.hits:
            yield {
                "name": hit.name,
                "description": hit.description,
                "length": hit.length,
                "bits": hit.bits,
                "e_value": hit.e_value,
                "bias": hit.bias,
                "domains": [self._describe_domain(domain) for domain in hit.domains],
            }

    def as_plain(self) -> Iterator[Piece]:
        rows = [("name", "bits", "e_value", "bias", "domains", "description")]
        rows += [(*_list_cells(hit), " ".join(hit.description.split())) for hit in self.hits]
        yield "".join("\t".join(row) + "\n" for row in rows).encode()

    def as_rich(self) -> Iterator[Piece]:
        from hmm_tui.views.figure_table import grid, safe

        if not self.hits:
            return
        table = grid("name", "bits", "E-value", "bias")
        table.add_column("domains", overflow="fold")
        if has_descriptions := any(hit.description for hit in self.hits):
            table.add_column("description", max_width=30, no_wrap=True)
        for hit in self.hits:
            cells = [*_list_cells(hit), *([hit.description] if has_descriptions else [])]
            table.add_row(*map(safe, cells), style="dim" if hit.e_value > SIGNIFICANT else "")
        yield table

    def _describe_domain(self, domain: Domain) -> dict[str, Any]:
        place = {"from": domain.start + 1, "to": domain.stop}
        strand = {"strand": domain.strand} if self.has_strands else {}
        return {**place, **strand, "bits": domain.bits, "e_value": domain.e_value}


def _list_cells(hit: Hit) -> tuple[str, str, str, str, str]:
    places = " ".join(map(format_place, hit.domains))
    return hit.name, f"{hit.bits:.1f}", format_e_value(hit.e_value), f"{hit.bias:.1f}", places


def format_e_value(e_value: float) -> str:
    return f"{e_value:.2g}" if e_value < 10 else f"{e_value:.0f}"


def format_place(domain: Domain) -> str:
    return f"{domain.start + 1}-{domain.stop}{'(-)' if domain.strand == '-' else ''}"


def summarise_search(outcome: SearchOutcome) -> str:
    significant = sum(hit.e_value <= SIGNIFICANT for hit in outcome.hits)
    return (
        f"Sequences: {outcome.sequences:,}. Hits: {len(outcome.hits):,}. "
        f"Likely relatives (E ≤ {SIGNIFICANT}): {significant:,}."
    )


def search(
    profile: Profile,
    given: Input,
    *,
    evalue: float = DEFAULT_E_VALUE,
    max_: bool = False,
    no_bias: bool = False,
) -> Results:
    targets = read_targets(given.open_text(), profile.alphabet)
    outcome = search_targets(profile, targets, evalue=evalue, filters=not max_, bias=not no_bias)
    yield RankedHits(outcome.hits, profile.alphabet is DNA)
    yield Note(summarise_search(outcome))
