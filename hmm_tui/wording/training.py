"""What training chose and why it stopped: the facts, and the sentences that state them."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple


class ModelName(NamedTuple):
    family: str  # a template that may quote the settings, such as "mixtures of {components} ..."
    settings: Mapping[str, Any]  # the fields of the recipe that are worth telling


class Reason(Enum):
    """Why the family was taken with no comparison of models."""

    COUNTS = auto()
    OVERDISPERSED = auto()
    UNDERDISPERSED = auto()
    SMOOTH = auto()
    OUTLIERS = auto()


class FeatureReason(Enum):
    """Why training without labels fitted features, and not the input itself."""

    TREND = auto()
    SEQUENCES = auto()


class Comparison(NamedTuple):
    """The chosen model against the simplest. The figures are held-out accuracies, or else BICs."""

    simplest: ModelName
    by_accuracy: bool
    chosen_figure: float
    simplest_figure: float
    is_more_accurate: bool = False  # beyond chance


class Choice(NamedTuple):
    model: ModelName
    reason: Reason | None = None
    comparison: Comparison | None = None
    smoothed_start_cost: float = 0.0  # of log-likelihood
    emission_weight: float = 1.0
    calibrated: tuple[float, float] | None = None  # held out: the mean posterior, and the accuracy
    feature_reason: FeatureReason | None = None


_SETTINGS = {
    "covariance": "{model} with {covariance} covariance",
    "pooling": "{model} ({pooling:.0%} of the variance pooled)",
    "unlabelled_weight": "{model} and a weight of {unlabelled_weight:g} for unlabelled frames",
    "topology": "{model}, {topology}",
    "features": "{model}, on the features {features}",
    "min_stay": "{model}, with stays of {min_stay:,} frames or more",
}
_REASONS = {
    Reason.COUNTS: "The values are counts whose local variance is near their mean.",
    Reason.OVERDISPERSED: "The values are whole numbers, but vary far more than Poisson counts.",
    Reason.UNDERDISPERSED: "The values are whole numbers, but vary far less than Poisson counts.",
    Reason.SMOOTH: "The values are whole numbers, but change smoothly, as counts don't.",
    Reason.OUTLIERS: "Single Gaussians would spend a state on outliers.",
}
_FEATURE_REASONS = {
    FeatureReason.TREND: (
        "Some values drift like a price or a running total, and states of those would only tell "
        "early from late, so their changes were fitted."
    ),
    FeatureReason.SEQUENCES: (
        "States of the raw values only told the sequences apart, so each sequence was standardised."
    ),
}
_UNDO_FEATURES = "To fit the values as they are, give the features 'none'."
_WEIGHTED = "Neighbouring frames repeat their evidence, so emissions get a weight of {weight:g}."
_CALIBRATED = (
    "Confidence is calibrated: held-out posteriors averaged {posterior:.1%}, and {accuracy:.1%} of "
    "those frames were right."
)
_SMOOTHED_START = (
    "No state is ruled out as the first of a new sequence, which scores this data {cost:.2f} "
    "below the maximum log-likelihood."
)
_LEAST_COST = 0.005  # any less would be printed as 0.00


def describe_choice(choice: Choice) -> str:
    model = name_model(choice.model)
    template, values = "{model}.", dict[str, Any]()
    if comparison := choice.comparison:
        template = _comparison_template(choice.model, comparison)
        values = {
            "simplest": name_model(comparison.simplest),
            "chosen": comparison.chosen_figure,
            "other": comparison.simplest_figure,
            "gain": comparison.simplest_figure - comparison.chosen_figure,
        }
    sentences = [template.format(model=model[0].upper() + model[1:], **values)]
    if choice.reason:
        sentences.append(_REASONS[choice.reason])
    if choice.feature_reason:
        sentences += [_FEATURE_REASONS[choice.feature_reason], _UNDO_FEATURES]
    if choice.emission_weight != 1:
        sentences.append(_WEIGHTED.format(weight=choice.emission_weight))
    if figures := choice.calibrated:
        sentences.append(_CALIBRATED.format(posterior=figures[0], accuracy=figures[1]))
    if choice.smoothed_start_cost > _LEAST_COST:
        sentences.append(_SMOOTHED_START.format(cost=choice.smoothed_start_cost))
    return " ".join(sentences)


def name_model(name: ModelName) -> str:
    model = name.family.format(**name.settings)
    for setting, template in _SETTINGS.items():
        if setting in name.settings:
            model = template.format(model=model, **name.settings)
    return model


def describe_stop(log_likelihoods: tuple[float, ...], *, converged: bool) -> str:
    count = len(log_likelihoods)
    if count == 1:
        return (
            "Converged after 1 iteration." if converged else "Stopped at the limit of 1 iteration."
        )
    if converged:
        template = "Converged after {count} iterations."
        return template.format(count=count)
    template = (
        "Stopped at the limit of {count} iterations, with the log-likelihood moving by {gain:+.2g}."
    )
    return template.format(count=count, gain=log_likelihoods[-1] - log_likelihoods[-2])


def _comparison_template(chosen: ModelName, comparison: Comparison) -> str:
    # A BIC here is of short runs on a sample, so it is never quoted as the finished model's.
    if not comparison.by_accuracy:
        if chosen == comparison.simplest:
            return "{model}: nothing richer had a lower BIC."
        return "{model}: in short runs, BIC was {gain:,.0f} lower than for {simplest}."
    if chosen == comparison.simplest:
        return "{model}: nothing richer did clearly better (held-out accuracy {chosen:.1%})."
    if comparison.is_more_accurate:
        return "{model}: held-out accuracy is {chosen:.1%}, against {other:.1%} for {simplest}."
    return (
        "{model}: held-out accuracy is {chosen:.1%}, "
        "and held-out data is likelier than under {simplest}."
    )
