"""The accuracy figures, through the commands, with default settings.

But for the bundled `vi`, each model is trained on `train` alone.
"""

from statistics import median

from benchmarks.commands import SCRATCH, answers
from benchmarks.data import DATA, TREEBANKS, treebank_path
from benchmarks.timing import heading, row
from hmm_tui.text.spelling import strip_diacritics

MODEL = SCRATCH / "trained"


def _train(file, *options):
    return answers("train", file, "-o", MODEL, "--force", *options)


def _score_tagger(corpus, model):
    [found] = answers("eval", corpus, "-m", model, "--raw")
    given = (found["accuracy"], found["known"]["accuracy"], found["unknown"]["accuracy"])
    raw = (f"{found[key]:.2%}" for key in ("word_f1", "tag_f1"))
    return *(f"{share:.2%}" for share in given), f"{found['calibration_error']:.3f}", *raw


def run():
    columns = ("accuracy", "known", "unknown", "calibration error", "raw: words", "raw: and tags")
    heading("The bundled `vi`, on VTB's test", "text", *columns)
    test, plain = treebank_path("VTB", "test"), SCRATCH / "no-diacritics.conllu"
    plain.write_text(strip_diacritics(test.read_text(encoding="utf-8")), encoding="utf-8")
    row("as written", *_score_tagger(test, "vi"))
    row("diacritics removed", *_score_tagger(plain, "vi"))

    heading("Taggers trained on train alone, on test", "treebank", "kind", *columns)
    for name in TREEBANKS:
        for kind in ("word-aware", "trigram", "textbook"):
            _train(treebank_path(name, "train"), "--kind", kind)
            row(name, kind, *_score_tagger(treebank_path(name, "test"), MODEL))

    heading("Series", "data", "`train` options", "result")
    for name, options in (
        ("hapt", "--label activity"),
        ("watch", "--label activity"),
        ("fsdd", "--states 5 --class word --sequence sequence"),
    ):
        _train(DATA / name / "train.csv", *options.split())
        [found] = answers("eval", DATA / name / "test.csv", "-m", MODEL)
        result = f"{found['accuracy']:.2%} of {found['count']:,}"
        row(name, f"`{options}`", f"{result}; calibration error {found['calibration_error']:.3f}")
    matched, mocap = [], DATA / "mocap/mocap6.csv"
    for seed in range(5):
        _train(mocap, "--states", 12, "--seed", seed)
        matched += [answers("eval", mocap, "-m", MODEL, "--label", "action")[0]["accuracy"]]
    row("mocap", "`--states 12`", f"{median(matched):.2%} matched, the median of five seeds")
    for states in (2, 3):
        _train(DATA / "classic/earthquakes.csv", "--states", states)
        [found] = answers("score", DATA / "classic/earthquakes.csv", "-m", MODEL)
        row("earthquakes", f"`--states {states}`", f"log-likelihood {found['log_likelihood']:.4f}")
    _count_repetitions()


def _count_repetitions():
    heading("Repetitions, with only `--repetitions`", "data", "true", "counted for each subject")
    for name, true in (("squat", 10), ("lunge", 10), ("row", 20)):
        _train(file := DATA / f"reps/{name}.csv", "--repetitions")
        counts = (found["repetitions"] for found in answers("decode", file, "-m", MODEL))
        row(name, str(true), ", ".join(map(str, counts)))
