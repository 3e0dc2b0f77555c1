"""The genes that a model finds in a genome, with the scores that found them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmm_tui.bio.genes.candidates import CandidateGenes
from hmm_tui.bio.genes.coding import CLASSES
from hmm_tui.bio.genes.genetic_code import list_amino_acids
from hmm_tui.bio.genes.genome import CODONS, Genome
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.bio.genes.parses import Parses
from hmm_tui.support.arrays import Floats, Ints

if TYPE_CHECKING:
    from hmm_tui.bio.genes.explanation import GeneExplanation

TERMS = ("coding", "length", "start_codon", "ribosome_site", "start_context")
# A candidate with lower log odds is left out of every parse: no neighbours could make up for it.
_LEAST_SCORE = -12.0


class Gene(NamedTuple):
    """`start` and `end` are as in GFF: from 1, inclusive, with the stop codon, and start < end."""

    name: str
    sequence: str
    start: int
    end: int
    strand: str
    confidence: float  # the posterior probability of a gene with this stop
    start_confidence: float  # and with this start too
    score: float  # log odds against no gene, without its neighbours
    start_codon: str  # "" if it starts beyond the sequence
    has_stop: bool
    gene_class: str

    @property
    def is_partial(self) -> bool:
        """Whether it runs off its sequence, or into a gap of the assembly."""
        return not (self.start_codon and self.has_stop)


@dataclass(frozen=True, eq=False)
class Annotation:
    """A sequence of genes, in the genome's order. A row is an index of `candidates`."""

    model: GeneModel
    candidates: CandidateGenes
    terms: Floats  # log odds, by term and row
    classes: Ints
    parses: Parses
    rows: Ints  # of the best parse

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Gene]:
        return iter(self.genes)

    def __getitem__(self, index: int) -> Gene:
        return self.genes[index]

    @property
    def genome(self) -> Genome:
        return self.candidates.genome

    @cached_property
    def scores(self) -> Floats:
        return np.asarray(self.terms.sum(0))

    @cached_property
    def posteriors(self) -> Floats:
        return self.parses.find_posteriors(self.scores)

    @property
    def coding_share(self) -> float:
        """The length of the genes over that of the genome. In bacteria it is about 0.9."""
        coding = 3 * int(self.candidates.lengths[self.rows].sum())
        return min(coding / max(self.genome.known_bases, 1), 1)

    @cached_property
    def genes(self) -> list[Gene]:
        return self.describe_rows(self.rows)

    def describe_rows(self, rows: Ints) -> list[Gene]:
        """Only those of the best parse have names."""
        found, genome = self.candidates, self.genome
        records = genome.find_records(found.lefts[rows])
        shifts = genome.origins[records]
        frames = np.minimum(np.bincount(found.frames, self.posteriors), 1)
        first_codons = np.where(found.has_start[rows], genome.codons[found.starts[rows]], 64)
        columns = (
            self._names[rows],
            np.array(genome.names, dtype=object)[records],
            found.lefts[rows] - shifts + 1,
            found.rights[rows] - shifts,
            np.where(found.is_reverse[rows], "-", "+"),
            frames[found.frames[rows]],
            self.posteriors[rows],
            self.scores[rows],
            np.array([*CODONS, "", ""])[first_codons],
            found.has_stop[rows],
            np.array(CLASSES)[self.classes[rows]],
        )
        return list(map(Gene, *(column.tolist() for column in columns)))

    def explain(self, index: int) -> "GeneExplanation":
        """Why this gene, against no gene and against its next best start."""
        from hmm_tui.bio.genes.explanation import explain_candidate

        return explain_candidate(self, int(self.rows[index]))

    def translate(self, index: int) -> str:
        """The gene's protein, without the stop. Any start codon is read as methionine."""
        found, row = self.candidates, self.rows[index]
        codons = self.genome.codons[found.starts[row] : found.ends[row] : 3]
        protein = codons.tobytes().translate(self._amino_acids).decode().removesuffix("*")
        return "M" + protein[1:] if found.has_start[row] else protein

    @cached_property
    def _amino_acids(self) -> bytes:
        return list_amino_acids(self.model.code).encode().ljust(256)

    @cached_property
    def _names(self) -> np.ndarray:
        """For each row of the best parse, its record's name and its number there."""
        names = np.full(len(self.candidates), "", dtype=object)
        records = self.genome.find_records(self.candidates.lefts[self.rows])
        numbers = np.arange(len(records)) - records.searchsorted(records) + 1
        pairs = zip(records.tolist(), numbers.tolist(), strict=True)
        names[self.rows] = [f"{self.genome.names[record]}_{number}" for record, number in pairs]
        return names


def annotate(model: GeneModel, candidates: CandidateGenes) -> Annotation:
    coding, classes = model.coding.score(candidates)
    terms = np.vstack([coding, model.lengths.score(candidates), model.starts.score(candidates)])
    kept = np.flatnonzero(terms.sum(0) > _LEAST_SCORE)
    candidates, terms = candidates.select(kept), terms[:, kept]
    parses = Parses(candidates, model.spacing)
    return Annotation(
        model, candidates, terms, classes[kept], parses, parses.find_best(terms.sum(0)).rows
    )
