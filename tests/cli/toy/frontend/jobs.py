import numpy as np

from hmm_tui.analysis.evaluation import Evaluation
from hmm_tui.jobs.evaluation import Trial
from hmm_tui.jobs.results import Result, TrainingResult
from hmm_tui.jobs.running import Suitability
from tests.cli.toy.model import LevelModel


class Facts(Result):
    def __init__(self, **facts):
        self.facts = facts

    def as_json(self):
        yield self.facts

    def as_plain(self):
        for name, value in self.facts.items():
            yield f"{name}: {value}\n".encode()


class Training(Facts, TrainingResult):
    def __init__(self, model, files):
        super().__init__(files=files)
        self.model = model


def read_levels(path):
    labels, levels = zip(*map(str.split, path.read_text().splitlines()[1:]), strict=True)
    return LevelModel(labels, np.array(levels, dtype=float))


def judge_inputs(inputs):
    return Suitability.CERTAIN if inputs[0].is_folder else Suitability.NO


def train(inputs, provenance, progress):
    data = {
        folder.name: [file.read_bytes() for file in folder.iterdir()]
        for folder in sorted(inputs[0].path.iterdir())
    }
    levels = np.array([np.mean(list(b"".join(files))) for files in data.values()])
    return Training(LevelModel(tuple(data), levels, provenance), sum(map(len, data.values())))


def decode(model, given, *, output=None):
    with given.open_binary() as stream:
        yield Facts(label=model.labels[model.classify(stream.read())])


def show(model):
    yield Facts(**dict(zip(model.labels, model.levels.tolist(), strict=True)))


def evaluate(model, given, progress):
    files = sorted(given.path.glob("*/*"))
    truth = np.array([model.labels.index(file.parent.name) for file in files])
    answers = np.array([model.classify(file.read_bytes()) for file in files])
    offsets = np.arange(len(files) + 1)
    evaluation = Evaluation("file", model.labels, truth, answers, np.ones(len(files)), offsets)
    return Trial(evaluation, files, None)
