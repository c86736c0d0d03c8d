"""The main curves that a log lacks, worked out from those that it has."""

import re
from dataclasses import replace
from functools import reduce

import numpy as np

from workbench.runs.importers.log import Log
from workbench.runs.importers.names import by_meaning
from workbench.runs.metrics.log import Curve

_KLS_PER_TOKEN = ("kl", "actor_kl_loss", "critic_kl", "actor_reward_kl_penalty")
_VERL_SCORES = (
    ("eval/accuracy", re.compile(r"val-core/.+/acc/mean@\d+")),
    ("eval/reward", re.compile(r"val-core/.+/(?:reward|score)/mean@\d+|(?:val/)?test_score/.+")),
)


def add_derived(log: Log) -> None:
    _add_loss(log)
    _add_kl(log)
    for ours, pattern in _VERL_SCORES:
        # Of several datasets, none stands for the whole.
        if len(found := list(filter(pattern.fullmatch, log.curves))) == 1:
            log.curves.setdefault(ours, log.curves[found[0]])


def _add_kl(log: Log) -> None:
    ours, names = "kl/reference" if log.kind == "language" else "kl/update", by_meaning(log.curves)
    theirs = next((names[name] for name in _KLS_PER_TOKEN if name in names), None)
    if ours in log.curves or theirs is None:
        return
    if log.kind == "language" and (length := log.curves.get("response/length")):
        kl = log.curves[theirs]
        log.curves[ours] = replace(kl, values=kl.values * np.interp(kl.steps, length.steps, length.values))
        log.note("Its KL is per token, so kl/reference is that times the mean length of a response.")
    else:
        log.curves[ours] = log.curves.pop(theirs)


def _add_loss(log: Log) -> None:
    """CleanRL, Spinning Up and verl log only the parts of their loss."""
    curves, names = log.curves, by_meaning(log.curves)
    parts: dict[str, float] = {name: 1.0 for name in ("loss/policy", "loss/value") if name in curves}
    if "loss/total" in curves or not parts:
        return
    if "loss/value" in parts:
        parts["loss/value"] = log.settings.get("vf_coef", 1.0)
    if "entropy" in curves and log.settings.get("ent_coef"):
        parts["entropy"] = -log.settings["ent_coef"]
    if "actor_kl_loss" in names and "kl/coefficient" in curves:
        parts[names["actor_kl_loss"]] = float(curves["kl/coefficient"].values[-1])
    if not len(steps := reduce(np.intersect1d, (curves[name].steps for name in parts))):
        parts = dict([next(iter(parts.items()))])
        steps = curves[next(iter(parts))].steps
    at = {name: np.searchsorted(curves[name].steps, steps) for name in parts}
    values = np.sum([weight * curves[name].values[at[name]] for name, weight in parts.items()], axis=0)
    first = next(iter(parts))
    curves["loss/total"] = Curve(steps, values, curves[first].seconds[at[first]])
    terms = (name if weight == 1 else f"{weight:g} × {name}" for name, weight in parts.items())
    log.note("It logs no whole loss, so loss/total is {sum}.", sum=" + ".join(terms).replace("+ -", "- "))
