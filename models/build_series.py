"""Generates the synthetic samples, and trains the bundled models that go with them.

No real person or genome is behind any of it. Each model is trained on another draw than its
sample, so that `eval` on the sample is a fair test.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import wrap

import numpy as np
from numpy.random import Generator, default_rng

from hmm_tui.formats.text_source import TextSource
from hmm_tui.jobs import store
from hmm_tui.series.frontend.options import SeriesOptions
from hmm_tui.series.frontend.training import train_on_sources
from hmm_tui.series.roles import Roles
from hmm_tui.support.record import Provenance
from hmm_tui.training.recipe import Recipe

MODELS = Path(__file__).parent
SAMPLES = MODELS.parent / "samples"

# Heart rate a minute, movement in g, tilt of the trunk in degrees, and what may come next.
ACTIVITIES = {
    "rest": ((72, 0.12, 24), ("walk", "walk", "cycle")),
    "walk": ((100, 0.42, 8), ("rest", "run", "run", "cycle")),
    "run": ((145, 0.85, 13), ("walk",)),
    "cycle": ((122, 0.36, 30), ("rest", "walk")),
}
# The direction of the hand as a share of the gesture goes by, in turns.
GESTURES = {
    "circle": lambda done: done,
    "wave": lambda done: 0.5 * (np.floor(done * 4) % 2),
    "tick": lambda done: np.where(done < 0.35, -0.15, 0.15),
}


def wearable(random: Generator, seconds: int) -> Iterator[str]:
    yield "time,heart_rate,movement,tilt,activity"
    activity, left, pulse = "rest", 45, 72.0
    for second in range(seconds):
        if left == 0:
            activity, left = random.choice(ACTIVITIES[activity][1]), random.integers(35, 90)
        left -= 1
        target, movement, tilt = ACTIVITIES[activity][0]
        pulse += 0.2 * (target - pulse)
        lost_contact = random.random() < 0.01
        heart_rate = "" if lost_contact else f"{random.normal(pulse, 9):.0f}"
        yield (
            f"{7 + second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},{heart_rate},"
            f"{abs(random.normal(movement, 0.16)):.2f},{random.normal(tilt, 8):.1f},{activity}"
        )


def knee(random: Generator, squats: int) -> Iterator[str]:
    yield "time,knee_angle"
    pieces = [np.zeros(20)]
    for _ in range(squats):
        bend = np.sin(np.linspace(0, np.pi, random.integers(40, 65))) ** 2
        pieces += [random.uniform(75, 105) * bend, np.zeros(random.integers(8, 30))]
    for frame, angle in enumerate(random.normal(np.concatenate(pieces) + 10, 4)):
        yield f"{frame / 20:.2f},{angle:.1f}"


def gestures(random: Generator, count: int) -> Iterator[str]:
    yield "sequence,speed_x,speed_y,gesture"
    for number in range(count):
        name = list(GESTURES)[number % len(GESTURES)]
        done = np.linspace(0, 1, random.integers(16, 28), endpoint=False)
        heading = 2 * np.pi * (GESTURES[name](done ** random.uniform(0.8, 1.25)))
        speeds = random.uniform(0.8, 1.2) * np.column_stack([np.cos(heading), np.sin(heading)])
        for x, y in random.normal(speeds, 0.3):
            yield f"g{number + 1:02},{x:.2f},{y:.2f},{name}"


def dna(random: Generator) -> Iterator[str]:
    yield ">synthetic GC-rich at 1501-2500 and 4001-4800"
    regions = [(1500, 0.4), (1000, 0.62), (1500, 0.38), (800, 0.64), (1200, 0.41)]
    bases = (
        random.choice(list("ACGT"), length, p=np.array([1 - gc, gc, gc, 1 - gc]) / 2)
        for length, gc in regions
    )
    yield from wrap("".join(map("".join, bases)), 70)


def text_of(lines: Iterator[str]) -> str:
    return "".join(line + "\n" for line in lines)


def write_samples(folder: Path) -> None:
    for name, lines in {
        "synthetic-wearable.csv": wearable(default_rng(1), 900),
        "synthetic-knee.csv": knee(default_rng(2), squats=8),
        "synthetic-gestures.csv": gestures(default_rng(3), 24),
        "synthetic-dna.fa": dna(default_rng(4)),
    }.items():
        (folder / name).write_bytes(text_of(lines).encode())


def write_models(folder: Path) -> None:
    def about(description: str) -> Provenance:
        return Provenance(f"{description} (synthetic data)", licence="MIT")

    for name, lines, options in (
        (
            "wearable",
            wearable(default_rng(11), 7200),
            SeriesOptions(
                Roles(label="activity"),
                recipe=Recipe(family="gaussian"),
                provenance=about("Four activities, from a wearable"),
            ),
        ),
        (
            "knee",
            knee(default_rng(12), squats=40),
            SeriesOptions(
                states=2,
                recipe=Recipe(family="gaussian", pooling=0.25, features=()),
                state_names=("straight", "bent"),
                provenance=about("Counts squats, from the knee's angle"),
            ),
        ),
        (
            "gestures",
            gestures(default_rng(13), 90),
            SeriesOptions(
                Roles(class_column="gesture"),
                states=4,
                provenance=about("Tells three hand gestures apart"),
            ),
        ),
    ):
        source = TextSource.of_text(text_of(lines), "a synthetic recording")
        model = train_on_sources([source], options).model
        if name == "knee":  # Its states are plain angles, which a reader can check by eye.
            model = replace(model, schema=replace(model.schema, repetitions=True))
        print(store.save(model, folder / f"{name}.toml", overwrite=True))


if __name__ == "__main__":
    write_samples(SAMPLES)
    write_models(MODELS)
