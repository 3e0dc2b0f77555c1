"""The Model page's cards for a tag and for a word, and the glossary of tags."""

from collections.abc import Iterator

import numpy as np
from rich.text import Text

from hmm_tui.analysis.glossary import glossary
from hmm_tui.support.phrasing import format_count, percent
from hmm_tui.text.model import TextModel
from hmm_tui.views.cards import MOST_CARD_ROWS, BarRow, bar_lines, fact_lines
from hmm_tui.views.colours import chip, colour_of
from hmm_tui.views.columns import wrap_hanging
from hmm_tui.views.printable import printable

_TYPICAL_WORDS = 6


def tag_card(model: TextModel, index: int, width: int) -> Iterator[Text]:
    tag, tagger = model.labels[index], model.tagger
    if meaning := glossary(model.labels).get(tag):
        yield Text(f"{meaning.english} · {meaning.vietnamese}", "bold")
    counts = tagger.word_counts[:, index]
    tokens = float(counts.sum())
    words = int(np.count_nonzero(counts))
    size = f"{format_count(round(tokens), 'token')} of {format_count(words, 'word')}"
    stays = tagger.transition_matrix()[index, index]
    run = f"{1 / (1 - stays):.2f} words" if stays < 1 else "for ever"
    yield from fact_lines([size, f"a run lasts {run}"], width)
    typical = tagger.typical_words(tag, MOST_CARD_ROWS)
    yield from (Text(), Text("Typical words", "dim"))
    colour = colour_of(tag, model.labels)
    rows = [
        BarRow(Text(printable(word)), f"{count:,.0f}", count, colour) for word, count in typical
    ]
    yield from bar_lines(rows, width)


def word_card(model: TextModel, word: str, width: int) -> Iterator[Text]:
    entry = model.tagger.look_up(word)
    tokens = round(sum(use.tokens for use in entry.uses))
    if tokens:
        summary = f"Seen {format_count(tokens, 'time')} in training."
    else:
        summary = "In the word list." if entry.known else "Never seen: these are guesses."
    yield from wrap_hanging("", summary, width, "bold")
    yield from (Text(), Text("P(tag | word), count", "dim"))
    uses = [use for use in entry.uses if use.tokens or use.chance >= 0.001]
    room = len(f"{tokens:,}")
    rows = [
        BarRow(
            chip(tag, model.labels),
            f"{percent(chance)} {count:>{room},.0f}",
            chance,
            colour_of(tag, model.labels),
        )
        for tag, count, chance in uses
    ]
    yield from bar_lines(rows, width)


def describe_tags(model: TextModel) -> list[tuple[Text, Text]]:
    """The tags of a set that the glossary doesn't know are shown by their commonest words."""
    if meanings := glossary(model.labels):
        return [
            (chip(tag, model.labels), Text.assemble(f"{english} · {vietnamese}\n", (gloss, "dim")))
            for tag, (english, vietnamese, gloss) in meanings.items()
        ]
    typical = {tag: model.tagger.typical_words(tag, _TYPICAL_WORDS) for tag in model.labels}
    return [
        (chip(tag, model.labels), Text(printable("  ".join(each.word for each in words))))
        for tag, words in typical.items()
    ]
