"""Self-training: parse the genome, estimate the model from that parse, and repeat."""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from hmm_tui.bio.genes.annotation import Annotation, annotate
from hmm_tui.bio.genes.candidates import CandidateGenes, find_candidates
from hmm_tui.bio.genes.coding import CodingModel, count_all_pairs, split_by_composition
from hmm_tui.bio.genes.genetic_code import MYCOPLASMA, STANDARD, STARTS, TGA, mark_stops
from hmm_tui.bio.genes.genome import Genome, GenomeLike, as_genome
from hmm_tui.bio.genes.layout import LengthModel, estimate_lengths, estimate_spacing, guess_spacing
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.bio.genes.parses import Parses
from hmm_tui.bio.genes.starts import StartModel, score_start_codons
from hmm_tui.support.arrays import Floats, Ints
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MIN_GENOME_BASES
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.record import Provenance

_FEWEST_GENES = 10
_LEAST_CODING_SHARE = 0.25  # Even a decaying genome has more, so these would be chance frames.
_FULL_ROUNDS = 4
_SEED_CODONS = 100  # The first genes are frames of at least this length.
_HOPELESS = -10.0  # Candidates below this score are left out of later rounds.
_LEAST_POSTERIOR = 0.03
_USUAL_STARTS = np.array([0.75, 0.17, 0.08])  # ATG, GTG and TTG, until they are learnt
_READ_THROUGH = 30  # codons
_READ_THROUGH_EXCESS = 0.2  # It is near 0 in code 11, and above a half in code 4.


def find_genes(
    genome: GenomeLike,
    *,
    code: int | None = None,
    provenance: Provenance | None = None,
    progress: Progress = silently,
) -> Annotation:
    """Trains on the genome, and finds its genes. The result's `model` can be saved."""
    return annotate(*_train(as_genome(genome), code, provenance or Provenance(), progress))


def train_gene_model(
    genome: GenomeLike,
    *,
    code: int | None = None,
    provenance: Provenance | None = None,
    progress: Progress = silently,
) -> GeneModel:
    """`genome` is a FASTA file, or sequences by name. `code` is 11 or 4; None works it out."""
    return _train(as_genome(genome), code, provenance or Provenance(), progress)[0]


def _train(
    genome: Genome, code: int | None, provenance: Provenance, progress: Progress
) -> tuple[GeneModel, CandidateGenes]:
    if genome.known_bases < MIN_GENOME_BASES:
        size = format_count(genome.known_bases, "known base")
        raise InputError(
            f"{genome.name} has {size}, and training needs "
            f"{MIN_GENOME_BASES:,}. Give the whole genome, or a model that was trained on it or on "
            "a close relative.",
            option="--model",
        )
    progress(Step("Finding open reading frames", 0, _FULL_ROUNDS + 1))
    trainer = _Trainer(genome, STANDARD if code is None else code)
    if code is None and trainer.reads_through_tga():
        trainer = _Trainer(genome, MYCOPLASMA)
    model = trainer.estimate_model(None)
    for done in range(1, _FULL_ROUNDS):
        progress(Step("Training", done, _FULL_ROUNDS + 1))
        trainer.parse_with(model)
        model = trainer.estimate_model(model)
    if 3 * trainer.genes.lengths.sum() < _LEAST_CODING_SHARE * genome.known_bases:
        raise _refuse_as_geneless(genome)
    progress(Step("Finding genes", _FULL_ROUNDS, _FULL_ROUNDS + 1))
    provenance = replace_fields(provenance, trained_on=genome.description, method="self-training")
    return replace(model, provenance=provenance), trainer.candidates


def _refuse_as_geneless(genome: Genome) -> InputError:
    return InputError(
        f"{genome.name} has too few long open reading frames to train on. Give the assembled "
        "genome of a bacterium or an archaeon, or a model that was trained on one.",
        option="--model",
    )


class _Trainer:
    """Holds the present parse. The first is of long open frames, and knows nothing of starts."""

    def __init__(self, genome: Genome, code: int) -> None:
        self.candidates = find_candidates(genome, code)
        self._genome = genome
        self._anywhere = count_all_pairs(genome)
        triplets = (self._anywhere.sum(0) + 1) / (self._anywhere.sum() + 64)
        self._start_rate = float(triplets[STARTS].sum())
        self._stop_rate = float(triplets[mark_stops(code)[:64]].sum())

        is_longest = np.diff(self.candidates.ends, append=0) != 0
        self._pool = self.candidates.select(is_longest & (self.candidates.lengths >= _SEED_CODONS))
        # The first parse covers as many codons as it can.
        self._parse(self._pool.lengths.astype(np.float64), 3 * guess_spacing())
        self._parse_by_coding()
        self._pool = self.candidates
        self._pool = self._pool.select(self._parse_by_coding() > _HOPELESS)
        self._classes = split_by_composition(self.genes)

    def reads_through_tga(self) -> bool:
        """Whether genes go on coding after TGA far more often than after the other stops."""
        codons = self._genome.codons
        ends = self.genes.ends[self.genes.has_stop]
        after = codons[np.minimum(ends[:, None] + 3 * np.arange(_READ_THROUGH), len(codons) - 1)]
        odds = self._coding.log_odds[..., 0]
        is_coding = odds[after[:, :-1], after[:, 1:]].sum(1) > 0
        goes_on = is_coding & ~mark_stops(MYCOPLASMA)[after].any(1)
        is_tga = codons[ends - 3] == TGA
        tga, others = (
            goes_on[rows].sum() / (rows.sum() + _FEWEST_GENES) for rows in (is_tga, ~is_tga)
        )
        return bool(tga - others > _READ_THROUGH_EXCESS)

    def parse_with(self, model: GeneModel) -> None:
        scores, classes = model.coding.score(self._pool)
        scores = scores + model.lengths.score(self._pool) + model.starts.score(self._pool).sum(0)
        self._classes = classes[self._parse(scores, model.spacing)]

    def estimate_model(self, before: GeneModel | None) -> GeneModel:
        genes = self.genes
        spacing, gene_rate = estimate_spacing(genes, self._start_rate)
        return GeneModel(
            genes.code,
            CodingModel.estimate(genes, self._classes, self._anywhere),
            StartModel.estimate(
                self._likely, self._posteriors, self._anywhere, before.starts if before else None
            ),
            LengthModel(
                *estimate_lengths(genes),
                gene_rate,
                self._start_rate,
                self._stop_rate,
            ),
            spacing,
        )

    def _parse_by_coding(self) -> Floats:
        """With one class, no ribosome site, and the lengths and start codons of most bacteria."""
        one_class = np.zeros(len(self.genes), dtype=np.int64)
        self._coding = CodingModel.estimate(self.genes, one_class, self._anywhere)
        lengths = LengthModel(300, 2, 1 / 1000, self._start_rate, self._stop_rate)
        scores = self._coding.score(self._pool)[0] + lengths.score(self._pool)
        scores += score_start_codons(self._pool, 3 * _USUAL_STARTS)
        self._parse(scores, guess_spacing())
        return scores

    def _parse(self, scores: Floats, spacing: Floats) -> Ints:
        rows = np.flatnonzero(scores > _HOPELESS / 2)
        entrants = self._pool.select(rows)
        parses = Parses(entrants, spacing)
        # Starts are learnt from posteriors, as a parse's own guesses would only confirm themselves.
        posteriors = parses.find_posteriors(scores[rows])
        is_likely = posteriors > _LEAST_POSTERIOR
        self._likely, self._posteriors = entrants.select(is_likely), posteriors[is_likely]
        rows = np.sort(rows[parses.find_best(scores[rows]).rows])
        if len(rows) < _FEWEST_GENES:
            raise _refuse_as_geneless(self._genome)
        self.genes = self._pool.select(rows)
        return rows
