from hmm_tui.jobs import store
from hmm_tui.text.segmenter.hmm import Segmenter
from hmm_tui.text.tokenizer import Tokenizer
from tests.tui.driving import in_event_loop, running

TEXT = "Chúng tôi ngồi quanh bàn. Học sinh học sinh học. Kế hoạch mới đã xon"


def record_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def record(self, first, *others, **options):
        calls.append(first)
        return original(self, first, *others, **options)

    monkeypatch.setattr(owner, name, record)
    return calls


@in_event_loop
async def test_a_key_tokenises_its_line_once_and_encodes_only_its_sentence(monkeypatch):
    async with running("vi", TEXT, size=(200, 50)) as user:
        await user.press("end")
        tokenised = record_calls(monkeypatch, Tokenizer, "tokens")
        encoded = record_calls(monkeypatch, Segmenter, "read")
        await user.type("g")
        assert "đã | xong: apart" in user.screen
    assert tokenised == [TEXT + "g"]
    assert encoded == [[("Kế", "hoạch", "mới", "đã", "xong")]]


def test_the_explained_words_are_those_of_the_batch():
    model = store.load("vi")
    for joins in ({}, {6: False, 10: True}):
        explained = model.splitter.split_explained(TEXT, True, joins)
        assert [words for words, _ in explained] == model.split(TEXT, True, joins)
