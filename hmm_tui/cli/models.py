"""`hmm-tui models`"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.table import Table
from rich.text import Text

from hmm_tui.cli import output
from hmm_tui.cli.options import ForceOption, JsonOption
from hmm_tui.formats.folders import SAMPLES, saved_models_folder
from hmm_tui.jobs import store
from hmm_tui.views.printable import printable


def command(
    import_file: Annotated[
        Path | None,
        typer.Option("--import", metavar="FILE", help="Check a model file and save it by name."),
    ] = None,
    rename: Annotated[
        tuple[str, str] | None, typer.Option(metavar="OLD NEW", help="Rename a saved model.")
    ] = None,
    delete: Annotated[
        str | None, typer.Option(metavar="NAME", help="Delete a saved model.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the bundled and saved models; import, rename or delete one.

    \b
    Examples:
      hmm-tui models
      hmm-tui models --import weather.toml
      hmm-tui models --rename weather hanoi-weather
    """
    if import_file:
        output.note(f"Saved as '{store.import_file(import_file, overwrite=force).stem}'.")
    if rename:
        store.rename(*rename)
        output.note(f"Renamed '{rename[0]}' to '{rename[1]}'.")
    if delete:
        store.delete(delete)
        output.note(f"Deleted '{delete}'.")
    if import_file or rename or delete:
        return
    if as_json:
        output.write_json(map(_describe_listing, store.listings()))
    else:
        output.show(_table(store.listings()))
        output.note(f"\nSaved models: {saved_models_folder()}\nSamples: {SAMPLES}")


def _describe_listing(listing: store.Listing) -> dict[str, object]:
    entry, model, problem = listing
    place = {"name": entry.name, "path": str(entry.path), "bundled": entry.bundled}
    if model is None:
        return {**place, "problem": problem}
    provenance = msgspec.structs.asdict(model.provenance)
    return {**place, "kind": model.kind, "labels": model.labels, **provenance}


def _table(listings: list[store.Listing]) -> Table:
    table = Table("name", "", "model", box=None, pad_edge=False, header_style="dim")
    for entry, model, problem in listings:
        if model is None:
            about = Text(printable(problem), "red")
        else:
            about = Text(printable(model.summary))
            if model.provenance.description:
                separator = "\n" if output.on_terminal() else " · "
                about.append(separator + printable(model.provenance.description), "dim")
        name = Text(printable(entry.name), "bold")
        table.add_row(name, "bundled" if entry.bundled else "saved", about)
    return table
