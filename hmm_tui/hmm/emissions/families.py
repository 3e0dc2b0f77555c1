"""The emission families by the names that model files and options use."""

from hmm_tui.hmm.emissions.autoregressive import Autoregressive
from hmm_tui.hmm.emissions.base import Emission
from hmm_tui.hmm.emissions.categorical import Categorical
from hmm_tui.hmm.emissions.gaussian import Gaussian
from hmm_tui.hmm.emissions.mixture import GaussianMixture
from hmm_tui.hmm.emissions.poisson import Poisson
from hmm_tui.support.record import Record

_REGISTERED: list[type[Emission]] = [
    Categorical,
    Gaussian,
    GaussianMixture,
    Poisson,
    Autoregressive,
]
FAMILIES = {family.kind: family for family in _REGISTERED}
DEFAULT_FAMILY = Gaussian.kind


def emission_from(record: Record) -> Emission:
    kind = record.value("kind", str)
    if kind not in FAMILIES:
        raise record.refuse("kind", f"is {kind!r}, not one of {', '.join(FAMILIES)}")
    return FAMILIES[kind].from_record(record)
