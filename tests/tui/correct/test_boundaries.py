"""Joining and splitting, against plain lists of words that get the same edits."""

import random
from pathlib import Path

import pytest

from hmm_tui.formats.corpora.corpus import CorpusFormat
from hmm_tui.formats.corpora.reader import read_corpus
from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.support.errors import InputError
from hmm_tui.support.progress import silently
from hmm_tui.tui.correct import cutting, opening, results
from hmm_tui.tui.correct.source_corpus import WordPlace
from tests.tui.correct.test_corrections import opened
from tests.tui.driving import in_event_loop, running

TEXT = "học_sinh học bài\ntôi đọc sách hay ở trường\nhọc_sinh học bài\ncô_giáo đọc\n"


def conllu(*sentences):
    """Each row is "id form head relation", and then perhaps DEPS and MISC."""
    lines = []
    for number, rows in enumerate(sentences, 1):
        lines += [f"# sent_id = s{number}", "# text = -"]
        for row in rows.split(", "):
            id, form, head, relation, graph, misc = [*row.split(), "_", "_"][:6]
            form, tag = form.replace("+", " "), "N" if id.isdigit() else "_"
            lines.append("\t".join([id, form, form, "X", tag, "_", head, relation, graph, misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


TREES = conllu(
    "1 học+sinh 2 nsubj, 2 học 0 root, 3 bài 2 obj",
    "1 tôi 2 nsubj, 2 đọc 0 root, 3 sách 2 obj, 4 hay 3 amod, 5 ở 6 case, 6 trường 2 obl",
    "1 học+sinh 2 nsubj, 2 học 0 root, 3 bài 2 obj",
    "1 cô+giáo 2 nsubj, 2 đọc 0 root",
)


def written(text, name="a.txt"):
    Path(name).write_text(text, "utf-8")
    return Path(name)


def words_of(corrections):
    return [[word.replace(" ", "_") for word in each.words] for each in corrections.sentences]


def join(corrections, *at):
    corrections.edit(cutting.join_with_next(corrections, WordPlace(*at)))


def edit_at_random(corrections, chance):
    """Gives the words as they should then be."""
    wanted = words_of(corrections)
    index = chance.randrange(len(wanted))
    words = wanted[index]
    position = chance.randrange(len(words))
    at, roll = WordPlace(index, position), chance.random()
    if roll < 0.25:
        corrections.correct({at: chance.choice("NVAE")})
    elif roll < 0.5 and "_" in words[position]:
        corrections.edit(next(iter(cutting.list_splits(corrections, at).values())))
        words[position : position + 1] = words[position].split("_", 1)
    elif position + 1 == len(words):
        if index + 1 < len(wanted):
            join(corrections, *at)
            words += wanted.pop(index + 1)
    elif roll < 0.75:
        join(corrections, *at)
        words[position : position + 2] = ["_".join(words[position : position + 2])]
    else:
        corrections.edit(cutting.toggle_sentence_end(corrections, at))
        wanted[index : index + 1] = words[: position + 1], words[position + 1 :]
    return wanted


def check_trees(text):
    blocks = [block.splitlines() for block in text.strip().split("\n\n")]
    assert len({block[0] for block in blocks}) == len(blocks)
    for block in blocks:
        rows = [line.split("\t") for line in block if line[0] != "#"]
        assert [row[0] for row in rows] == [str(n + 1) for n in range(len(rows))]
        assert [row[6] for row in rows if row[7] == "root"] == ["0"]
        assert [row[6] for row in rows].count("0") == 1
        assert block[1] in ("# text = -", f"# text = {' '.join(row[1] for row in rows)}")
        for row in rows:
            for _ in rows:
                row = row if row[6] == "0" else rows[int(row[6]) - 1]
            assert row[6] == "0"


@pytest.mark.parametrize("name", ["a.txt", "a.conllu"])
@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_kept_saved_and_undone(name, seed):
    path, chance = written(TEXT if name == "a.txt" else TREES, name), random.Random(seed)
    corrections = opened(path)
    first = words_of(corrections)
    for step in range(24):
        wanted = edit_at_random(corrections, chance)
        assert words_of(corrections) == wanted
        if step == 12 and seed % 2:
            own = corrections.corpus.format or CorpusFormat.SLASHED
            results.save_corpus(corrections, path, own, True, silently)
    tags = [list(corrections.tags(index)) for index in range(len(wanted))]
    again = opened(path)
    assert (words_of(again), again.orphans) == (wanted, [])
    assert again.by_place == corrections.by_place
    assert again.left_to_check == corrections.left_to_check
    for number, format in enumerate(CorpusFormat):
        out = Path(f"{number}-{results.suggested_file(corrections.corpus, format)}")
        results.save_corpus(corrections, out, format, False, silently)
        saved = read_corpus(TextSource.of_path(out), "xpos").sentences
        assert [[word.replace(" ", "_") for word, _ in each] for each in saved] == wanted
        assert [[tag for _, tag in each] for each in saved] == tags
        if format is corrections.corpus.format is CorpusFormat.CONLLU:
            check_trees(out.read_text("utf-8"))
    with pytest.raises(InputError, match="nothing to undo"):
        for _ in range(25):
            corrections.undo()
    assert words_of(corrections) == words_of(opened(path)) == first


def test_a_joined_word_takes_the_place_of_its_highest_part():
    corrections = opened(written(TREES, "a.conllu"))
    join(corrections, 1, 4)
    corrections.correct({WordPlace(1, 4): "N"})
    results.save_corpus(corrections, Path("b.conllu"), CorpusFormat.CONLLU, False, silently)
    old, new = (Path(name).read_text("utf-8").split("\n\n") for name in ("a.conllu", "b.conllu"))
    assert new[1].splitlines()[-1] == "5\tở trường\tở trường\tX\tN\t_\t2\tobl\t_\t_"
    assert new[:1] + new[2:] == old[:1] + old[2:]


def test_multiword_tokens_are_renumbered_and_what_would_be_invalid_is_refused():
    text = conllu(
        "1 tôi 2 nsubj, 2 đọc 0 root, 3-4 ởnhà _ _, 3 ở 4 case, 4 nhà 2 obl",
        "1 bài 2 nsubj 2:nsubj|3:nsubj, 2 hay 0 root 0:root, 3 khó 2 conj 2:conj",
    )
    corrections = opened(written(text, "a.conllu"))
    for at, reason in {(0, 1): "ởnhà at line 5", (0, 2): "multiword", (1, 0): "enhanced"}.items():
        with pytest.raises(InputError, match=reason):
            join(corrections, *at)
    join(corrections, 0, 0)
    results.save_corpus(corrections, Path("b.conllu"), CorpusFormat.CONLLU, False, silently)
    lines = Path("b.conllu").read_text("utf-8").splitlines()
    assert lines[1] == "# text = tôi đọc ởnhà"
    rows = [line.split("\t") for line in lines[2:6]]
    assert [(row[0], row[6]) for row in rows] == [("1", "0"), ("2-3", "_"), ("2", "3"), ("3", "1")]


def test_joins_follow_an_edited_file_and_come_back_without_it():
    path = written(TEXT)
    corrections = opened(path)
    join(corrections, 1, 2)
    join(corrections, 2, 2)
    join(corrections, 2, 2)
    corrections.correct({WordPlace(2, 2): "A"})
    joined = ["học_sinh", "học", "bài_cô_giáo", "đọc"]
    path.write_text("bài khó\n" + TEXT.replace("tôi", "hôm_nay tôi"), "utf-8")
    assert words_of(opened(path))[2:] == [
        ["hôm_nay", "tôi", "đọc", "sách_hay", "ở", "trường"],
        joined,
    ]
    path.write_text(TEXT.replace("cô_giáo", "sách khó\ncô_giáo"), "utf-8")
    parted = opened(path)
    assert (len(parted.sentences), len(parted.orphans)) == (5, 2)
    model = store.load("vi-textbook")
    alone = opening.open_journal(corrections.corpus.source, model, None, silently).corrections
    assert joined in words_of(alone)
    assert [each.tag for each in alone.by_place.values()] == ["A"]


def test_a_tagged_word_stays_whole_under_a_model_that_would_cut_it_otherwise():
    path, model = written("tôi đọc sách hay\n"), store.load("vi-textbook")
    opened(path).correct({WordPlace(0, 2): "A"})
    other = model.with_words({"sách hay": []})
    assert other.split("tôi đọc sách hay")[0][-1].text == "sách_hay"
    corrections = opening.open_file(path, other, silently).corrections
    assert corrections.token(WordPlace(0, 2))[:2] == ("sách", "A")


@in_event_loop
async def test_keys_and_the_palette_join_and_split():
    async with running(text="học_sinh_giỏi đọc sách hay") as user:
        await user.press("f5", "home", "ctrl+k")
        assert "học_sinh | giỏi" in user.screen
        await user.press("down", "enter", "right", "right", "ctrl+e")
        corrections = user.app.page._corrections
        assert words_of(corrections)[0] == ["học_sinh", "giỏi", "đọc"]
        await user.choose("ctrl+p", "join this sentence")
        assert words_of(corrections)[0][:4] == ["học_sinh", "giỏi", "đọc", "sách"]
        await user.press("ctrl+z", "ctrl+z", "ctrl+z")
        assert "▸học_sinh_giỏi◂" in user.screen
        assert not corrections.marks


def test_a_sentence_that_is_split_off_is_not_rooted_in_its_full_stop():
    text = conllu("1 tôi 2 nsubj, 2 đọc 0 root, 3 sách 2 obj, 4 hay 3 amod, 5 . 2 punct")
    corrections = opened(written(text, "a.conllu"))
    corrections.edit(cutting.toggle_sentence_end(corrections, WordPlace(0, 2)))
    results.save_corpus(corrections, Path("b.conllu"), CorpusFormat.CONLLU, False, silently)
    rows = [line.split("\t") for line in Path("b.conllu").read_text("utf-8").splitlines()[-3:-1]]
    assert [row[6:8] for row in rows] == [["0", "root"], ["1", "punct"]]
