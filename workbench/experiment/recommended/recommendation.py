"""A recommendation: values for some settings, and the reason for each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.experiment.recommended.facts import Facts
from workbench.system.errors import Problem


@dataclass(frozen=True)
class Advice:
    reason: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """By dotted key. Without any, it is a remark."""


@dataclass(frozen=True)
class Recommendation:
    advice: tuple[Advice, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The defaults that the advice builds on, and so puts back where it has no value of its own."""
    facts: Facts = field(default_factory=Facts)
    missing: tuple[Problem, ...] = ()
    """What cannot be recommended, and the user has to supply."""

    @property
    def advised(self) -> dict[str, Any]:
        return {key: value for advice in self.advice for key, value in advice.values.items()}

    @property
    def values(self) -> dict[str, Any]:
        """None leaves a setting out."""
        return {**self.defaults, **self.advised}

    def reason_for(self, key: str) -> str:
        return next((advice.reason for advice in self.advice if key in advice.values), "")

    def plus(self, reason: str, values: Mapping[str, Any] | None = None) -> "Recommendation":
        """These values replace earlier ones. Advice that loses all of its values goes."""
        values, earlier = values or {}, []
        for advice in self.advice:
            left = {key: value for key, value in advice.values.items() if key not in values}
            if left or not advice.values:
                earlier.append(Advice(advice.reason, left))
        return replace(self, advice=(*earlier, Advice(reason, values)))
