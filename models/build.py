"""Rebuilds the generated samples, and the bundled models but `vi`: `python models/build.py`.

The treebank is read from the folder that HMM_TUI_DATA names; see README.md beside this file.
"""

import os
import sys
from pathlib import Path

import build_series

from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.training import train_from_corpora

MODELS = Path(__file__).parent
SAMPLES = MODELS.parent / "samples"

ENGLISH = Provenance(
    description="English, with universal tags",
    credit="UD English-EWT (commit 15d613d), by Silveira, Dozat, Manning, Schuster and others",
    licence="CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)",
)
TEXTBOOK = Provenance("Six Vietnamese sentences and five tags, to check by hand", licence="MIT")


def build_tagger(name: str, kind: str, provenance: Provenance, *corpora: Path) -> None:
    sources = [TextSource.of_path(corpus) for corpus in corpora]
    model = train_from_corpora(sources, kind, provenance=provenance)
    print(store.save(model, MODELS / f"{name}.hmm", overwrite=True))


def build_taggers(data: Path) -> None:
    build_tagger("vi-textbook", "textbook", TEXTBOOK, SAMPLES / "tiny-corpus.txt")
    corpora = (data / f"en-ewt/en_ewt-ud-{part}.conllu" for part in ("train", "dev"))
    build_tagger("en", "word-aware", ENGLISH, *corpora)


if __name__ == "__main__":
    if not os.environ.get("HMM_TUI_DATA"):
        sys.exit("Set HMM_TUI_DATA to the folder with en-ewt/ (see models/README.md).")
    build_taggers(Path(os.environ["HMM_TUI_DATA"]))
    build_series.write_samples(SAMPLES)
    build_series.write_models(MODELS)
