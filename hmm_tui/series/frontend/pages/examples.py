"""The examples and sample files for series models."""

from hmm_tui.views.pages.kind import Example, SampleFile

ACTIVITY = Example(
    "Walk or run",
    "activity",
    "tag",
    "Frame 3 reads fast, yet the HMM says walk: the slow frames after it outweigh it.",
    sample="activity.txt",
    cursor=10,
    is_featured=True,
)
EXAMPLES = (
    ACTIVITY,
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
        "A synthetic knee angle. Each visit to the bent state is a repetition.",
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
    Example(
        "Eisner's ice creams",
        "ice-cream",
        "trellis",
        "A diary of ice creams eaten. Press v for forward, backward and each day's posterior.",
        sample="ice-cream.txt",
    ),
    Example(
        "Janet will back the bill",
        "janet",
        "trellis",
        "Jurafsky and Martin's example. Space fills Viterbi's table a cell at a time.",
        sample="janet.txt",
    ),
)

_WEARABLE, _KNEE = "synthetic-wearable.csv", "synthetic-knee.csv"
_DNA, _GESTURES = "synthetic-dna.fa", "synthetic-gestures.csv"
SAMPLES = (
    SampleFile(
        "series", "A wearable's readings", _WEARABLE, "three channels, with true activities"
    ),
    SampleFile("series", "A knee during squats", _KNEE, "count the repetitions"),
    SampleFile("series", "A stretch of DNA", _DNA, "find the GC-rich regions"),
    SampleFile("series", "Hand gestures", _GESTURES, "many sequences, one HMM for each class"),
    SampleFile("train", "Try a labelled table", _WEARABLE, "a wearable's readings; synthetic"),
    SampleFile("train", "Try Baum-Welch", _KNEE, "a knee's angle, with no labels; synthetic"),
    SampleFile("train", "Try one HMM a class", _GESTURES, "gestures; synthetic"),
    SampleFile(
        "evaluate", "Try a series", _WEARABLE, f"the model wearable on {_WEARABLE}", "wearable"
    ),
)
