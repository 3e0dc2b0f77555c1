"""A genome on the Series page: its genes along it, in a list, and one of them explained."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from rich.text import Text

from hmm_tui.analysis.scored_input import DOUBTFUL_BELOW
from hmm_tui.bio.genes.annotation import Annotation, Gene
from hmm_tui.bio.genes.explanation import explain_candidate, find_candidate_at
from hmm_tui.bio.genes.frontend.pages.tracks import FramesTrack, StrandTrack
from hmm_tui.bio.genes.frontend.results import list_warnings
from hmm_tui.bio.genes.frontend.sniff import is_bacterial_genome
from hmm_tui.bio.genes.frontend.why import NOTHING_HERE, draw_explanation, title_gene
from hmm_tui.bio.genes.frontend.writers import write_gff, write_proteins
from hmm_tui.bio.genes.genetic_code import mark_stops
from hmm_tui.bio.genes.genome import BASES, Genome, read_genome
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.bio.genes.training import train_gene_model
from hmm_tui.formats.containers import pack_output
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.naming import free_model_name
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MIN_GENOME_BASES
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.support.progress import Progress, Step
from hmm_tui.views.pages.host import FramePlace, Tool
from hmm_tui.views.pages.lists import ListColumn, SeriesList, number_column
from hmm_tui.views.pages.series import FileExport, FittingModel, OpenFile, OpenSequence, Panel
from hmm_tui.views.plot.picture import Tracks
from hmm_tui.views.plot.signals import GcShare, SpellingTrack
from hmm_tui.views.plot.time_axis import TimeAxis

_GENES_AT_FIRST = 4
_CAPTION = "base {number:,} of {total:,}"
# The models that were trained unasked, each for one file. They are never applied to another.
_own_files: WeakKeyDictionary[GeneModel, Path] = WeakKeyDictionary()


def preview_genome_file(path: Path, progress: Progress) -> OpenFile:
    """The model that fits a genome is the one that it trains itself."""
    genome = read_genome(TextSource.of_path(path))

    def open_record(record: int, progress: Progress) -> OpenSequence:
        axis = TimeAxis(int(genome.lengths[record]), "base")
        return OpenSequence(
            Tracks(axis, [_draw_bases(genome, record)[0]], [0]), position_caption=_CAPTION
        )

    fit = FittingModel(*_train_for(path, genome, progress), is_certain=True, is_saved=False)
    return OpenFile(
        path, genome.names, genome.lengths, open_record, int(genome.lengths.argmax()), fits=[fit]
    )


def decode_genome_file(path: Path, model: GeneModel, name: str, progress: Progress) -> OpenFile:
    progress(Step("reading", 0, 0))
    genome = read_genome(TextSource.of_path(path))
    if _own_files.get(model, path) != path:
        if not is_bacterial_genome(path):
            raise InputError(f"The model {name} was trained for another genome.")
        name, model = _train_for(path, genome, progress)
    progress(Step("finding genes", 0, 0))
    annotation = model.find_genes(genome)
    lefts = annotation.candidates.lefts[annotation.rows]
    records = genome.find_records(lefts)
    frames = lefts - (genome.origins - genome.lengths.cumsum() + genome.lengths)[records]
    is_doubtful = np.array([gene.confidence < DOUBTFUL_BELOW for gene in annotation], dtype=bool)
    bounds = records.searchsorted(np.arange(len(genome.names) + 1))

    def open_record(record: int, progress: Progress) -> OpenSequence:
        genes = annotation.genes[bounds[record] : bounds[record + 1]]
        return _open_record(annotation, record, genes, name)

    def export(
        command: str, suffix: str, write: Callable[[Annotation], Iterable[bytes]]
    ) -> FileExport:
        return FileExport(
            command,
            command,
            _stem(path) + suffix,
            lambda target: pack_output(write(annotation), target),
        )

    return OpenFile(
        path,
        genome.names,
        genome.lengths,
        open_record,
        first_sequence=int(genome.lengths.argmax()),
        notes=[*list_warnings(annotation), *_note_other_genome(model, genome)],
        model=model,
        model_name=name,
        landmarks={"segment": frames, "doubt": frames[is_doubtful]},
        save=export("Save the genes as GFF3", ".gff", write_gff),
        exports=[export("Save the proteins as FASTA", ".faa", write_proteins)],
        layout="genes",
    )


def _note_other_genome(model: GeneModel, genome: Genome) -> list[str]:
    """The model in use may be left over from work on another species."""
    if genome.known_bases < MIN_GENOME_BASES or model.provenance.trained_on == genome.description:
        return []
    return [
        f"This model was trained on {model.provenance.trained_on}. F8 trains one on this genome."
    ]


def _train_for(path: Path, genome: Genome, progress: Progress) -> tuple[str, GeneModel]:
    model = train_gene_model(genome, progress=progress)
    _own_files[model] = path
    return free_model_name(f"{_stem(path)}-genes"), model


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _draw_bases(genome: Genome, record: int) -> tuple[GcShare, SpellingTrack]:
    origin = genome.origins[record]
    bases = genome.bases[origin : origin + genome.lengths[record]]
    is_gc = (bases == BASES.index("G")) | (bases == BASES.index("C"))
    return GcShare(is_gc, bases >= len(BASES)), SpellingTrack(
        "bases", bases.astype(np.int64), (*BASES, "N")
    )


def _open_record(
    annotation: Annotation, record: int, genes: Sequence[Gene], name: str
) -> OpenSequence:
    genome, model = annotation.genome, annotation.model
    origin, length = int(genome.origins[record]), int(genome.lengths[record])
    is_stop = mark_stops(model.code)
    forward, reverse = genome.codons[origin:], genome.codons[::-1][origin + 2 :]
    gc_share, spelling = _draw_bases(genome, record)
    tracks = Tracks(
        TimeAxis(length, "base"),
        [FramesTrack(genes, (is_stop[forward[:length]], is_stop[reverse[:length]])), gc_share],
        [0, 1],
        spelling=spelling,
        annotations=[StrandTrack(genes, "+"), StrandTrack(genes, "-")],
    )

    @lru_cache(maxsize=64)
    def explain_row(row: int) -> Panel:
        explanation = explain_candidate(annotation, row)
        return Panel(title_gene(explanation.gene), lambda width: draw_explanation(explanation))

    def explain_place(place: FramePlace) -> Panel:
        row = find_candidate_at(annotation, record, place.frame)
        if row is not None:
            return explain_row(row)
        lines = (
            NOTHING_HERE.format(position=place.frame + 1),
            "n goes to the next gene, and + zooms in.",
        )
        return Panel("No gene here", lambda width: map(Text, lines))

    # A copy, which isn't tied to this file.
    save = Tool(
        "Save the gene model", lambda host: host.save_model(replace(model), name, "A name for it:")
    )
    return OpenSequence(
        tracks,
        outcome=[format_count(len(genes), "gene"), f"code {model.code}"],
        panels={"Why": explain_place},
        lists={"Genes": _list_genes(genes, record, length)} if genes else {},
        position_caption=_CAPTION,
        first_place=FramePlace(record, genes[0].start - 1, genes[:_GENES_AT_FIRST][-1].end)
        if genes
        else None,
        tools=[save],
    )


def _list_genes(genes: Sequence[Gene], record: int, length: int) -> SeriesList:
    firsts = [gene.start - 1 for gene in genes]

    def go(row: int, place: FramePlace, is_chosen: bool) -> FramePlace:
        return FramePlace(record, firsts[row], genes[row].end if is_chosen else 0)

    columns = [
        number_column("gene", len(genes), lambda row: row + 1),
        number_column("from", length, lambda row: genes[row].start),
        number_column("to", length, lambda row: genes[row].end),
        ListColumn("strand", 1, lambda row: genes[row].strand),
        ListColumn("confidence", 6, lambda row: percent(genes[row].confidence)),
        ListColumn("start", 4, lambda row: genes[row].start_codon or "none"),
        ListColumn("class", 8, lambda row: genes[row].gene_class, is_name=True),
    ]
    return SeriesList(
        "Genes",
        "↑↓ Move · Enter Zoom in",
        len(genes),
        columns,
        lambda place, row: max(bisect_right(firsts, place.frame) - 1, 0),
        go,
    )
