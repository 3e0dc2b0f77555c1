"""`hmm-tui explain`"""

from typing import Annotated, Any

import numpy as np
import typer

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import Explanation, explain
from hmm_tui.cli import output
from hmm_tui.cli.inputs import open_input
from hmm_tui.cli.options import (
    InputArgument,
    JsonOption,
    ModelOption,
    RawOption,
    SegmentedOption,
    chosen_rawness,
)
from hmm_tui.jobs import store
from hmm_tui.jobs.places import find_place
from hmm_tui.support.arrays import Ints
from hmm_tui.views.reason import reason


def command(
    at: Annotated[int, typer.Option(min=1, metavar="N", help="The word or frame, from 1.")],
    text: InputArgument = None,
    model_name: ModelOption = store.DEFAULT_MODEL,
    instead: Annotated[
        str | None, typer.Option(metavar="STATE", help="Why not this? By default, the runner-up.")
    ] = None,
    within: Annotated[
        int | None,
        typer.Option("--in", min=1, metavar="N", help="Count --at in this sentence or sequence."),
    ] = None,
    syllables: Annotated[
        bool, typer.Option("--syllables", help="Explain why a syllable was joined, or wasn't.")
    ] = False,
    details: Annotated[
        bool, typer.Option("--details", help="Show the back-off shares and features too.")
    ] = False,
    raw: RawOption = False,
    segmented: SegmentedOption = False,
    as_json: JsonOption = False,
) -> None:
    """Say why a word got its tag, or a frame its state.

    The rival is the best whole path with another tag there. The terms in which the two paths differ
    add up to the margin, the difference of their log probabilities.

    \b
    Examples:
      hmm-tui explain "học_sinh học bài" --at 2
      hmm-tui explain "học_sinh học bài" --at 2 -m vi-textbook --instead N
      hmm-tui explain "Học sinh học bài." --at 2 --syllables
      hmm-tui explain "slow slow fast slow slow" -m activity --at 3 --json
    """
    reading, sequence, position = find_place(
        store.load(model_name),
        open_input(text),
        at - 1,
        None if within is None else within - 1,
        raw=chosen_rawness(raw, segmented),
        in_syllables=syllables,
    )
    decoding = Decoding(reading)
    label = None if instead is None else decoding.label_named(instead)
    explanation = explain(decoding, position, label)
    if sequence and not within:
        whole = "sequence" if reading.token_noun == "frame" else "sentence"
        output.note(f"This is {reading.token_noun} {position + 1} of {whole} {sequence + 1}.")
    if as_json:
        output.write_json([{"sequence": sequence + 1, **_as_json(explanation)}])
    else:
        from hmm_tui.views.explanation import whole_explanation

        output.show(whole_explanation(explanation, with_facts=details))


def _as_json(explanation: Explanation) -> dict[str, Any]:
    names = np.array(explanation.scored.labels, dtype=object)

    def named(way: Ints | None) -> Any:
        return None if way is None else names.take(way, mode="wrap")

    return {
        "position": explanation.position + 1,
        "path": named(explanation.path),
        "rival": named(explanation.rival),
        "margin": explanation.margin,
        "terms": [term._asdict() | {"position": term.position + 1} for term in explanation.terms],
        "confidence": float(explanation.posteriors[explanation.label]),
        "reason": reason(explanation),
    }
