"""A recipe's features: computed before training, and then kept in the model."""

from dataclasses import replace

import numpy as np

from hmm_tui.hmm.features import Feature, Features
from hmm_tui.hmm.model import HMM
from hmm_tui.hmm.sequences import UNLABELLED, Sequences
from hmm_tui.support.errors import InputError
from hmm_tui.support.limits import MAX_WINDOW
from hmm_tui.support.quoting import quoted
from hmm_tui.training.recipe import Recipe

_WINDOWS_A_VISIT = 12


def compute_features(data: Sequences, recipe: Recipe) -> tuple[Sequences, Recipe]:
    """The frames for the states to emit, and the recipe with every window given."""
    if not recipe.features:
        return data, recipe
    window = suggest_window(data)
    texts = tuple(str(Feature.parse(text).with_window(window)) for text in recipe.features)
    features = Features(tuple(map(Feature.parse, texts)), data.channels)
    data = features.apply(data)
    if (is_empty := np.isnan(data.frames).all(axis=0)).any():
        names = features.name_outputs([f"channel {at + 1}" for at in range(features.channels)])
        raise InputError(f"No frame has a value for {quoted(names[is_empty.argmax()])}.")
    frames = recipe.emission_family.check_training_frames(data.frames, recipe.emission_options)
    return data._replace(frames=frames), replace(recipe, features=texts)


def apply_recipe(hmm: HMM, recipe: Recipe, channels: int) -> HMM:
    """`hmm` was trained on features. The result reads the input, which has these `channels`."""
    chain = hmm.chain.with_min_stay(recipe.min_stay)
    return (
        HMM.from_chain(chain, hmm.emission, hmm.report)
        .with_features(Features.parse(recipe.features or (), channels))
        .with_tuning(1.0 if recipe.emission_weight is None else recipe.emission_weight, None)
    )


def suggest_window(data: Sequences) -> int:
    """A small share of a visit; or, with no labels, the root of a sequence's length."""
    frames = float(np.median(data.lengths[data.lengths > 0]) ** 0.5)
    if data.labels is not None:
        frames = measure_visit(data) / _WINDOWS_A_VISIT
    return int(np.clip(round(frames), 3, MAX_WINDOW))


def measure_visit(data: Sequences) -> float:
    """The median length of a run of one label, in frames."""
    assert data.labels is not None
    bounds = np.union1d(np.flatnonzero(np.diff(data.labels)) + 1, data.offsets)
    return float(np.median(np.diff(bounds)[data.labels[bounds[:-1]] != UNLABELLED]))
