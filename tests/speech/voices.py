"""Made-up words from a formant synthesiser, so that the tests need no recordings."""

import numpy as np
import soundfile

# The first two formants, in Hz, at the start, the middle and the end of each word.
WORDS = {
    "một": [(300, 900), (550, 900), (500, 1700)],
    "hai": [(800, 1300), (750, 1400), (330, 2300)],
    "bật đèn": [(300, 2300), (700, 1800), (320, 800)],
}


def say(word, take=0, rate=8000):
    """The same take is the same sound at any rate."""
    random = np.random.default_rng([take, list(WORDS).index(word)])
    seconds, pitch = random.uniform(0.3, 0.45), random.uniform(105, 140)
    done = np.arange(round(seconds * rate)) / (seconds * rate)
    targets = np.array(WORDS[word]) * random.uniform(0.96, 1.04, 2)
    formants = [np.interp(done, [0, 0.5, 1], track) for track in targets.T]
    harmonics = np.arange(pitch, 3900, pitch)[:, None]
    gains = sum(1 / (1 + ((harmonics - formant) / 90) ** 2) for formant in formants)
    samples = (gains * np.sin(2 * np.pi * harmonics * done * seconds)).sum(axis=0)
    samples *= np.sin(np.pi * done) ** 0.5
    return 0.5 * samples / np.abs(samples).max()


def hiss(seconds, level=0.002, rate=8000):
    return np.random.default_rng(1).normal(0, level, round(seconds * rate))


def say_string(words, pause=0.15):
    """The samples at 8 kHz, and each word's start and end."""
    parts, times, now = [hiss(pause)], [], pause
    for take, word in enumerate(words, 20):
        parts += [say(word, take), hiss(pause)]
        times.append((now, now + len(parts[-2]) / 8000))
        now = times[-1][1] + pause
    return np.concatenate(parts), times


def write(path, samples, rate=8000, subtype=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, subtype)
    return path


def write_words(folder, takes=range(5)):
    for word in WORDS:
        for take in takes:
            write(folder / word / f"{take}.wav", say(word, take))
    return folder
