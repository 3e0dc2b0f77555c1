"""Training, tagging and raw Vietnamese, against CRFsuite, TnT, pyvi and underthesea.

For each round the taggers that cache, ours and TnT, start afresh, so they have never met the text.
"""

from functools import partial

import underthesea
from pyvi import ViPosTagger, ViTokenizer

import hmm_tui
from benchmarks.commands import SCRATCH
from benchmarks.data import TREEBANKS, accuracy, treebank, words_of
from benchmarks.tagger_peers import train_crf, train_tnt
from benchmarks.timing import duration, heading, race, ratio, row, timed
from hmm_tui.analysis.spans import score_spans
from hmm_tui.compute.jit import compiling

ROUNDS = 5
BUNDLED = "the bundled `vi`"
LOOP = "hmm-tui, a call a sentence"


def run():
    with compiling(True):
        hmm_tui.train_tagger(treebank("VTB", "train").sentences[:200])  # Loads the libraries.
        _raw_text()
        for name in TREEBANKS:
            _given_words(name)


def _afresh(model, work, warm_up):
    """`work`, for `race`: each call gets a model of its own, which has seen only `warm_up`."""
    models = [hmm_tui.load(model) for _ in range(ROUNDS)]
    for each in models:
        work(each, warm_up)
    unused = iter(models)
    return lambda text: work(next(unused), text)


def _raced(taggers, text):
    times, results = race(*(partial(tag, text) for tag in taggers.values()), rounds=ROUNDS)
    return dict(zip(taggers, times, strict=True)), dict(zip(taggers, results, strict=True))


def _given_words(name):
    train, test = (treebank(name, part).sentences for part in ("train", "test"))
    training, taggers, warm_up = {}, {}, words_of(train[:20])
    for title, kind in (("hmm-tui", "word-aware"), ("hmm-tui, trigram", "trigram")):
        training[title], model = timed(partial(hmm_tui.train_tagger, train, kind))
        hmm_tui.save(model, SCRATCH / kind, overwrite=True)
        taggers[title] = _afresh(SCRATCH / kind, lambda model, some: model.tag_many(some), warm_up)
    taggers[LOOP] = _afresh(SCRATCH / "word-aware", lambda m, some: [*map(m.tag, some)], warm_up)
    if name == "VTB":  # It learnt from far more text, so only its speed compares like for like.
        taggers[BUNDLED] = _afresh("vi", lambda model, some: model.tag_many(some), warm_up)
        taggers[f"{BUNDLED}, a call a sentence"] = _afresh(
            "vi", lambda model, some: [*map(model.tag, some)], warm_up
        )
    for title, learn in (("CRFsuite", train_crf), ("NLTK TnT", train_tnt)):
        training[title], taggers[title] = timed(partial(learn, train))

    unused = iter([train_tnt(train) for _ in range(ROUNDS)])
    taggers["NLTK TnT"] = lambda sentences: next(unused)(sentences)

    times, tags = _raced(taggers, words_of(test))
    fastest_peer = min(times["CRFsuite"], times["NLTK TnT"])
    columns = ("accuracy", "words/s", "against the faster peer", "training", "against CRFsuite")
    heading(f"{name}, given the words", "tagger", *columns)
    for title, seconds in times.items():
        speed = f"{sum(map(len, test)) / seconds:,.0f}", ratio(fastest_peer, seconds)
        spent = training.get(title)
        trained = (duration(spent), ratio(training["CRFsuite"], spent)) if spent else ("", "")
        row(title, f"{accuracy(tags[title], test):.2%}", *speed, *trained)


def _raw_text():
    def in_turn(model, lines):
        return [word for line in lines for s in model.tag_text(line, raw=True) for word in s.words]

    def pyvi(lines):
        tagged = (ViPosTagger.postagging(ViTokenizer.tokenize(line)) for line in lines)
        return [word for words, _ in tagged for word in words]

    test, warm_up = treebank("VTB", "test"), treebank("VTB", "train").texts[:20]
    taggers = {
        "hmm-tui (`vi`)": _afresh("vi", lambda m, lines: in_turn(m, ["\n".join(lines)]), warm_up),
        LOOP: _afresh("vi", in_turn, warm_up),
        "pyvi": pyvi,
        "underthesea": lambda lines: [w for line in lines for w, _ in underthesea.pos_tag(line)],
    }
    times, words = _raced(taggers, test.texts)
    gold = [(word, "") for sentence in test.sentences for word, _ in sentence]
    fastest_peer = min(times["pyvi"], times["underthesea"])
    heading("Raw Vietnamese to tags", "tagger", "word F1", "words/s", "against the faster peer")
    for title, seconds in times.items():
        f1 = score_spans([(gold, [(word, "") for word in words[title]])]).words.f1
        row(title, f"{f1:.2%}", f"{len(gold) / seconds:,.0f}", ratio(fastest_peer, seconds))
