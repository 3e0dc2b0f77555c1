"""Work that has no peer."""

import hmm_tui
from benchmarks.commands import SCRATCH
from benchmarks.data import treebank, treebank_path, words_of
from benchmarks.inputs import corpus_file, series_file
from benchmarks.timing import duration, heading, race, row
from hmm_tui.compute.jit import compiling
from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.jobs.inputs import Input
from hmm_tui.series.frontend.files import read_recording
from hmm_tui.text.frontend.evaluation import evaluate


def _jobs():
    vi, wearable, dna = map(hmm_tui.load, ("vi", "wearable", "dna"))
    for each in CorpusFormat:
        path = corpus_file(200_000, each)
        yield f"read 200,000 words, {each}", lambda p=path: read_corpus(TextSource.of_path(p))
    table, genome = series_file(10**6), SCRATCH / "genome.fa"
    genome.write_text(">made up\n" + ("GATTACA" * 10 + "\n") * (10**7 // 70))
    yield "read 1,000,000 rows of CSV", lambda: read_recording(TextSource.of_path(table), wearable)
    yield "read 10,000,000 bases of FASTA", lambda: read_recording(TextSource.of_path(genome), dna)
    for name in ("vi", "en", "wearable"):
        yield f"load `{name}`", lambda name=name: store.load(name)
    yield "save `vi`", lambda: store.save(vi, SCRATCH / "saved.hmm", overwrite=True)

    def explained(reading):
        return hmm_tui.reason(hmm_tui.explain(hmm_tui.Decoding(reading), 20))

    words = [word for words in words_of(treebank("VTB", "test").sentences) for word in words][:40]
    x = wearable.hmm.sample(10**6).frames
    yield "decode 40 words and explain one", lambda: explained(vi.tagger.reading(words))
    yield "decode 1,000,000 frames and explain one", lambda: explained(wearable.reading(x))
    test = treebank_path("VTB", "test")
    yield "`eval --raw`, 11,692 words", lambda: evaluate(vi, Input.of_path(test), raw=True)
    yield "100 best paths of 10,000 frames", lambda: wearable.hmm.best_paths(x[:10_000], 100)

    def live(lag):
        decoder = hmm_tui.LiveDecoder(wearable.hmm, lag)
        return [decoder.push(x[at : at + 1]) for at in range(1000)]

    yield "1,000 live frames, one at a time, filtered", lambda: live(0)
    yield "the same, with a lag of 10", lambda: live(10)


def run():
    heading("Other work, in Python", "work", "time")
    with compiling(True):
        for title, work in _jobs():
            row(title, duration(race(work, rounds=3)[0][0]))
