from xml.etree import ElementTree

from markdown_it import MarkdownIt

from hmm_tui.analysis.decoding import Decoding
from hmm_tui.analysis.explanation import explain
from hmm_tui.analysis.trellis_steps import TrellisTable, Values
from hmm_tui.analysis.walk import Walk
from hmm_tui.text.taggers import kinds
from hmm_tui.views import export
from hmm_tui.views.trellis_export import TrellisExport

WORDS = ["a|b", "<img>", "[x](y)", "_c_", "học_sinh", "`d`", "*e*", "&amp;"]


def decoded():
    tagger = kinds.train([[(word, "<b>") for word in WORDS], [("a|b", "*|*")]], "textbook")
    return Decoding(tagger.reading(WORDS))


def test_users_words_stay_text_in_markdown():
    decoding = decoded()
    for markdown in (
        export.explanation_markdown(decoding, explain(decoding, 0), "<i>"),
        TrellisExport(TrellisTable(decoding, Values.VITERBI), "markdown").text(),
    ):
        page = ElementTree.fromstring(f"<p>{MarkdownIt().enable('table').render(markdown)}</p>")
        assert [cell.text for cell in page.find("table/thead/tr")][1:] == WORDS
        assert not {"b", "i", "em", "a", "img", "code"} & {each.tag for each in page.iter()}


def test_pictures_hold_the_words_and_fetch_nothing():
    decoding = decoded()
    walk = Walk(TrellisTable(decoding, Values.FORWARD), 0, 0)
    for svg in (
        export.explanation_svg(explain(decoding, 1), "<i>"),
        export.trellis_svg(walk, "<i>", in_logs=True),
    ):
        picture = ElementTree.fromstring(svg)
        assert "<img>" in "".join(picture.itertext())
        assert picture.get("{http://www.w3.org/XML/1998/namespace}space") == "preserve"
        assert 'url("http' not in svg
