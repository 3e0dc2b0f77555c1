"""The stated limits, all far above real use, and the refusal of work that can't fit in memory."""

from contextlib import suppress
from pathlib import Path

from hmm_tui.support.errors import InputError

# Models
MAX_STATES = 1_000  # with a full table of transitions
MAX_SPARSE_STATES = 100_000  # where most transitions are 0
MAX_EDGES = 10_000_000  # the transitions of such a model that aren't 0
MAX_TAGS = 1_000
MAX_TRIGRAM_TAGS = 150  # a step costs tags³
MAX_SYMBOLS = 1_000_000
MAX_COMPONENTS = 256  # of a mixture that is to be trained
MAX_LAGS = 100  # earlier frames that an autoregressive state reads
MAX_WINDOW = 100_000  # frames, of a rolling feature
MAX_PROFILE_POSITIONS = 20_000  # match states
MAX_PARAMETER = 1e100  # so that no square, nor any sum of them, overflows
MAX_MODEL_BYTES = 2**31  # unpacked
MAX_NAME_CHARACTERS = 60

# Input
MAX_LINE_CHARACTERS = 100_000_000  # a genome or a book may be one line
MAX_CELL_CHARACTERS = 131_072
MAX_SENTENCE_TOKENS = 10_000  # text that runs on with no stop is cut here
MAX_OBSERVATION = 1e45  # so that the variance of any observations is below MAX_PARAMETER
MAX_COUNT = 2**53  # the last float before whole numbers are skipped
MIN_GENOME_BASES = 20_000  # to train a gene model; with fewer, there are too few genes

# Jobs
MAX_BEST_PATHS = 1_000
MAX_BEST_PATH_FRAMES = 200_000_000  # paths × the frames of one sequence
MAX_EXPORTED_CELLS = 20_000  # of a trellis
MAX_FORECAST_STEPS = 10_000
MAX_LAG = 100_000  # frames, in live decoding

# Speech
MIN_SAMPLE_RATE = 8_000
MAX_SAMPLE_RATE = 768_000
MAX_AUDIO_HOURS = 10
MAX_WORDS = 1_000  # that a recogniser knows
MAX_WORD_SECONDS = 60  # of sound, in a recording that is taken as one word
MAX_ALIGNED_MINUTES = 20  # of sound

# The app
MAX_TYPED_FRAMES = 10_000
MAX_TYPED_CHARACTERS = 2_000_000
MAX_EDITED_PROBABILITIES = 2_000

_TOO_SMALL_TO_CHECK = 2**28
# A container's cap, in cgroup v2 and v1. The machine's free memory doesn't show it.
_CAP_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def require_memory(needed: int, job: str, *details: object) -> None:
    """Call it before allocating `needed` bytes. `job` is a template for the `details`."""
    if needed < _TOO_SMALL_TO_CHECK:
        return
    free = _free_memory()
    if needed > free:
        raise InputError(
            f"This needs {needed / 1e9:.1f} GB of memory ({job.format(*details)}), and "
            f"{free / 1e9:.1f} GB is free. Split the input, or use a smaller model."
        )


def _free_memory() -> int:
    import psutil

    free: int = psutil.virtual_memory().available
    for name in _CAP_FILES:
        with suppress(OSError, ValueError):  # With no cap, it is absent or says "max".
            free = min(
                free, max(int(Path(name).read_bytes()) - psutil.Process().memory_info().rss, 0)
            )
    return free
