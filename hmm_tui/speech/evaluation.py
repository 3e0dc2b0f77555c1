"""A recogniser judged on recordings whose words are known."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hmm_tui.formats.folders import expand_home
from hmm_tui.formats.text_source import TextSource
from hmm_tui.speech.corpus import Utterance, list_word_recordings, read_transcripts
from hmm_tui.speech.model import Recogniser
from hmm_tui.speech.vocabulary import split_words, word_key
from hmm_tui.speech.word_errors import WordErrors, WordPair, count_errors, pair_words
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import Progress, Step, silently
from hmm_tui.support.quoting import listed


class JudgedRecording(NamedTuple):
    path: Path
    pairs: list[WordPair]
    firsts: list[int]  # the frame at which each recognised word starts
    scores: dict[str, float]  # of each word, if the recording was taken as one
    confidence: float = 1.0


@dataclass(frozen=True)
class SpeechEvaluation:
    recordings: list[JudgedRecording]
    problems: list[str]  # why some recordings couldn't be decoded

    @cached_property
    def errors(self) -> WordErrors:
        return count_errors([pair for each in self.recordings for pair in each.pairs])

    @property
    def word_error_rate(self) -> float:
        return self.errors.word_error_rate

    @property
    def accuracy(self) -> float:
        """The share of the recordings that have no error."""
        return 1 - len(list(self.list_wrong())) / len(self.recordings)

    def list_wrong(self) -> Iterator[JudgedRecording]:
        return (each for each in self.recordings if count_errors(each.pairs).errors)


def evaluate_recogniser(
    model: Recogniser, path: str | os.PathLike[str], progress: Progress = silently
) -> SpeechEvaluation:
    """On a folder with a folder for each word, or on a file of transcripts."""
    path = expand_home(path)
    if path.is_dir():
        return evaluate_words(model, path, progress)
    return evaluate_transcripts(model, read_transcripts(TextSource.of_path(path)), progress)


def evaluate_words(model: Recogniser, folder: Path, progress: Progress) -> SpeechEvaluation:
    """A recording that can't be decoded is left out."""
    known = {word_key(word): word for word in model.words}
    listing = list_word_recordings([folder])
    if not any(word_key(word) in known for word in listing):
        raise InputError(
            f"The model knows none of the words in {folder}: {listed(list(listing))}. Name each "
            f"folder for one of {listed(model.words)}, or give a file of transcripts."
        )
    utterances = [Utterance(path, word) for word, paths in listing.items() for path in paths]
    judged, problems = [], []
    for done, (path, word) in enumerate(utterances):
        progress(Step("Recognising", done, len(utterances)))
        try:
            found = model.recognise(path)
        except InputError as error:
            problems.append(str(error))
        else:
            pair = known.get(word_key(word), word), found.word
            firsts = found.frames[:, 0].tolist()
            judged.append(JudgedRecording(path, [pair], firsts, found.scores, found.confidence))
    if not judged:
        raise InputError(problems[0])
    return SpeechEvaluation(judged, problems)


def evaluate_transcripts(
    model: Recogniser, utterances: list[Utterance], progress: Progress
) -> SpeechEvaluation:
    """The words of a recording that can't be decoded count as deletions."""
    said = [split_words(model.words, utterance.text) for utterance in utterances]
    if not any(word in model.words for words in said for word in words):
        raise InputError(
            f"The model knows none of the transcripts' words. It has {listed(model.words)}."
        )
    judged, problems = [], []
    for done, ((path, _), words) in enumerate(zip(utterances, said, strict=True)):
        progress(Step("Recognising", done, len(utterances)))
        try:
            found = model.transcribe(path)
            recognised, firsts = found.words, found.frames[:, 0].tolist()
        except InputError as error:
            recognised, firsts = [], []
            problems.append(str(error))
        judged.append(JudgedRecording(path, pair_words(words, recognised), firsts, {}))
    if len(problems) == len(judged):
        raise InputError(problems[0])
    return SpeechEvaluation(judged, problems)
