"""A model of one genome's genes."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from hmm_tui.bio.genes.candidates import find_candidates
from hmm_tui.bio.genes.coding import CLASSES, CodingModel
from hmm_tui.bio.genes.genetic_code import list_amino_acids
from hmm_tui.bio.genes.genome import GenomeLike, as_genome
from hmm_tui.bio.genes.layout import GAP_EDGES, ORIENTATIONS, LengthModel
from hmm_tui.bio.genes.starts import NEIGHBOURS, SITE_WIDTH, SPACERS, RibosomeSite, StartModel
from hmm_tui.support.arrays import Floats
from hmm_tui.support.record import Provenance, Record

if TYPE_CHECKING:
    from hmm_tui.bio.genes.annotation import Annotation

_LARGEST_SCORE = 1_000
_LEAST_PROBABILITY = 1e-30


@dataclass(frozen=True, eq=False)
class GeneModel:
    """A generalised HMM: a state emits a whole gene, or the DNA between two."""

    code: int
    coding: CodingModel
    starts: StartModel
    lengths: LengthModel
    spacing: Floats  # log odds, by orientation and by bin of GAP_EDGES
    provenance: Provenance = field(default_factory=Provenance)

    kind = "genes"
    labels = CLASSES

    @property
    def summary(self) -> str:
        return f"bacterial genes, genetic code {self.code}"

    def find_genes(self, genome: GenomeLike) -> "Annotation":
        """In a FASTA file, or in sequences by name."""
        from hmm_tui.bio.genes.annotation import annotate

        return annotate(self, find_candidates(as_genome(genome), self.code))

    def to_record(self) -> dict[str, Any]:
        starts = self.starts
        return {
            "format": 2,
            "genetic_code": self.code,
            "coding": _pick_fields(self.coding, "genes", "shares", "background"),
            "starts": _pick_fields(starts, "codon_shares", "codon_background", "neighbours"),
            "site": _pick_fields(starts.site, "pairs", "spacers", "background"),
            "lengths": dict(vars(self.lengths)),
            "spacing": self.spacing,
            "provenance": self.provenance,
        }

    @classmethod
    def from_record(cls, record: Record) -> Self:
        code = record.value("genetic_code", int)
        list_amino_acids(code)
        coding, starts, site, lengths = map(record.part, ("coding", "starts", "site", "lengths"))
        spacers = _read_shares(site, "spacers", len(SPACERS))
        if spacers.sum() >= 1:
            raise site.refuse("spacers", "must sum to less than 1")
        return cls(
            code,
            CodingModel(
                _read_scores(coding, "genes", len(CLASSES), 64, 64),
                _read_shares(coding, "shares", len(CLASSES)),
                _read_scores(coding, "background", 64, 64),
            ),
            StartModel(
                _read_shares(starts, "codon_shares", 3),
                _read_shares(starts, "codon_background", 3),
                RibosomeSite(
                    _read_shares(site, "pairs", SITE_WIDTH - 1, 4, 4),
                    spacers,
                    _read_shares(site, "background", 4**SITE_WIDTH),
                ),
                _read_scores(starts, "neighbours", len(NEIGHBOURS), 64),
            ),
            LengthModel(
                _read_between(lengths, "mean", 10, 100_000),
                _read_between(lengths, "shape", 0.01, 20),
                *(
                    float(_read_shares(lengths, f"{name}_rate"))
                    for name in ("gene", "start", "stop")
                ),
            ),
            _read_scores(record, "spacing", len(ORIENTATIONS), len(GAP_EDGES) - 1),
            record.value("provenance", Provenance),
        )


def _pick_fields(part: object, *names: str) -> dict[str, Any]:
    return {name: getattr(part, name) for name in names}


def _read_scores(record: Record, name: str, *shape: int) -> Floats:
    scores = record.floats(name, shape, least=-_LARGEST_SCORE)
    if scores.max() > _LARGEST_SCORE:
        raise record.refuse(name, f"holds a number above {_LARGEST_SCORE}")
    return scores


def _read_shares(record: Record, name: str, *shape: int) -> Floats:
    shares = record.floats(name, shape, least=_LEAST_PROBABILITY)
    if shares.max() >= 1:
        raise record.refuse(name, "holds a probability that isn't below 1")
    return shares


def _read_between(record: Record, name: str, least: float, most: float) -> float:
    value = record.value(name, float)
    if not least <= value <= most:
        raise record.refuse(name, f"must be from {least:g} to {most:g}")
    return value
