"""Rebuilds every bundled model and generated sample: `python models/build.py`.

The treebanks are read from the folder that HMM_TUI_DATA names; see README.md beside this file.
"""

import os
import sys
from pathlib import Path

import build_series
from msgspec.structs import replace

from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.record import Provenance
from hmm_tui.text.frontend.training import train_from_corpora

MODELS = Path(__file__).parent
SAMPLES = MODELS.parent / "samples"

_SHARE_ALIKE = Provenance(licence="CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)")
VIETNAMESE = replace(
    _SHARE_ALIKE,
    description="Vietnamese, raw or segmented, with universal tags",
    credit="UD Vietnamese-VTB (commit e8fa548), by Nguyễn Thị Lương, Hà Mỹ Linh, Lê Hồng Phương "
    "and Nguyễn Thị Minh Huyền, from the VLSP treebank",
)
ENGLISH = replace(
    _SHARE_ALIKE,
    description="English, with universal tags",
    credit="UD English-EWT (commit 15d613d), by Silveira, Dozat, Manning, Schuster and others",
)
TEXTBOOK = Provenance("Six Vietnamese sentences and five tags, to check by hand", licence="MIT")


def build_tagger(name: str, kind: str, provenance: Provenance, *corpora: Path) -> None:
    sources = [TextSource.of_path(corpus) for corpus in corpora]
    model = train_from_corpora(sources, kind, provenance=provenance)
    print(store.save(model, MODELS / f"{name}.hmm", overwrite=True))


def build_taggers(data: Path) -> None:
    build_tagger("vi-textbook", "textbook", TEXTBOOK, SAMPLES / "tiny-corpus.txt")
    for name, provenance, treebank in (
        ("vi", VIETNAMESE, "vi-vtb/vi_vtb"),
        ("en", ENGLISH, "en-ewt/en_ewt"),
    ):
        corpora = (data / f"{treebank}-ud-{part}.conllu" for part in ("train", "dev"))
        build_tagger(name, "word-aware", provenance, *corpora)


if __name__ == "__main__":
    if not os.environ.get("HMM_TUI_DATA"):
        sys.exit("Set HMM_TUI_DATA to the folder with vi-vtb/ and en-ewt/ (see models/README.md).")
    build_taggers(Path(os.environ["HMM_TUI_DATA"]))
    build_series.write_samples(SAMPLES)
    build_series.write_models(MODELS)
