"""The Series page's keys, and what it says of itself."""

from textual.binding import Binding, BindingType

from hmm_tui.tui.widgets.explanation import SCROLLING

HELP = """
    Time runs from left to right, and the values at the cursor stand on the right. Curves are scaled
    to what is in view, and each column runs from its lowest value to its highest, so no spike is
    lost. ░ or an underline marks missing values.

    "state" is what the model decodes. "true" is the file's own label, and "errors" shows where the
    two differ, in a few (·), some (x) or most (X) of the frames. "alone"
    is a classifier that sees each frame by itself, with no transitions.
    P(state) is the posterior of each state, given the whole sequence; where those don't fit,
    "doubt" is the probability that the decoded state is wrong.

    A segment too narrow for its name has a letter, which the States list gives. ▁▂▃▄ or ▒ in a band
    is a cell that holds several segments: zoom in to see them. A model that counts repetitions
    lists them in a tab of their own.

    Click to place the cursor, drag to pan, and turn the wheel to zoom.
"""

NONE_FOUND = {
    "segment": "There are no segments.",
    "doubt": "Nothing here is doubtful.",
    "error": "There are no errors: everything matches its true label.",
}
METHODS = {
    "viterbi": "Viterbi decoding: the likeliest whole path.",
    "posterior": "Posterior decoding: each frame's likeliest state. The Why pane still explains "
    "the likeliest whole path.",
}


def _key(keys: str, action: str, tooltip: str, footer: str = "", shown_as: str = "") -> Binding:
    return Binding(keys, action, footer, bool(footer), shown_as or None, tooltip=tooltip)


BINDINGS: list[BindingType] = [
    _key("tab", "tab(1)", "Show the next pane: why, states, segments, sequences", "Lists"),
    _key("shift+tab", "tab(-1)", ""),
    _key("n", "jump('segment', 1)", "Go to the next segment", "Segment"),
    _key("N", "jump('segment', -1)", "Go to the segment before"),
    _key("e", "jump('error', 1)", "Go to the next error", "Error"),
    _key("E", "jump('error', -1)", "Go to the error before"),
    _key("right_square_bracket", "sequence(1)", "Open the next sequence", "Sequence", "]"),
    _key("left_square_bracket", "sequence(-1)", "Open the sequence before", shown_as="["),
    _key("c", "channels", "Pick the channels to plot", "Channels"),
    _key("d,ctrl+g", "jump('doubt', 1)", "Go to the next doubtful frame (also ^G)", "Doubt"),
    _key("D", "jump('doubt', -1)", "Go to the doubtful frame before"),
    _key("f", "full", "Give the plot the whole screen, or not", "Full"),
    _key("g", "frame", "Go to a frame by its number", "Go to"),
    _key("down", "row(1)", "Move in a list, or ask why not another state", "Row", "↑↓"),
    _key("up", "row(-1)", ""),
    *SCROLLING,
    _key("enter", "choose", ""),
    _key("p", "posteriors", "Show a posterior for each state, or one row of doubt", "Posteriors"),
    _key("v", "method", "Switch between Viterbi and posterior decoding", "Decoder"),
    _key("ctrl+s", "save", "Save the table with its decoded states", "Save"),
    _key("ctrl+d", "details", "Show the whole explanation of this frame", "Details"),
    _key("ctrl+x", "export", "Export the segments or the explanation", "Export"),
]
