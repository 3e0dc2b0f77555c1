"""Has the teacher segment and tag text for the student: `python label.py WORK_FOLDER [SOURCE...]`.

Each source goes to SOURCE.labels.tsv, in the order of its text. See labels.py for the format.
A run goes on from where the last one stopped, so delete the files after training a new teacher.
"""

import argparse
import lzma
import time
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path

import labels
import teacher as teaching
import torch
import treebank
from labels import Label
from teacher import UPOS, VLSP, Teacher
from torch import Tensor
from treebank import Sentence, syllables_of

import hmm_tui

SOURCES = ("dev", "tatoeba", "everyday", "wikipedia")
PRECISIONS = ("float32", "bfloat16")  # Dynamic int8 is a third faster, and 2.7 points worse.
BATCH_PIECES = 1024
CHUNK_SENTENCES = 2000  # sorted by length together, and written together
MOST_SYLLABLES = 150

Syllables = Sequence[str]


class Labeller:
    def __init__(self, teacher: Teacher, precision: str) -> None:
        if precision == "bfloat16":
            teacher.encoder.to(torch.bfloat16)
        self._teacher = teacher
        # The two outputs are independent, and could otherwise call one word both NOUN and V.
        self._goes_with = torch.zeros(len(UPOS), len(VLSP))
        for sentence in treebank.split_train(treebank.read("train"))[0]:
            for word in sentence:
                self._goes_with[UPOS.index(word.upos), VLSP.index(word.vlsp)] = 1

    def label(self, sentences: Sequence[Syllables]) -> list[list[Label]]:
        labelled = []
        for syllables, outputs in zip(sentences, self._outputs(sentences), strict=True):
            starts = (outputs[0][:, 1] <= 0.5).nonzero().flatten().tolist()
            labelled.append(self._words(syllables, starts, *outputs))
        return labelled

    def tag(self, sentences: Sequence[Sentence]) -> list[list[Label]]:
        """With the treebank's word boundaries."""
        texts = [syllables_of(sentence) for sentence in sentences]
        return [
            self._words(syllables, [start for start, _ in spans_of(sentence)], *outputs)
            for sentence, syllables, outputs in zip(
                sentences, texts, self._outputs(texts), strict=True
            )
        ]

    @torch.inference_mode()
    def _outputs(self, sentences: Sequence[Syllables]) -> list[list[Tensor]]:
        """For each sentence, the probabilities of each output at each syllable."""
        outputs: list[list[Tensor]] = [[] for _ in sentences]
        for batch in batches([self._teacher.length(syllables) for syllables in sentences]):
            sizes = [len(sentences[index]) for index in batch]
            for logits in self._teacher([sentences[index] for index in batch]):
                for index, rows in zip(batch, logits.softmax(1).split(sizes), strict=True):
                    outputs[index].append(rows)
        for joins, _, _ in outputs:
            joins[0] = torch.tensor([1.0, 0.0])  # The first syllable has nothing to join.
        return outputs

    def _words(
        self, syllables: Syllables, starts: list[int], joins: Tensor, upos: Tensor, vlsp: Tensor
    ) -> list[Label]:
        spans = list(pairwise([*starts, len(syllables)]))
        # A word's probabilities are the mean of its syllables'.
        means = torch.zeros(len(spans), len(syllables))
        for row, (start, end) in enumerate(spans):
            means[row, start:end] = 1 / (end - start)
        p_upos, best_upos = (means @ upos).max(1)
        p_vlsp, best_vlsp = (means @ vlsp * self._goes_with[best_upos]).max(1)
        columns = (each.tolist() for each in (best_upos, best_vlsp, p_upos, p_vlsp))
        p_join = [*joins[:, 1].tolist(), 0.0]
        words = []
        for (start, end), u, v, *p_tags in zip(spans, *columns, strict=True):
            p_word = (1 - p_join[start]) * (1 - p_join[end])
            for inner in p_join[start + 1 : end]:
                p_word *= inner
            words.append(Label(" ".join(syllables[start:end]), UPOS[u], VLSP[v], p_word, *p_tags))
        return words


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices, in order of length so that there is next to no padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def spans_of(words: Sentence | Sequence[Label]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate((len(word.form.split()) for word in words), initial=0)))


def lines_of(source: str) -> list[str]:
    folder = treebank.data_folder() / "vi-text"
    if source == "wikipedia":
        text = lzma.decompress((folder / "wikipedia.txt.xz").read_bytes()).decode()
    else:
        path = (Path(__file__).parent if source == "everyday" else folder) / f"{source}.txt"
        text = path.read_text(encoding="utf-8")
    lines = unicodedata.normalize("NFC", text).splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def sentences_of(source: str) -> Iterator[Syllables]:
    if source == "dev":
        _, held_out = treebank.split_train(treebank.read("train"))
        yield from map(syllables_of, treebank.dev_without(held_out))
        return
    # The product's own tokeniser, so that the student is counted from tokens that it will meet.
    model = hmm_tui.load("vi")
    # It joins syllables with underscores, which couldn't be told from those of the text.
    lines = (line for line in lines_of(source) if "_" not in line)
    while chunk := list(islice(lines, CHUNK_SENTENCES)):
        for words in chain.from_iterable(model.split_lines(chunk, raw=True)):
            syllables = " ".join(words).replace("_", " ").split()
            if 0 < len(syllables) <= MOST_SYLLABLES:
                yield syllables


def resume(path: Path) -> int:
    """The number of whole sentences in the file, after dropping one that was cut short."""
    with path.open("a+b") as file:
        file.seek(0)
        whole, end, _ = file.read().rpartition(b"\n\n")
        file.truncate(len(whole) + len(end))
    return (whole + end).count(b"\n\n")


def label_source(labeller: Labeller, source: str, work: Path, most: int | None) -> None:
    path = labels.path_of(work, source)
    sentences = islice(sentences_of(source), resume(path), most)
    done, started = 0, time.process_time()
    with path.open("a", encoding="utf-8", newline="\n") as file:
        while chunk := list(islice(sentences, CHUNK_SENTENCES)):
            file.write("".join(map(labels.as_text, labeller.label(chunk))))
            file.flush()
            done += sum(map(len, chunk))
            rate = done / (time.process_time() - started)
            print(f"{source}: {done:,} syllables, {rate:,.0f} a CPU second", flush=True)
    print(f"{source}: finished", flush=True)


def scores(labeller: Labeller, gold: Sequence[Sentence]) -> dict[str, float]:
    def items(sentences: Sequence[Sentence | list[Label]], *fields: str) -> set[tuple[object, ...]]:
        return {
            (number, span, *(getattr(word, field) for field in fields))
            for number, words in enumerate(sentences)
            for span, word in zip(spans_of(words), words, strict=True)
        }

    def f1(found: Sequence[list[Label]], *fields: str) -> float:
        ours, theirs = items(found, *fields), items(gold, *fields)
        return 200 * len(ours & theirs) / (len(ours) + len(theirs))

    tagged, labelled = labeller.tag(gold), labeller.label([syllables_of(each) for each in gold])
    return {
        "UPOS, given the words": f1(tagged, "upos"),
        "VLSP, given the words": f1(tagged, "vlsp"),
        "Word F1": f1(labelled),
        "Word and UPOS F1": f1(labelled, "upos"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that teacher.py wrote to")
    parser.add_argument("sources", nargs="*", default=SOURCES, help=", ".join(SOURCES))
    parser.add_argument("--score", choices=("held-out", "test"), help="score, and label nothing")
    parser.add_argument("--sentences", type=int, help="of each source, label only the first ones")
    parser.add_argument("--precision", choices=PRECISIONS, default="bfloat16")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.sources) - set(SOURCES):
        parser.error(f"no such source: {', '.join(sorted(unknown))}")
    torch.set_num_threads(arguments.threads)
    labeller = Labeller(teaching.load(arguments.work), arguments.precision)
    if arguments.score:
        _, held_out = treebank.split_train(treebank.read("train"))
        gold = treebank.read("test") if arguments.score == "test" else held_out
        for name, score in scores(labeller, gold).items():
            print(f"{name}: {score:.2f}")
        return
    for source in arguments.sources:
        label_source(labeller, source, arguments.work, arguments.sentences)


if __name__ == "__main__":
    main()
