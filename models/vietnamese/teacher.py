"""Fine-tunes XLM-RoBERTa on VTB to segment and tag: `python teacher.py WORK_FOLDER`.

The teacher only labels text for the HMM to be counted from (label.py). It is never shipped.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
import treebank
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from treebank import Sentence, syllables_of

ENCODER = "FacebookAI/xlm-roberta-base"
WEIGHTS = "teacher.pt"
UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
VLSP = (
    "A", "C", "Cc", "CH", "E", "I", "L", "M", "N",
    "Nb", "Nc", "Np", "Nu", "Ny", "P", "R", "T", "V", "X", "Z",
)  # fmt: skip
# Three outputs at each syllable: whether it joins the one before, and its word's two tags.
OUTPUTS = (2, len(UPOS), len(VLSP))

EPOCHS_WITH_DEV = 4
EPOCHS_WITHOUT_DEV = 3
BATCH_SENTENCES = 16
LEARNING_RATE = 8e-5
HEAD_LEARNING_RATE = 1e-3
WARM_UP = 0.06
NO_TARGET = -100  # what cross_entropy ignores
MOST_PIECES = 8  # of a syllable, so that a URL can't fill the encoder's window

# VTB has only the plain marks.
_PLAIN_MARKS = str.maketrans(dict.fromkeys("“”„«»", '"') | {"‘": "'", "’": "'", "…": "..."})


class Example(NamedTuple):
    sentence: Sentence
    is_dev: bool


class Teacher(nn.Module):
    def __init__(self, *, pretrained: bool) -> None:
        super().__init__()
        self.encoder = (
            AutoModel.from_pretrained(ENCODER, add_pooling_layer=False)
            if pretrained
            else AutoModel.from_config(AutoConfig.from_pretrained(ENCODER), add_pooling_layer=False)
        )
        # Two thirds of the weights, and VTB would touch few of them.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Linear(self.encoder.config.hidden_size, sum(OUTPUTS))
        # Added for `dev` alone, so that its other conventions have somewhere else to go.
        self.dev_head = nn.Linear(self.encoder.config.hidden_size, sum(OUTPUTS))
        for weights in self.dev_head.parameters():
            nn.init.zeros_(weights)
        self._tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.pieces = cache(self._pieces)

    def _pieces(self, syllable: str) -> list[int]:
        pieces = self._tokenizer.encode(syllable.translate(_PLAIN_MARKS), add_special_tokens=False)
        return pieces[:MOST_PIECES] or [self._tokenizer.unk_token_id]

    def length(self, syllables: Sequence[str]) -> int:
        return 2 + sum(len(self.pieces(syllable)) for syllable in syllables)

    def forward(
        self, batch: Sequence[Sequence[str]], is_dev: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """The logits of each output, with a row for each syllable of the batch."""
        sequences, rows, columns = [], [], []
        for row, syllables in enumerate(batch):
            pieces = [self._tokenizer.cls_token_id]
            for syllable in syllables:
                rows.append(row)
                columns.append(len(pieces))
                pieces += self.pieces(syllable)
            sequences.append(torch.tensor([*pieces, self._tokenizer.sep_token_id]))
        pad = self._tokenizer.pad_token_id
        ids = nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=pad)
        states = self.encoder(input_ids=ids, attention_mask=ids != pad).last_hidden_state
        states = self.dropout(states[rows, columns].float())
        logits = self.head(states)
        if is_dev is not None:
            logits = logits + is_dev[rows, None] * self.dev_head(states)
        return logits.float().split(OUTPUTS, dim=1)


def load(work: Path) -> Teacher:
    teacher = Teacher(pretrained=False)
    teacher.load_state_dict(torch.load(work / WEIGHTS, mmap=True))
    return teacher.eval()


def as_typed(sentence: Sentence, rng: random.Random) -> Sentence:
    """Now and then without the capitals or the final stop, which people leave out and VTB has."""
    if len(sentence) > 1 and sentence[-1].upos == "PUNCT" and rng.random() < 0.2:
        sentence = sentence[:-1]
    chance = rng.random()
    if chance < 0.04:
        return [word._replace(form=word.form.lower()) for word in sentence]
    if chance < 0.2 and sentence[0].upos != "PROPN":
        return [sentence[0]._replace(form=sentence[0].form.lower()), *sentence[1:]]
    return sentence


def epoch_batches(examples: Sequence[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Sentences of about the same length go together, since padding costs as much as text."""
    varied = [Example(as_typed(sentence, rng), is_dev) for sentence, is_dev in examples]
    varied.sort(key=lambda example: len(syllables_of(example.sentence)) * rng.uniform(0.85, 1.15))
    starts = list(range(0, len(varied), BATCH_SENTENCES))
    rng.shuffle(starts)
    return (varied[start : start + BATCH_SENTENCES] for start in starts)


def loss_of(teacher: Teacher, batch: Sequence[Example]) -> Tensor:
    targets = torch.tensor(
        [
            (place > 0, UPOS.index(word.upos), VLSP.index(word.vlsp) if word.vlsp else NO_TARGET)
            for sentence, _ in batch
            for word in sentence
            for place in range(len(word.form.split()))
        ]
    )
    is_dev = torch.tensor([example.is_dev for example in batch])
    with torch.autocast("cpu", torch.bfloat16):
        logits = teacher([syllables_of(example.sentence) for example in batch], is_dev)
    joins, upos, vlsp = (
        nn.functional.cross_entropy(output, target, reduction="sum")
        for output, target in zip(logits, targets.T, strict=True)
    )
    # The VLSP tag mostly repeats the universal one, so it counts for less.
    return (1.5 * joins + upos + 0.5 * vlsp) / len(targets)


def fine_tune(seed: int = 0) -> Teacher:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    seen, held_out = treebank.split_train(treebank.read("train"))
    train = [Example(sentence, False) for sentence in seen]
    dev = [Example(sentence, True) for sentence in treebank.dev_without(held_out)]
    # `train` comes last and alone, so that its conventions are the ones that stay.
    epochs = [train + dev] * EPOCHS_WITH_DEV + [train] * EPOCHS_WITHOUT_DEV
    steps = sum(-(-len(examples) // BATCH_SENTENCES) for examples in epochs)

    teacher = Teacher(pretrained=True).train()
    encoder = [weights for weights in teacher.encoder.parameters() if weights.requires_grad]
    heads = [*teacher.head.parameters(), *teacher.dev_head.parameters()]
    groups = [{"params": encoder}, {"params": heads, "lr": HEAD_LEARNING_RATE}]
    optimizer = torch.optim.AdamW(groups, lr=LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP, (steps - step) / (1 - WARM_UP)) / steps
    )
    for number, examples in enumerate(epochs, 1):
        losses = []
        for batch in epoch_batches(examples, rng):
            loss = loss_of(teacher, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(encoder + heads, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        mean, minutes = sum(losses) / len(losses), time.process_time() / 60
        print(f"epoch {number}: loss {mean:.3f}, {minutes:.1f} CPU minutes", flush=True)
    return teacher.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder for the teacher's weights")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.save(fine_tune().state_dict(), arguments.work / WEIGHTS)


if __name__ == "__main__":
    main()
