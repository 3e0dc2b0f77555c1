"""Where a recording has sound above its background, and how loud that sound is."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hmm_tui.speech.settings import FeatureSettings
from hmm_tui.speech.spectrogram import Power, Spectrogram
from hmm_tui.support.arrays import Bools, Floats, Ints
from hmm_tui.support.errors import InputError

# Lengths are in frames, on each side of a frame. Ratios are of power.
_GROUPS = 4  # of neighbouring bands, in each of which sound may stand out
_SMOOTHING = 2
_CLICK = 3  # Sound that is no longer than twice this is a click.
_BACKGROUND_REACH = 150
_RISE = 10.0  # above the background, for sound
_MARGIN = 25  # kept around sound, for weak consonants
_PEAK_REACH = 30
_DIGITAL_SILENCE = 1e-9  # of the loudest frame
_QUIETEST_SPEECH = 1e-4  # of the loudest frame
_HEADROOM = 300.0  # Background is never turned up to nearer the peak than this.

_FAINTEST_IN_A_WORD = 3e-4  # of its loudest frame
_STEADY = 3.0  # how far a background's level wanders
_LEAST_BACKGROUND = 25  # Fewer steady frames than this may be a consonant.
_LONGEST_CLOSURE = 15  # the pause before a stop consonant
_LEAST_RUN = 0.15  # of the largest


class Activity(NamedTuple):
    steps: Ints  # the frames in or near sound; the rest are silence, and needn't be scored
    peaks: Floats  # (frames,): the power of the loudest sound near each frame


def find_activity(spectrogram: Spectrogram, settings: FeatureSettings) -> Activity:
    """A recording with no sound that could be speech is an InputError."""
    power, name = spectrogram.power, spectrogram.name
    if not len(power):
        raise InputError(f"{name} is empty.")
    if len(power) <= 2 * _CLICK + 1:
        raise InputError(f"{name} is too short to hold a word.")
    loudness = _measure_loudness(power, settings)
    levels = _smooth(np.column_stack([_group_bands(power), loudness]))
    # Digital silence, and the frames that overlap it, say nothing about the room.
    is_blank = _spread(loudness <= _DIGITAL_SILENCE * loudness.max(), 2 * _SMOOTHING)
    quietest = -_slide_max(np.where(is_blank[:, None], -np.inf, -levels), _BACKGROUND_REACH)
    # The largest of those minima follows noise that sets in and stays, as no word does.
    background = _slide_max(quietest, _BACKGROUND_REACH)
    lasting = -_slide_max(-loudness, 1)
    stands_out = (levels > _RISE * background).any(axis=1)
    stands_out &= levels[:, -1] > _QUIETEST_SPEECH / 10 * lasting.max()
    is_sound = ~_spread(~stands_out, _CLICK)
    if not is_sound.any():
        is_sound = _find_trimmed_word(power, ~is_blank)
    if not is_sound.any():
        raise InputError(f"{name} holds no speech, only silence or steady noise.")
    is_near = _spread(is_sound, _MARGIN + _CLICK)
    loudest = lasting[is_near].max()
    least = (_HEADROOM * quietest[:, -1]).clip(_QUIETEST_SPEECH * loudest, loudest)
    return Activity(np.flatnonzero(is_near), np.maximum(_slide_max(lasting, _PEAK_REACH), least))


def find_word(power: Floats) -> tuple[int, int]:
    """The first frame and the end of the one word in these frames, for training to start from."""
    level = power.sum(axis=1)
    is_word = level > _FAINTEST_IN_A_WORD * level.max()
    groups = _smooth(_group_bands(power))
    totals = groups.sum(axis=1)
    is_heard = ~_spread(level <= _DIGITAL_SILENCE * level.max(), 2 * _SMOOTHING)
    is_background = is_heard & (totals < _STEADY * totals.min(where=is_heard, initial=np.inf))
    if is_background.sum() >= _LEAST_BACKGROUND:
        stands_out = (groups > _STEADY * groups[is_background].mean(axis=0)).any(axis=1)
        is_word &= stands_out | (level == level.max())
    # A breath or a click that lies apart from the word has little of the energy.
    steps = np.flatnonzero(is_word)
    runs = np.split(steps, np.flatnonzero(np.diff(steps) > _LONGEST_CLOSURE) + 1)
    sizes = np.array([np.sqrt(level[run]).sum() for run in runs])
    kept = np.flatnonzero(sizes >= _LEAST_RUN * sizes.max())
    return int(runs[kept[0]][0]), int(runs[kept[-1]][-1]) + 1


def _group_bands(power: Power | Floats) -> Floats:
    firsts = np.arange(_GROUPS) * power.shape[1] // _GROUPS
    groups: Floats = np.add.reduceat(power, firsts, axis=1).astype(np.float64)
    return groups


def _measure_loudness(power: Power, settings: FeatureSettings) -> Floats:
    """(frames,): the power without pre-emphasis, so that vowels set it and hiss doesn't."""
    return (power @ (1 / settings.emphasis).astype(np.float32)).astype(np.float64)


def _find_trimmed_word(power: Power, is_heard: Bools) -> Bools:
    """A word that was cut out tightly has no background to stand out from. Its bands move."""
    heard = power[is_heard]
    if not 2 * _CLICK < len(heard) < 100:
        return np.zeros_like(is_heard)
    logs = np.log(heard + 1e-6 * heard.max())
    # In noise or a steady tone, frames that don't overlap differ as much as any others.
    slow, fast = 2 * logs.var(axis=0).sum(), ((logs[2:] - logs[:-2]) ** 2).mean(axis=0).sum()
    found: Bools = is_heard & (slow > 1.25 * fast + 1)
    return found


def _smooth(levels: Floats) -> Floats:
    padded = np.concatenate([levels[_SMOOTHING:0:-1], levels, levels[-2 : -2 - _SMOOTHING : -1]])
    smooth: Floats = sliding_window_view(padded, 2 * _SMOOTHING + 1, axis=0).mean(axis=-1)
    return smooth


def _spread(marks: Bools, reach: int) -> Bools:
    spread: Bools = np.convolve(marks, np.ones(2 * reach + 1))[reach : reach + len(marks)] > 0
    return spread


def _slide_max(values: Floats, reach: int) -> Floats:
    """The largest value within `reach` rows of each. Every pass doubles the span covered."""
    largest, covered = values.copy(), 0
    while covered < min(reach, len(values)):
        shift = min(covered + 1, reach - covered)
        largest[shift:] = np.maximum(largest[shift:], largest[:-shift])
        largest[:-shift] = np.maximum(largest[:-shift], largest[shift:])
        covered += shift
    return largest
