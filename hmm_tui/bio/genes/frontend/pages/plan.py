"""The Train page's form for a gene model."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

from rich.text import Text

from hmm_tui.bio.genes.frontend.model_cards import CARDS
from hmm_tui.bio.genes.frontend.results import summarise_genes
from hmm_tui.bio.genes.genome import Genome, read_genome
from hmm_tui.bio.genes.model import GeneModel
from hmm_tui.bio.genes.training import find_genes
from hmm_tui.formats.fasta import read_records
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.plan import AUTOMATIC, Outcome, Plan, Question
from hmm_tui.support.phrasing import format_count
from hmm_tui.support.progress import Progress
from hmm_tui.views.columns import fit_to_width, wrap_hanging
from hmm_tui.views.printable import printable

_CODE = "Genetic code"
_RECORDS_SHOWN = 20
_OTHER_WAY = (
    "This trains a gene finder. For an HMM of the bases themselves, press ^P and choose "
    "'Read the file as a table or symbols'."
)


class GenePlan(Plan):
    def __init__(self, path: Path) -> None:
        self._genome = genome = read_genome(TextSource.of_path(path))
        bases, records = (
            format_count(int(genome.lengths.sum()), "base"),
            format_count(len(genome.names), "record"),
        )
        super().__init__(path, f"a genome of {bases}, in {records}")

    def add_file(self, path: Path) -> None:
        """Another piece of the same genome, such as a plasmid."""
        records = chain.from_iterable(
            map(read_records, [*self._sources(), TextSource.of_path(path)])
        )
        genome = Genome.of_records(records, ", ".join(each.name for each in [*self.paths, path]))
        super().add_file(path)
        self._genome = genome

    def _own_questions(self) -> Iterator[Question]:
        codes = {
            AUTOMATIC: "worked out from the genome",
            "11": "most bacteria and archaea",
            "4": "Mycoplasma and its relatives",
        }
        yield self._ask(_CODE, "In code 4, TGA is tryptophan, and not a stop.", codes)

    def work(self) -> Callable[[Progress], Outcome]:
        genome, provenance = self._genome, self._provenance()
        code = None if self[_CODE] in ("", AUTOMATIC) else int(self[_CODE])

        def train(progress: Progress) -> Outcome:
            annotation = find_genes(genome, code=code, provenance=provenance, progress=progress)
            return Outcome(annotation.model, list(summarise_genes(annotation)))

        return train

    def preview(self, width: int) -> Iterator[Text]:
        genome = self._genome
        yield from wrap_hanging("", _OTHER_WAY, width, "dim")
        for name, length, origin in islice(
            zip(genome.names, genome.lengths, genome.origins, strict=True), _RECORDS_SHOWN
        ):
            bases = genome.spell(origin, origin + min(length, width))
            yield fit_to_width(
                Text.assemble((printable(name), "bold"), f" {length:,} ", bases), width
            )


def report_site(outcome: Outcome, width: int) -> Iterator[Text]:
    assert isinstance(outcome.model, GeneModel)
    yield from (Text(), Text("The ribosome site that it learnt:"))
    yield from islice(CARDS["Ribosome site"](outcome.model, width), 6)
