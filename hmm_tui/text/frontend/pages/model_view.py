"""A tagger on the Model page."""

from functools import partial
from pathlib import Path

from hmm_tui.formats.text_source import TextSource
from hmm_tui.support.phrasing import format_count
from hmm_tui.text.frontend.pages.cards import tag_card, word_card
from hmm_tui.text.frontend.word_list import read_word_list
from hmm_tui.text.model import TextModel
from hmm_tui.views.pages.host import Host, Tool
from hmm_tui.views.pages.model import ModelView


def view_tagger(model: TextModel) -> ModelView:
    return ModelView(
        "Transitions, %: row → column",
        model.labels,
        partial(tag_card, model),
        model.tagger.transition_matrix(),
        first_row=int(model.tagger.word_counts.sum(axis=0).argmax()),
        draw_word=partial(word_card, model),
        list_tools=lambda tag: [Tool("Add a word list", partial(_add_word_list, model))],
    )


def _add_word_list(model: TextModel, host: Host) -> None:
    def add(path: Path) -> None:
        words = read_word_list(TextSource.of_path(path), model.labels)
        note = (
            f"The new model keeps each of {format_count(len(words), 'word')} whole, with its tags."
        )
        host.save_model(model.with_words(words), f"{host.model_name}-words", note)

    host.pick_file("A word list: word or word/TAG on each line", add)
