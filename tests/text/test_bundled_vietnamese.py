"""The bundled `vi` and `vi-vlsp`, on text as people write it."""

import numpy as np
import pytest

import hmm_tui
from hmm_tui.analysis.glossary import glossary
from hmm_tui.formats.archive import write_archive
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.folders import BUNDLED_MODELS
from hmm_tui.formats.text_source import TextSource
from hmm_tui.lattice import inference
from hmm_tui.text.spelling import strip_diacritics

VI, VLSP = hmm_tui.load("vi"), hmm_tui.load("vi-vlsp")


def tag(text, model=VI):
    sentences = model.tag_text(text, raw=True)
    return " ".join(f"{w}/{t}" for each in sentences for w, t in zip(*each[:2], strict=True))


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Giá xăng tăng mạnh.", "xăng/NOUN tăng/VERB"),
        ("Tôi mua laptop và ghế sofa.", "mua/VERB laptop/NOUN và/CCONJ ghế/NOUN sofa/NOUN"),
        ("Xác suất phụ thuộc vào dữ liệu.", "Xác_suất/NOUN phụ_thuộc/VERB vào/ADP dữ_liệu/NOUN"),
        ("Mày có ở Việt Nam không?", "Mày/PRON có/VERB ở/ADP Việt_Nam/PROPN"),
        ("Vi-rút này đáng sợ 😱", "Vi-rút/NOUN"),
        ("Tôi thích con mèo này 🐈", "🐈/SYM"),
        ("tôi ko đi đc", "tôi/PRON ko/ADV đi/VERB đc/ADV"),
        ("toi dang hoc bai o thu vien", "toi/PRON dang/ADV hoc/VERB bai/NOUN o/ADP thu_vien/NOUN"),
        ("Tôi đang đọc sách ở thu vien", "ở/ADP thu_vien/NOUN"),
    ],
)
def test_everyday_text(text, part):
    assert part in tag(text)


def test_vlsp_tags_have_a_glossary_and_survive_saving(tmp_path):
    assert set(VLSP.labels) == set("N Np V A P R L M E C T I CH X".split())  # noqa: SIM905
    assert glossary(VLSP.labels).keys() == set(VLSP.labels)
    text = "Tôi và Lan đã mua hai quyển sách rất hay ở Huế."
    assert tag(text, VLSP) == (
        "Tôi/P và/C Lan/Np đã/R mua/V hai/M quyển/N sách/N rất/R hay/A ở/E Huế/Np ./CH"
    )
    assert tag(text, hmm_tui.load(hmm_tui.save(VLSP, tmp_path / "copy.hmm"))) == tag(text, VLSP)
    assert (BUNDLED_MODELS / "vi-vlsp.hmm").stat().st_size < 10_000


@pytest.mark.parametrize(
    ("bundled", "names", "message"),
    [("../vi", {}, "bundled"), ("vi-vlsp", {}, "bundled"), ("vi", {"NOUN": "N"}, "tag_names")],
)
def test_a_file_that_renames_tags_is_checked(tmp_path, bundled, names, message):
    record = {"format": 2, "provenance": {}, "tag_column": "xpos"}
    with (tmp_path / "bad.hmm").open("wb") as file:
        write_archive(record | {"tagger": {"bundled": bundled, "tag_names": names}}, file)
    with pytest.raises(hmm_tui.InputError, match=message):
        hmm_tui.load(tmp_path / "bad.hmm")


@pytest.mark.parametrize("model", [VI, VLSP], ids=["vi", "vi-vlsp"])
def test_an_explanation_is_of_the_scores_that_tagging_used(model):
    words = ["Toi", "ko", "thích", "quyển", "zxqy", "này"]
    [tagged] = model.tagger.decode_many([words])
    path = inference.viterbi(model.reading(words).lattice)
    assert [model.labels[state] for state in path.states] == tagged.tags
    assert path.log_probabilities[0] == pytest.approx(tagged.log_probability)


def test_the_file_is_small_and_credits_its_sources():
    assert (BUNDLED_MODELS / "vi.hmm").stat().st_size <= 8_000_000
    for name in ("VTB", "Wikipedia", "Tatoeba", "Wiktionary", "XLM-RoBERTa"):
        assert name in VI.provenance.credit
    [note] = VI.reading(["tôi"]).notes(0)
    assert "weighted" in note and "model-labelled" in note
    assert [source.name for source in VI.sources if not source.is_model_labelled] == ["VTB train"]


@pytest.mark.parametrize(("spell", "least"), [(str, 0.915), (strip_diacritics, 0.86)])
def test_accuracy_on_the_treebank(data, spell, least):
    test = read_corpus(TextSource.of_path(data / "vi-vtb/vi_vtb-ud-test.conllu")).sentences
    found = VI.tag_many([spell(word) for word, _ in sentence] for sentence in test)
    wanted = [tag for sentence in test for _, tag in sentence]
    assert np.mean(np.concatenate(found) == wanted) >= least
