"""Which plots answer which question about one run: its method, its reward, its device and its faults."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import get_args

from workbench.analysis.curves.shapes import STEPS
from workbench.experiment.language.rewards import RewardKind
from workbench.runs.metrics.catalogue import family_of
from workbench.system.translation import tr

_OF_METHODS = ("tools/used", "tools/calls", "tools/failed", "fgo/masked", "curriculum/given_tokens")
_OF_DEVICES = ("device/memory", "device/use", "speed/tokens", "speed/steps")
_OF_SELF_PLAY = ("eval/elo", "eval/score", "self_play/first_player_score", "self_play/draws")
_BESIDE_ACCURACY = {f"eval/accuracy_{part}/*" for part in ("low", "high", "count")}
_PART = re.compile(rf"reward/({'|'.join(get_args(RewardKind))})(-\d+)?(/.+)?")
_MOST_PARTS = 8


@dataclass(frozen=True)
class Figure:
    """One metric or family, for every seed; or, under a title, several metrics of one run."""

    metrics: tuple[str, ...]
    title: str = ""
    against: str = STEPS


def method_figures(logged: Collection[str]) -> list[Figure]:
    """What a curriculum, tools or tested code add to the usual curves. Nothing, for a run without them."""
    families = {family for name in logged if (family := family_of(name))}
    families -= _BESIDE_ACCURACY
    own = [*sorted(families, key=lambda name: (name.startswith("eval/"), name)), *_OF_METHODS]
    names = [name for name in own if name in families or name in logged]
    if not names:
        return []
    return _filled([*(["eval/accuracy"] if "eval/accuracy" in logged else []), *names], logged)


def reward_figures(logged: Collection[str]) -> list[Figure]:
    """What a sampled response was paid for, and whether that was earned."""
    if "response/length" not in logged:
        return []
    if "reward/judge" in logged:
        both = ("reward/mean", "reward/judge")
        figures = [Figure(both, tr("Reward and judge"), "kl/reference"), Figure(both, tr("Reward and judge"))]
    else:
        figures = [Figure(("reward/mean",), tr("Reward"), "kl/reference")]
    parts = sorted(name for name in logged if _PART.fullmatch(name) and not family_of(name))
    if len(parts) > 1:
        figures.append(Figure(tuple(parts[:_MOST_PARTS]), tr("Parts of the reward")))
    habits = ("response/repetition", "response/diversity", "response/ended")
    if shown := tuple(name for name in habits if name in logged):
        figures.append(Figure(shown, tr("Responses")))
    figures.append(Figure(("response/length",)))
    return figures + [Figure(("kl/reference",))] * (len(figures) % 2)


def self_play_figures(logged: Collection[str]) -> list[Figure]:
    return [Figure((name,)) for name in _OF_SELF_PLAY if name in logged]


def device_figures(logged: Collection[str]) -> list[Figure]:
    return _filled(names, logged) if (names := [name for name in _OF_DEVICES if name in logged]) else []


def evidence_figures(metrics: Iterable[str], logged: Collection[str]) -> list[Figure]:
    names = [name for name in dict.fromkeys(metrics) if name in logged]
    return _filled(names, logged) if names else []


def _filled(names: list[str], logged: Collection[str]) -> list[Figure]:
    """With a main curve in any hole that a grid of two columns would have."""
    spare = [
        name
        for name in ("reward/mean", "kl/reference", "entropy", "loss/total")
        if name in logged and name not in names
    ]
    return [Figure((name,)) for name in names + spare[: len(names) % 2]]
