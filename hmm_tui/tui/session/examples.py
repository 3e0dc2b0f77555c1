"""The samples, each with its model and a line on what to notice; and a model's first input."""

from typing import NamedTuple

from hmm_tui.formats.folders import sample_path
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs.model_file import Model
from hmm_tui.text.model import TextModel

_SAMPLED_FRAMES = 12
_TYPICAL_WORDS = 6


class Example(NamedTuple):
    """Its input is a sample file, or else `text`. `cursor` is a character of the word to select."""

    title: str
    model: str
    page: str
    notice: str
    sample: str = ""
    text: str = ""
    cursor: int = 0

    def read(self) -> str:
        return self.text or TextSource.of_path(sample_path(self.sample)).read().strip()


ACTIVITY = Example(
    "Walk or run",
    "activity",
    "tag",
    "Frame 3 reads fast, yet the HMM says walk: the slow frames after it outweigh it.",
    sample="activity.txt",
    cursor=10,
)
_TEXTBOOK = Example(
    "The textbook tagger",
    "vi-textbook",
    "tag",
    "Trained on six sentences, so that you can check every number by hand.",
    text="học_sinh học bài",
    cursor=9,
)
_VIETNAMESE = Example(
    "One word, two tags",
    "vi",
    "tag",
    "bàn is a table, and then to discuss. Tab goes from one to the other.",
    text="Chúng tôi ngồi quanh bàn để bàn về kế hoạch mới.",
    cursor=28,
)
_ENGLISH = Example(
    "One word, two tags, in English",
    "en",
    "tag",
    "The first book is a verb and the second a noun: the words before them decide.",
    text="We can't book a table, so bring a book.",
    cursor=9,
)
EXAMPLES = (
    ACTIVITY,
    _TEXTBOOK,
    _VIETNAMESE,
    _ENGLISH,
    _TEXTBOOK._replace(
        title="Viterbi, step by step",
        page="trellis",
        notice="Space fills the trellis a cell at a time, and then traces the best path back.",
    ),
    _TEXTBOOK._replace(
        title="Unknown words",
        text="tôi nấu cơm",
        cursor=4,
        notice="The model never saw nấu or cơm (*), so the order of the tags alone decides.",
    ),
    _VIETNAMESE._replace(
        title="Two taggers disagree",
        page="compare",
        notice="A treebank against six sentences. Tab goes to the next disagreement (≠).",
    ),
    Example(
        "Ambiguous sentences",
        "vi",
        "tag",
        "The model gets some of these wrong. Pin the right tag (^T), and watch its neighbours.",
        sample="ambiguous.txt",
        cursor=9,
    ),
    Example(
        "Raw Vietnamese",
        "vi",
        "tag",
        "No underscores: the model finds the words. ^D says why syllables were joined.",
        sample="raw-vi.txt",
    ),
    Example(
        "English garden paths",
        "en",
        "tag",
        "The old man the boats: pin man as a verb (↓, then ^T), and see what that costs.",
        sample="english.txt",
        cursor=8,
    ),
    Example(
        "Correct a text",
        "vi",
        "correct",
        "Jump between the doubtful words, fix their tags, and retrain.",
        sample="ambiguous.txt",
    ),
    Example(
        "Train a tagger",
        "vi",
        "train",
        "Fifty tagged sentences. Train on them, then evaluate on corpus-test.txt.",
        sample="corpus.txt",
    ),
    Example(
        "Evaluate a tagger",
        "vi",
        "evaluate",
        "A cell of the matrix opens its errors, and an error opens its explanation.",
        sample="corpus-test.txt",
    ),
    Example(
        "A wearable's readings",
        "wearable",
        "series",
        "Synthetic data. The band of states follows the true labels through the noise.",
        sample="synthetic-wearable.csv",
    ),
    Example(
        "Counting repetitions",
        "knee",
        "series",
        "A synthetic knee angle. The entries into the bent state count the repetitions.",
        sample="synthetic-knee.csv",
    ),
    Example(
        "GC-rich DNA",
        "dna",
        "series",
        "Synthetic bases. No one base says much, yet two long GC-rich regions stand out.",
        sample="synthetic-dna.fa",
    ),
    Example(
        "Recognising gestures",
        "gestures",
        "series",
        "Synthetic strokes. Each class has its own HMM, and the likeliest one names the gesture.",
        sample="synthetic-gestures.csv",
    ),
)


def first_input(model: Model) -> tuple[str, int]:
    """Something that the model reads well, and the character to select."""
    if isinstance(model, TextModel):
        return _first_sentence(model)
    if model.schema.symbols == ("slow", "medium", "fast"):
        return ACTIVITY.read(), ACTIVITY.cursor
    hmm = (model.models[0] if hasattr(model, "models") else model).hmm
    frames = hmm.sample(_SAMPLED_FRAMES).frames
    if symbols := model.schema.symbols:
        between = ", " if any(" " in symbol for symbol in symbols) else " "
        return between.join(symbols[frame] for frame in frames.tolist()), 0
    rows = [", ".join(f"{value:.6g}" for value in frame) for frame in frames.tolist()]
    return ("\n" if model.schema.channels > 1 else " ").join(rows), 0


def _first_sentence(model: TextModel) -> tuple[str, int]:
    tagger = model.tagger
    for example, words in (
        (_VIETNAMESE, ("chúng_tôi", "bàn", "để")),
        (_TEXTBOOK, ("học_sinh", "học", "bài")),
        (_ENGLISH, ("can", "book", "table")),
    ):
        if all(map(tagger.knows, words)):
            return example.text, example.cursor
    commonest = (-tagger.word_counts.sum(axis=0)).argsort(kind="stable")[:_TYPICAL_WORDS]
    typical = (tagger.typical_words(model.labels[tag], 1) for tag in commonest.tolist())
    return " ".join(each.word for words in typical for each in words), 0
