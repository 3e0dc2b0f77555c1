"""Where the bundled files and the user's own files are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent

BUNDLED_MODELS = _ROOT / "models"
SAMPLES = _ROOT / "samples"


def sample_path(name: str) -> Path:
    return SAMPLES / name


def expand_home(path: str | os.PathLike[str]) -> Path:
    """Windows' shells leave `~` to the program, as every shell does inside quotes."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for ~nobody)


def user_folder() -> Path:
    """Holds saved models, settings and unsaved corrections. It may not exist yet."""
    if chosen := os.environ.get("HMM_TUI_HOME"):
        return expand_home(chosen)
    import platformdirs

    return platformdirs.user_data_path("hmm-tui", appauthor=False)


def saved_models_folder() -> Path:
    return user_folder() / "models"
