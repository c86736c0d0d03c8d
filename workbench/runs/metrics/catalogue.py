"""The catalogue of metrics, which plots read so that they need not know the algorithm."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from workbench.runs.metrics import families
from workbench.runs.metrics.metric import Metric
from workbench.system.translation import tr

_SHARED = (
    Metric(
        "reward/mean",
        "Reward",
        "Episode return; a response's score before the KL penalty; for DPO, KTO and reward models, "
        "the margin of chosen over rejected.",
        better="higher",
    ),
    Metric("kl/update", "KL per update", "KL between the policy before and after an update.", "nats"),
    Metric("kl/reference", "KL from reference", "KL from the frozen model, summed over a response.", "nats"),
    Metric("entropy", "Entropy", "Entropy of the acting policy, per action or token.", "nats"),
    Metric("loss/total", "Loss", "The whole loss that the update minimises."),
    Metric("loss/policy", "Policy loss", "The policy's part of the loss."),
    Metric("loss/value", "Value loss", "The critic's squared error.", better="lower"),
    Metric("value/mean", "Value", "The critic's value, or the greatest Q, over visited states."),
    Metric(
        "value/explained_variance",
        "Explained variance",
        "How much of the returns' variance the critic predicts: 1 is all, 0 is none.",
        better="higher",
    ),
    Metric(
        "policy/clip_fraction", "Clip fraction", "The share of probability ratios outside the clip range."
    ),
    Metric("kl/coefficient", "KL coefficient", "Beta, the weight of the KL penalty."),
    Metric("optimiser/gradient_norm", "Gradient norm", "The gradient's length before clipping."),
    Metric("optimiser/learning_rate", "Learning rate", "The step size that the schedule gave."),
    Metric("eval/return", "Evaluation return", "Mean return on fresh episodes.", better="higher"),
    Metric("eval/reward", "Held-out reward", "Mean reward on held-out rows.", better="higher"),
    Metric(
        "eval/accuracy",
        "Held-out accuracy",
        "The share of held-out problems solved from the bare prompt (pass@1), "
        "or of held-out pairs ranked as they were labelled.",
        better="higher",
    ),
)

_FAMILIES = [
    import_module(f"{families.__name__}.{module.name}") for module in iter_modules(families.__path__)
]
CATALOGUE = {
    metric.name: metric
    for metrics in (_SHARED, *(family.METRICS for family in _FAMILIES))
    for metric in metrics
}
_FAMILY_NAMES = [name for name in CATALOGUE if name.endswith("/*")]


def look_up(name: str) -> Metric:
    """The catalogue's entry, its family's, or a bare one for a name such as a reward's part."""
    if name not in CATALOGUE and (family := family_of(name)):
        label = f"{CATALOGUE[family].label}: {name.removeprefix(family[:-1])}"
        return replace(CATALOGUE[family], name=name, label=label)
    return CATALOGUE.get(name) or Metric(name, name, "")


def label_of(name: str) -> str:
    """A metric's label in the window's language."""
    if name not in CATALOGUE and (family := family_of(name)):
        return f"{label_of(family)}: {name.removeprefix(family[:-1])}"
    return tr(CATALOGUE[name].label) if name in CATALOGUE else name


def family_of(name: str) -> str | None:
    """A family, such as `curriculum/success/*`, stands for the metrics whose names begin as its does."""
    return next((each for each in _FAMILY_NAMES if name != each and name.startswith(each[:-1])), None)


def with_families(names: Iterable[str]) -> set[str]:
    return {each for name in names for each in (name, family_of(name)) if each}


def main_metrics(kind: str) -> tuple[str, str, str, str]:
    """Reward, KL, entropy and loss, as a run of this kind logs them."""
    return "reward/mean", "kl/reference" if kind == "language" else "kl/update", "entropy", "loss/total"
