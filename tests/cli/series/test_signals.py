"""Features, minimum stays and the defaults for raw signals, as a user meets them."""

import io
from itertools import groupby, product

import numpy as np
import pandas as pd
import pytest

import hmm_tui
from hmm_tui.hmm.features import Features
from hmm_tui.hmm.live import LiveDecoder
from hmm_tui.hmm.sequences import Sequences


@pytest.fixture
def train(run, tmp_path):
    def train(table, *options):
        table.to_csv(tmp_path / "train.csv", index=False)
        model = tmp_path / "model.toml"
        outcome = run("train", tmp_path / "train.csv", "-o", model, "--force", *options)
        assert outcome.status == 0, outcome.err
        return model, " ".join(outcome.out.split())

    return train


@pytest.fixture
def decode(run, tmp_path):
    def decode(table, model, *options):
        table.to_csv(tmp_path / "new.csv", index=False)
        outcome = run("decode", tmp_path / "new.csv", "-m", model, *options)
        assert outcome.status == 0, outcome.err
        return pd.read_csv(io.StringIO(outcome.out))

    return decode


def agreement(found, truth):
    share = np.mean((found == found.iloc[0]) == truth)
    return max(share, 1 - share)


def shaking(seed, subjects=6):
    """Two activities with the same values, which differ only in how fast they swing."""
    random = np.random.default_rng(seed)
    is_fast = np.arange(subjects * 600) // 150 % 2
    x = np.sin(np.cumsum(np.where(is_fast, 1.1, 0.15))) + random.normal(0, 0.1, len(is_fast))
    subject = [f"s{at // 600}" for at in range(len(x))]
    return pd.DataFrame({"subject": subject, "x": x, "pace": np.where(is_fast, "fast", "slow")})


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        ("difference", lambda x: x.diff()),
        ("increase", lambda x: x.diff().where(x.diff() >= 0)),
        ("log-return", lambda x: np.log(x).diff()),
        ("mean:5", lambda x: x.rolling(5, min_periods=1).mean().where(x.notna())),
        ("deviation:5", lambda x: x.rolling(5, min_periods=2).std().where(x.notna())),
        ("standardise", lambda x: (x - x.mean()) / x.std(ddof=0)),
        ("magnitude/difference", lambda x: np.hypot(x[[0]], x[[1]].to_numpy()).diff()),
        ("difference@2", lambda x: x[[1]].diff()),
    ],
)
def test_features_agree_with_pandas_at_gaps_and_boundaries(feature, expected):
    random = np.random.default_rng(0)
    x = np.where(random.random((90, 2)) < 0.15, np.nan, random.uniform(1, 9, (90, 2)))
    data = Sequences(x, np.array([0, 40, 40, 47, 90]))
    parts = [expected(pd.DataFrame(part)).to_numpy() for part in data.split(x) if len(part)]
    found = Features.parse([feature], 2).apply(data).frames
    np.testing.assert_allclose(found, np.vstack(parts), atol=1e-9)


def test_a_spike_leaves_no_trace_once_it_is_out_of_the_window():
    x = np.random.default_rng(0).normal(1e6, 1, (60, 1))
    x[20] = 1e15
    found = Features.parse(["deviation:8"], 1).apply(Sequences.single(x)).frames
    assert found[28:, 0] == pytest.approx([x[t - 7 : t + 1].std(ddof=1) for t in range(28, 60)])


@pytest.mark.parametrize("features", ["raw@x,difference/deviation:9/log", "standardise,difference"])
def test_live_input_and_python_get_the_features_that_a_file_does(train, decode, features):
    options = "--label", "pace", "--features", features, "--lags", "1", "--emission-weight", "0.3"
    path, _ = train(shaking(0, 3), *options)
    new, model = shaking(1, 1)[["x"]][:200], hmm_tui.load(path)
    assert list(decode(new, path).state) == model.decode(new.x.to_numpy()).states
    live = LiveDecoder(model.hmm, lag=200)
    answers = [live.push(part) for part in np.array_split(new.to_numpy(), 31)]
    assert np.vstack([*answers, live.finish()]) == pytest.approx(model.posterior(new), abs=1e-8)


def test_explanations_name_the_features_and_add_up(train):
    options = "--features", "difference,mean:4", "--min-stay", "6", "--emission-weight", "0.2"
    model = hmm_tui.load(train(shaking(0, 3), "--label", "pace", *options)[0])
    scored = model.reading(shaking(1, 1).x.to_numpy())
    facts = scored.emission_evidence(50, 8, 7).facts
    assert [fact.name.split(" = ")[0] for fact in facts[:2]] == ["change in x", "4-frame mean of x"]
    used = scored.lattice.emissions_at(50)[scored.lattice.emission_of[8]]
    assert scored.frame_evidence(50, 8).log_scores.sum() == pytest.approx(used)


@pytest.mark.parametrize("frames", [2, 9])
def test_a_minimum_stay_agrees_with_brute_force(tmp_path, frames):
    moves, gives = np.array([[0.6, 0.4], [0.3, 0.7]]), np.array([[0.9, 0.1], [0.2, 0.8]])
    (tmp_path / "m.toml").write_text(
        f'format = 2\nstates = ["a", "b"]\nstart = [0.5, 0.5]\ntransitions = {moves.tolist()}\n'
        f'min_stay = 3\n[emission]\nkind = "categorical"\nsymbols = ["x", "y"]\n'
        f"probabilities = {gives.tolist()}\n"
    )
    hmm, x = hmm_tui.load(tmp_path / "m.toml").hmm, [0, 1, 0, 0, 1, 1, 1, 1, 0][:frames]
    weights = {}
    for path in product((0, 1), repeat=frames):
        runs = [(state, len(list(run))) for state, run in groupby(path)]
        if len(runs) == 1 or min(length for _, length in runs) >= 3:
            stays = np.prod([moves[state, state] ** max(length - 3, 0) for state, length in runs])
            turns = np.prod([moves[state, 1 - state] for state, _ in runs[:-1]])
            weights[path] = 0.5 * stays * turns * gives[path, x].prod()
    total = sum(weights.values())
    assert hmm.score(x) == pytest.approx(np.log(total))
    assert tuple(hmm.decode(x).states) == max(weights, key=weights.get)
    in_b = sum(np.array(path) * weight for path, weight in weights.items()) / total
    assert hmm.posterior(x)[:, 1] == pytest.approx(in_b)
    live = LiveDecoder(hmm, lag=1)
    assert np.vstack([live.push(x), live.finish()]).sum(axis=1) == pytest.approx(np.ones(frames))


@pytest.mark.parametrize("how", [("--states", "2", "--columns", "x"), ("--label", "pace")])
def test_no_visit_is_shorter_than_the_minimum(train, decode, how):
    path, _ = train(shaking(0, 1), *how, "--min-stay", "12", "--features", "none")
    states = decode(shaking(1, 1), path).state
    lengths = [len(list(run)) for _, run in groupby(states)]
    assert len(lengths) > 1
    assert min(lengths) >= 12


def test_labels_choose_what_a_raw_signal_needs(train, decode):
    new = shaking(1)
    assert np.mean(decode(new, train(shaking(0), "--label", "pace")[0]).state == new.pace) > 0.95
    plain, _ = train(shaking(0), "--label", "pace", "--emission", "gaussian")
    assert np.mean(decode(new, plain).state == new.pace) < 0.7


def test_confidence_is_calibrated_and_posteriors_stay_raw(train, decode):
    def people(seed):
        random = np.random.default_rng(seed)
        level = np.arange(12_000) // 50 % 2
        x = level + random.normal(0, 0.5, 240).repeat(50) + random.normal(0, 0.1, 12_000)
        return pd.DataFrame({"x": x, "level": np.where(level, "high", "low")})

    path, said = train(people(0), "--label", "level", "--emission", "gaussian")
    assert "Confidence is calibrated" in said
    new = people(1)
    found = decode(new, path)
    accuracy = np.mean(found.state == new.level)
    assert found.confidence.mean() == pytest.approx(accuracy, abs=0.05)
    assert hmm_tui.load(path).posterior(new).max(axis=1).mean() > accuracy + 0.1


@pytest.mark.parametrize("kind", ["price", "total"])
def test_a_trend_is_fitted_by_its_changes(train, decode, kind):
    random, is_busy = np.random.default_rng(0), np.arange(600) // 75 % 2
    price = 50 * np.exp(np.cumsum(random.normal(0, np.where(is_busy, 0.03, 0.006))))
    total = np.cumsum(random.poisson(np.where(is_busy, 12, 3)))
    table = pd.DataFrame({"x": price if kind == "price" else total})
    path, said = train(table, "--states", "2", "--columns", "x")
    assert "their changes were fitted" in said
    assert agreement(decode(table, path).state, is_busy) > 0.93


def test_states_do_not_merely_tell_people_apart(train, decode):
    random, is_up = np.random.default_rng(0), np.arange(800) // 25 % 2
    x = np.repeat([0, 40, 1, 43], 200) + 4 * is_up + random.normal(size=800)
    table = pd.DataFrame({"subject": np.repeat(list("abcd"), 200), "x": x})
    path, said = train(table, "--states", "2")
    assert "each sequence was standardised" in said
    assert agreement(decode(table, path).state, is_up) > 0.97


@pytest.mark.parametrize(
    ("features", "message"),
    [("median", "is not a feature"), ("mean:1", "from 2 to"), ("log-return", "above 0")],
)
def test_a_wrong_feature_is_refused(run, tmp_path, features, message):
    shaking(0, 1).to_csv(tmp_path / "t.csv", index=False)
    outcome = run("train", tmp_path / "t.csv", "-o", "m", "--label", "pace", "--features", features)
    assert outcome.status != 0
    assert message in outcome.err
