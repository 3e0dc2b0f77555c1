"""What lies under a recording's plot: why its word, each word's score, and the list of words."""

from functools import lru_cache

import numpy as np

from hmm_tui.speech.decoded import Transcript
from hmm_tui.speech.explanation import WordComparison, WordExplanation
from hmm_tui.speech.frontend.reports import explanation_lines, score_lines
from hmm_tui.speech.model import Recogniser
from hmm_tui.views.colours import chip
from hmm_tui.views.pages.host import FramePlace
from hmm_tui.views.pages.lists import ListColumn, SeriesList, name_width
from hmm_tui.views.pages.series import Panel


class WordPanels:
    """Each is about the word nearest to the cursor."""

    def __init__(self, model: Recogniser, transcript: Transcript) -> None:
        self._model, self._transcript = model, transcript
        self.firsts, self._stops = transcript.frames.T
        self._borders = (self._stops[:-1] + self.firsts[1:]) // 2
        self._comparison = lru_cache(64)(lambda at: WordComparison(model, transcript, at))
        self._explain = lru_cache(64)(self._explain_word)
        self._explain(0, "")  # The page opens on it, and this runs in a job.

    def explain(self, place: FramePlace) -> Panel:
        explanation = self._explain(self._find_word(place), place.instead)
        if explanation is None:
            return Panel("Why", lambda width: ["No other word can be said in so short a time."])
        now = (place.frame + 0.5) * self._transcript.sound.spectrogram.frame_seconds
        return Panel(
            f"Why {explanation.word}, and not {explanation.rival}?",
            lambda width: explanation_lines(explanation, self._model.words, width, now),
        )

    def show_scores(self, place: FramePlace) -> Panel:
        words, scores = self._model.words, self._comparison(self._find_word(place)).log_scores
        ranked = {words[word]: float(scores[word]) for word in np.argsort(-scores, kind="stable")}
        return Panel("Each word's best path here", lambda width: score_lines(ranked, words))

    def list_words(self) -> SeriesList:
        vocabulary, words, times = self._model.words, self._transcript.words, self._transcript.times
        room = len(f"{times[-1][1]:.2f}")

        def go(row: int, place: FramePlace, is_chosen: bool) -> FramePlace:
            return FramePlace(0, int(self.firsts[row]), int(self._stops[row]) if is_chosen else 0)

        columns = [
            ListColumn("word", name_width(words), lambda row: chip(words[row], vocabulary), True),
            ListColumn("start, s", room, lambda row: f"{times[row][0]:.2f}"),
            ListColumn("end, s", room, lambda row: f"{times[row][1]:.2f}"),
        ]
        return SeriesList(
            "Words",
            "Enter zooms in",
            len(words),
            columns,
            lambda place, row: self._find_word(place),
            go,
        )

    def _find_word(self, place: FramePlace) -> int:
        return int(self._borders.searchsorted(place.frame, side="right"))

    def _explain_word(self, position: int, instead: str) -> WordExplanation | None:
        comparison = self._comparison(position)
        asked = (word for word in comparison.rivals if self._model.words[word] == instead)
        return comparison.explain(next(asked, None)) if comparison.rivals else None
