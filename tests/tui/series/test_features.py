import hmm_tui
from hmm_tui.formats.folders import sample_path
from hmm_tui.jobs import store
from tests.tui.driving import in_event_loop, running


@in_event_loop
async def test_the_pages_explain_a_model_with_features_and_a_minimum_stay():
    path = sample_path("synthetic-knee.csv")
    store.save(hmm_tui.train_series(path, states=2, features="mean:3", min_stay=4), "smooth")
    async with running("smooth", path=path, size=(140, 40)) as user:
        await user.press("f6", "right")
        assert "mean of knee_angle" in user.screen
        await user.press("f7")
        assert "3-frame mean" in user.screen
    async with running("smooth", "10 11 12 11 12 70 75 80 80 78", size=(140, 40)) as user:
        assert "state2" in user.screen
        await user.press("f3")
        assert "state2" in user.screen
