"""`hmm-tui genes`"""

from pathlib import Path
from typing import Annotated

import typer

from hmm_tui.cli import output
from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import find_file
from hmm_tui.cli.options import ForceOption, JsonOption
from hmm_tui.cli.printing import print_results
from hmm_tui.formats.atomic import require_writable
from hmm_tui.formats.containers import pack_output
from hmm_tui.formats.folders import expand_home
from hmm_tui.jobs import store
from hmm_tui.jobs.kinds import kind_of
from hmm_tui.jobs.running import refuse_beside
from hmm_tui.support.errors import InputError

_PROTEIN_SUFFIXES = {".faa", ".fa", ".fasta", ".pep"}


def command(
    given: Annotated[
        str,
        typer.Argument(
            metavar="[FASTA]",
            help="A genome, which may be gzipped; '-' or nothing for standard input.",
            show_default=False,
        ),
    ] = "-",
    code: Annotated[
        int | None,
        typer.Option(metavar="N", help="The genetic code, 11 or 4; by default, worked out."),
    ] = None,
    proteins: Annotated[
        bool, typer.Option("--proteins", help="Write the proteins as FASTA, and not GFF3.")
    ] = False,
    target: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write GFF3, or proteins to a .faa."),
    ] = None,
    model_name: Annotated[
        str | None,
        typer.Option("--model", "-m", metavar="MODEL", help="Use this gene model; don't train."),
    ] = None,
    save_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Keep the model, under a name or a path.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find the genes of a bacterial genome, with a model that trains itself on it.

    A terminal gets the first genes, and a pipe gets them all as GFF3.

    \b
    Examples:
      hmm-tui genes genome.fna.gz -o genes.gff
      hmm-tui genes genome.fna --proteins | hmm-tui search -m family.hmm
      hmm-tui genes genome.fna --save-model mine
      hmm-tui genes plasmid.fna -m mine --json
      hmm-tui explain genome.fna -m mine --at 5000
    """
    from hmm_tui.bio.genes.frontend.results import FoundGenes, summarise_genes
    from hmm_tui.bio.genes.genome import read_genome
    from hmm_tui.bio.genes.model import GeneModel
    from hmm_tui.bio.genes.training import find_genes

    data, file = find_file(given), file_in(target)
    if file:
        require_apart(file, data.path, store.locate(model_name) if model_name else None)
        require_writable(file, overwrite=force)
        proteins |= Path(file.name.lower().removesuffix(".gz")).suffix in _PROTEIN_SUFFIXES
    if save_model:
        store.require_savable(save_model, overwrite=force)
        if store.is_path(save_model):
            require_apart(expand_home(save_model), data.path)
            if file and file.resolve() == expand_home(save_model).resolve():
                raise InputError(f"The genes and the model can't both go to {file}.")

    if model_name:
        refuse_beside("model", code=code, save_model=save_model)
        model = store.load(model_name)
        if not isinstance(model, GeneModel):
            noun = kind_of(model).noun
            raise InputError(f"{model_name} is {noun}. Give a gene model, or leave -m out.")
        annotation = model.find_genes(read_genome(data.open_text()))
    else:
        with output.progress_bar() as progress:
            annotation = find_genes(read_genome(data.open_text()), code=code, progress=progress)
    for line in summarise_genes(annotation):
        output.note(line)
    if save_model:
        output.note(f"Saved {store.save(annotation.model, save_model, overwrite=force)}")

    result = FoundGenes(annotation, proteins)
    if file or (target and not as_json):
        deliver(pack_output(result.as_file(), file), file, force)
    if file:
        output.note(f"Wrote {file}")
    if as_json or not target:
        print_results([result], as_json)
