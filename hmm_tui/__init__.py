"""A workbench for hidden Markov models that says why.

Each name is imported when first used, so that a command loads only what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from hmm_tui.analysis.decoding import Decoding as Decoding
    from hmm_tui.analysis.explanation import explain as explain
    from hmm_tui.bio.genes.training import find_genes as find_genes
    from hmm_tui.bio.genes.training import train_gene_model as train_gene_model
    from hmm_tui.bio.profiles.building import train_profile as train_profile
    from hmm_tui.hmm.emissions.autoregressive import Autoregressive as Autoregressive
    from hmm_tui.hmm.emissions.base import GAP as GAP
    from hmm_tui.hmm.emissions.categorical import Categorical as Categorical
    from hmm_tui.hmm.emissions.gaussian import Gaussian as Gaussian
    from hmm_tui.hmm.emissions.mixture import GaussianMixture as GaussianMixture
    from hmm_tui.hmm.emissions.poisson import Poisson as Poisson
    from hmm_tui.hmm.live import LiveDecoder as LiveDecoder
    from hmm_tui.hmm.model import HMM as HMM
    from hmm_tui.jobs.store import load as load
    from hmm_tui.jobs.store import save as save
    from hmm_tui.series.frontend.python_training import train_series as train_series
    from hmm_tui.speech.evaluation import evaluate_recogniser as evaluate_recogniser
    from hmm_tui.speech.training import train_recogniser as train_recogniser
    from hmm_tui.support.errors import InputError as InputError
    from hmm_tui.text.model import train_tagger as train_tagger
    from hmm_tui.training.recipe import Recipe as Recipe
    from hmm_tui.training.train import train_hmm as train_hmm
    from hmm_tui.views.reason import reason as reason

_NAMES_IN = {
    "analysis.decoding": ["Decoding"],
    "analysis.explanation": ["explain"],
    "bio.profiles.building": ["train_profile"],
    "bio.genes.training": ["find_genes", "train_gene_model"],
    "views.reason": ["reason"],
    "hmm.emissions.autoregressive": ["Autoregressive"],
    "hmm.emissions.base": ["GAP"],
    "hmm.emissions.categorical": ["Categorical"],
    "hmm.emissions.gaussian": ["Gaussian"],
    "hmm.emissions.mixture": ["GaussianMixture"],
    "hmm.emissions.poisson": ["Poisson"],
    "support.errors": ["InputError"],
    "hmm.model": ["HMM"],
    "training.recipe": ["Recipe"],
    "training.train": ["train_hmm"],
    "hmm.live": ["LiveDecoder"],
    "jobs.store": ["load", "save"],
    "series.frontend.python_training": ["train_series"],
    "speech.training": ["train_recogniser"],
    "speech.evaluation": ["evaluate_recogniser"],
    "text.model": ["train_tagger"],
}
_HOMES = {name: module for module, names in _NAMES_IN.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hmm_tui' has no attribute '{name}'")
    found = globals()[name] = getattr(import_module(f"hmm_tui.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return ["__version__", *__all__]
