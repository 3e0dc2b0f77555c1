"""Counts the bundled `vi` from VTB and the model-labelled text, and writes `vi-vlsp` beside it.

    python models/vietnamese/student.py WORK

WORK is the folder that label.py filled. With `--check` it writes nothing: it leaves out the part
of `train` that the teacher never saw, and scores the model on that. Needs no torch.
"""

import argparse
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import labels
import msgspec
import treebank

from hmm_tui.analysis.spans import score_spans
from hmm_tui.formats.archive import write_archive
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.record import Provenance
from hmm_tui.text.conventions import learn_conventions
from hmm_tui.text.model import CountSource, TextModel
from hmm_tui.text.spelling import strip_diacritics

HERE = Path(__file__).parent
Sentence = list[tuple[str, str]]

# These were chosen on the held-out part of `train`.
TREEBANK_WEIGHT = 12
LABELLED = {  # each file's name in explanations, and its weight
    "dev": ("the text of VTB dev", 6),
    "tatoeba": ("Tatoeba", 3),
    "everyday": ("model-written everyday sentences", 5),
    "wikipedia": ("Wikipedia", 1),
}
TAGGED_WEIGHT = 10
MIN_COUNT = 4  # keeps the file under 8 MB
SMOOTHING = {
    "guess": 8.0,
    "alternatives": 8.0,
    "label_noise": 0.1,
    "case": 16.0,
    "following": 10.0,
    "softening": 0.25,
    "preceding": 60.0,
    "phrases": 60.0,
}

# In `train`, a word's universal tag decides its VLSP tag, once Nc, Nu, Ny and Nb count as N, and
# Cc as C. Only SYM varies, and is mostly CH.
VLSP_TAGS = {
    "NOUN": "N",
    "PROPN": "Np",
    "VERB": "V",
    "AUX": "V",
    "ADJ": "A",
    "PRON": "P",
    "ADV": "R",
    "DET": "L",
    "NUM": "M",
    "ADP": "E",
    "CCONJ": "C",
    "SCONJ": "C",
    "PART": "T",
    "INTJ": "I",
    "PUNCT": "CH",
    "SYM": "CH",
    "X": "X",
}
# What the first release's `vi` was trained on. Users' unsaved corrections are filed under it.
REPLACES = "vi_vtb-ud-train.conllu, vi_vtb-ud-dev.conllu: 2,523 sentences, 46,377 words"
PROVENANCE = Provenance(
    description="Vietnamese, raw or segmented, with universal tags",
    method="weighted counts from a treebank, and from text that a fine-tuned transformer labelled",
    credit="UD Vietnamese-VTB (commit e8fa548), by Nguyễn Thị Lương, Hà Mỹ Linh, Lê Hồng Phương "
    "and Nguyễn Thị Minh Huyền, from the VLSP treebank (CC BY-SA 4.0); Vietnamese Wikipedia's "
    "authors (CC BY-SA 3.0); Tatoeba's contributors (CC BY 2.0 FR); Wiktionary's authors "
    "(CC BY-SA); labelled with XLM-RoBERTa base, by Conneau and others (MIT)",
    licence="CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)",
)


class Corpus(NamedTuple):
    source: CountSource
    sentences: list[Sentence]


def make_corpus(name: str, weight: int, sentences: list[Sentence], is_labelled: bool) -> Corpus:
    return Corpus(CountSource(name, sum(map(len, sentences)), weight, is_labelled), sentences)


def read_table(name: str) -> dict[str, list[str]]:
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {key: values for key, *values in rows}


def read_labelled(work: Path) -> Iterator[Corpus]:
    fixed = read_table("fixed_tags.tsv")

    def choose_tag(word: labels.Label) -> str:
        is_emoji = unicodedata.category(word.form[0]) == "So" and word.form[0] > "\u2500"
        return "SYM" if is_emoji else fixed.get(word.form.lower(), [word.upos])[0]

    for file, (name, weight) in LABELLED.items():
        sentences = [
            [(word.form, choose_tag(word)) for word in sentence]
            for sentence in labels.read(labels.path_of(work, file))
        ]
        yield make_corpus(name, weight, sentences, True)
    sentences = read_corpus(TextSource.of_path(HERE / "tagged.txt")).sentences
    yield make_corpus("model-written tagged sentences", TAGGED_WEIGHT, sentences, True)


def read_word_list() -> dict[str, list[str]]:
    path = treebank.data_folder() / "vi-text" / "wiktionary-words.txt"
    headwords = {word: [] for word in path.read_text(encoding="utf-8").splitlines()}
    # The texts have too few emoji to show the unknown-word model what they are.
    emoji = {chr(code): ["SYM"] for code in range(0x1F300, 0x1F650, 16)}
    return headwords | emoji | read_table("fixed_tags.tsv")


def train(gold: list[Sentence], work: Path) -> TextModel:
    corpora = [make_corpus("VTB train", TREEBANK_WEIGHT, gold, False), *read_labelled(work)]
    model = TextModel.train(
        [sentence for corpus in corpora for sentence in corpus.sentences],
        weights=[corpus.source.weight for corpus in corpora for _ in corpus.sentences],
        word_list=read_word_list(),
        short_forms=read_table("short_forms.tsv"),
        smoothing=SMOOTHING,
        min_count=MIN_COUNT,
    )
    sources = tuple(corpus.source for corpus in corpora)
    labelled = sum(source.words for source in sources if source.is_model_labelled)
    trained_on = (
        f"VTB train: {sources[0].words:,} words; model-labelled text from Wikipedia, Tatoeba, "
        f"VTB dev and model-written sentences: {labelled:,} words; Wiktionary's headwords"
    )
    # Only the treebank can teach how to cut tokens: the other texts were cut by our own tokeniser.
    treebank_words = [[word for word, _ in each] for each in [*gold, *read_gold("dev")]]
    return replace(
        model,
        conventions=learn_conventions(treebank_words, (), ()),
        provenance=msgspec.structs.replace(PROVENANCE, trained_on=trained_on),
        sources=sources,
        replaces=REPLACES,
    )


def read_gold(part: str) -> list[Sentence]:
    return [[(word.form, word.upos) for word in sentence] for sentence in treebank.read(part)]


def print_scores(name: str, model: TextModel, gold: list[Sentence]) -> None:
    words = [[word for word, _ in sentence] for sentence in gold]
    given = [
        list(zip(*pair, strict=True)) for pair in zip(words, model.tag_many(words), strict=True)
    ]
    from_raw = [
        [
            pair
            for found in model.tag_text(" ".join(each), raw=True)
            for pair in zip(found.words, found.tags, strict=True)
        ]
        for each in words
    ]
    tags, raw = (score_spans(zip(gold, found, strict=True)) for found in (given, from_raw))
    print(f"{name}: tags {tags.tags.f1:.2%}, word F1 {raw.words.f1:.2%}, both {raw.tags.f1:.2%}")


def check(work: Path) -> None:
    seen, held_out = treebank.split_train(read_gold("train"))
    model = train(seen, work)
    print_scores("Held out", model, held_out)
    plain = [[(strip_diacritics(word), tag) for word, tag in sentence] for sentence in held_out]
    print_scores("With no diacritics", model, plain)


def build(work: Path, folder: Path) -> None:
    model = train(read_gold("train"), work)
    print(store.save(model, folder / "vi.hmm", overwrite=True))
    description = "Vietnamese, raw or segmented, with the VLSP tags of Vietnamese courses"
    record = {
        "format": 2,
        "provenance": msgspec.structs.replace(model.provenance, description=description),
        "tag_column": "xpos",
        "tagger": {"bundled": "vi", "tag_names": VLSP_TAGS},
    }
    with (folder / "vi-vlsp.hmm").open("wb") as file:
        write_archive(record, file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    if arguments.check:
        check(arguments.work)
    else:
        build(arguments.work, HERE.parent)
