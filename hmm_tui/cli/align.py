"""`hmm-tui align`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hmm_tui.cli.destination import deliver, file_in, require_apart
from hmm_tui.cli.inputs import find_input
from hmm_tui.cli.options import (
    ForceOption,
    InputArgument,
    JsonOption,
    ModelOption,
    pick_job_options,
)
from hmm_tui.cli.output import encode_json, note
from hmm_tui.cli.printing import print_results
from hmm_tui.formats.atomic import require_writable
from hmm_tui.jobs import store
from hmm_tui.jobs.running import run_job

_FASTA_SUFFIXES = (".afa", ".fa", ".faa", ".fna", ".fasta")


def command(
    model_name: ModelOption,
    given: InputArgument = None,
    format_: Annotated[
        Literal["stockholm", "fasta"] | None,
        typer.Option("--format", help="Stockholm by default; FASTA has no room for confidence."),
    ] = None,
    target: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Align sequences to a family's profile, with the confidence of each residue.

    A terminal gets the alignment in colour. A pipe or a file gets Stockholm, whose PP lines give
    each residue's confidence in tenths.

    \b
    Examples:
      hmm-tui align members.fasta -m rrm
      hmm-tui align members.fasta -m PF00069.hmm -o aligned.sto
    """
    options = pick_job_options(locals())
    model, data, file = store.load(model_name), find_input(given), file_in(target)
    if file is None:
        print_results(run_job(model, "align", data, **options), as_json)
        return
    require_apart(file, data.path, store.locate(model_name))
    require_writable(file, overwrite=force)
    if not format_ and file.suffix.lower() in _FASTA_SUFFIXES:
        options["format_"] = "fasta"
    [result] = run_job(model, "align", data, **options)
    deliver([encode_json(result.as_json())] if as_json else result.as_file(), file, force)
    note(f"Wrote {file}")
