from hmm_tui.tui.correct.concordance import Concordance
from tests.tui.correct.test_boundaries import words_of, written
from tests.tui.correct.test_corrections import opened
from tests.tui.driving import in_event_loop, running

CORPUS = (
    "tôi/P đọc/V sách/N\n" * 3
    + "tôi/P đọc/A sách/N\n"
    + "Học_sinh/N học/V bài/N\nhọc/V sinh/N học/N sách/N\nbài/N học/V\nsinh/N viên/N\n"
)


def test_a_query_is_a_word_a_tag_or_both_and_stays_within_a_sentence():
    concordance = Concordance(opened(written(CORPUS)))

    def find(query):
        return [" ".join(concordance.words[a:b]) for a, b in concordance.find(query)]

    assert find("học sinh") == ["Học_sinh", "học sinh"]
    assert find("/a") == find("ĐỌC/A") == ["đọc"]
    assert len(find("đọc/")) == 4
    assert find("") == find("/") == find("đọc/E") == []


def test_variations_are_found_between_the_same_words_and_then_the_same_tags():
    found = Concordance(opened(written(CORPUS))).find_variations()
    assert [(each.context, each.tags) for each in found] == [
        ("tôi [đọc] sách", [("V", 3), ("A", 1)]),
        ("N [học] N", [("V", 1), ("N", 1)]),
    ]
    assert found[0].uses[0] == (10, 11)


@in_event_loop
async def test_one_fix_reaches_the_ticked_uses_and_is_one_step_to_undo(looks_right):
    path = written(CORPUS)
    async with running(path=path) as user:
        await user.press("home", "ctrl+w")
        await user.type("sách")
        await user.burst("tab", "down", "tab")
        looks_right(user)
        await user.choose("ctrl+t", "E")
        assert "Fixed 2 uses" in user.messages
        assert list(opened(path).by_place) == [(0, 2), (2, 2)]
        await user.press("ctrl+z")
        assert not opened(path).marks


@in_event_loop
async def test_many_uses_are_joined_at_once_and_one_can_be_split_again():
    path = written("học_sinh đọc dữ liệu\n" * 30)
    async with running() as user:
        await user.press("f5")
        await user.choose("ctrl+f", path)
        await user.press("ctrl+w")
        await user.type("dữ liệu")
        await user.press("ctrl+a")
        await user.choose("ctrl+t", "N")
        await user.press("ctrl+k")
    found = [words[-1] for words in words_of(opened(path))]
    assert found == ["liệu", *["dữ_liệu"] * 29]


@in_event_loop
async def test_the_list_of_variations_leads_to_the_odd_use():
    path = written(CORPUS)
    async with running(path=path) as user:
        await user.choose("ctrl+p", "tagged differently")
        assert "V 3, A 1" in user.screen
        await user.press("enter")
        await user.choose("ctrl+t", "V")
    assert {at: each.tag for at, each in opened(path).by_place.items()} == {(3, 1): "V"}
