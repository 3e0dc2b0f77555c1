"""The examples and sample files for taggers."""

from hmm_tui.views.pages.kind import Example, SampleFile

TEXTBOOK = Example(
    "The textbook tagger",
    "vi-textbook",
    "tag",
    "Trained on six sentences, so that you can check every number by hand.",
    text="học_sinh học bài",
    cursor=9,
)
VIETNAMESE = Example(
    "One word, two tags",
    "vi",
    "tag",
    "bàn is a table, and then to discuss. Tab goes from one to the other.",
    text="Chúng tôi ngồi quanh bàn để bàn về kế hoạch mới.",
    cursor=28,
)
ENGLISH = Example(
    "One word, two tags, in English",
    "en",
    "tag",
    "The first book is a verb and the second a noun: the words before them decide.",
    text="We can't book a table, so bring a book.",
    cursor=9,
)
EXAMPLES = (
    TEXTBOOK,
    VIETNAMESE,
    ENGLISH,
    TEXTBOOK._replace(
        title="Viterbi, step by step",
        page="trellis",
        notice="Space fills the trellis a cell at a time, and then traces the best path back.",
    ),
    TEXTBOOK._replace(
        title="Unknown words",
        text="tôi nấu cơm",
        cursor=4,
        notice="The model never saw nấu or cơm (*), so the order of the tags alone decides.",
    ),
    VIETNAMESE._replace(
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
)
SAMPLES = (
    SampleFile("train", "Try a corpus", "corpus.txt", "tagged Vietnamese sentences"),
    SampleFile(
        "evaluate", "Try a tagger", "corpus-test.txt", "the model vi on corpus-test.txt", "vi"
    ),
)
