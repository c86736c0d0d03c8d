"""What a plot is asked to show: traces, markers at steps, and rules at heights."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from PySide6.QtGui import QColor

from workbench.analysis.curves.bands import Membership
from workbench.analysis.curves.shapes import STEPS
from workbench.analysis.statistics.estimates import Centre
from workbench.runs.metrics.log import Curve


@dataclass(frozen=True, eq=False)
class Trace:
    label: str
    colour: QColor
    curves: tuple[Curve, ...]
    """One is drawn over its faint raw line; several as their centre over a bootstrap band."""
    bold: bool = True
    dashed: bool = False
    across: tuple[Curve, ...] = ()
    """In a panel against another metric, that metric's curve for each of `curves`."""
    branch: float | None = None
    """The step at which it was forked. What it inherited is drawn faint."""
    metric: str = ""
    """Its own metric, in a panel of several."""
    membership: Membership = field(default_factory=Membership)
    role: Literal["line", "dots", "behind"] = "line"
    """Dots are not joined. What is behind, such as an earlier run, is drawn first and has no raw line."""

    def fingerprint(self) -> tuple[object, ...]:
        """Equal for two traces that are drawn the same. Curves count by identity, which is fast."""
        curves = map(id, self.curves + self.across)
        look = self.colour, self.bold, self.dashed, self.role
        return self.label, look, self.branch, self.membership, *curves


@dataclass(frozen=True)
class Marker:
    """A flag at a step. Its text shows when the pointer is near."""

    step: float
    text: str
    tone: Literal["accent", "warning", "danger"] = "warning"


@dataclass(frozen=True)
class Rule:
    """A labelled line across the plot. A goal is always in view, and any other unless it is far away."""

    height: float
    text: str = ""
    tone: Literal["", "accent", "success"] = ""
    is_goal: bool = True


@dataclass(frozen=True)
class Panel:
    """What one plot is to show."""

    metric: str
    traces: Sequence[Trace]
    why_empty: str = ""
    caption: str = ""
    markers: Sequence[Marker] = ()
    against: str = STEPS
    """STEPS, SECONDS or another metric's name."""
    title: str = ""
    """In place of the metric's label."""
    legend: bool = False
    centre: Centre = "iqm"
    threshold: float | None = None
    """A height at which to rule a line."""
    rules: Sequence[Rule] = ()
    filled: bool = False
    """Whether the area under its bold line is tinted."""
    task: str = ""
    """Plots of different tasks do not share their span, as one may train far longer than another."""

    @property
    def axis(self) -> str:
        """Panels with the same axis share their span and crosshair."""
        return f"{self.against} {self.task}".rstrip()

    @property
    def key(self) -> tuple[str, str, str]:
        """Panels with the same key share their scale."""
        return self.metric, self.axis, self.title
