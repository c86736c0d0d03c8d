"""The look of every figure: a paper's widths, 8-point type, and lines that differ in more than colour."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from workbench.analysis.exports.fonts import fonts_for
from workbench.analysis.exports.plain_text import printable
from workbench.runs.metrics.catalogue import look_up

Format = Literal["png", "svg", "pdf"]

INCHES = {"column": 3.4, "page": 7.0}
GUIDE: dict[str, Any] = {"color": "#777777", "linewidth": 0.6, "linestyle": (0, (4, 3)), "zorder": 1}
"""For a line at a score to reach."""
MOST_IN_LEGEND = 28

_OKABE_ITO = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_DASHES = ("-", "--", ":", "-.")
_STYLE: dict[str, Any] = {
    "font.size": 8,
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.titlesize": 8,
    "axes.titlepad": 4,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "savefig.dpi": 300,
    # Text stays text, and in a PDF is not of Type 3, which publishers refuse.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "workbench",
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Pen:
    """How the group at this place in the palette is drawn. Its marker tells it apart in grey, too."""

    place: int

    @property
    def colour(self) -> str:
        return _OKABE_ITO[self.place % len(_OKABE_ITO)]

    @property
    def line(self) -> dict[str, Any]:
        return {
            "color": self.colour,
            "linestyle": _DASHES[self.place // len(_OKABE_ITO) % len(_DASHES)],
            "linewidth": 1.2,
            "marker": _MARKERS[self.place % len(_MARKERS)],
            "markersize": 3.6,
            "markeredgecolor": "white",
            "markeredgewidth": 0.4,
            # Evenly along the line, and staggered so that lines which coincide all show.
            "markevery": (0.035 * (self.place % len(_MARKERS)), 0.2),
            "zorder": 3,
        }


def render(draw: Callable[[Figure], None], texts: Sequence[str], format: Format) -> bytes:
    # The default style comes first, so that a user's own settings, such as TeX, change nothing.
    with style.context(["default", _STYLE | {"font.family": fonts_for(printable("".join(texts)))}]):
        draw(figure := Figure(layout=ConstrainedLayoutEngine(wspace=0.05, hspace=0.05)))
        figure.savefig(content := io.BytesIO(), format=format, metadata=_UNDATED.get(format))
    return content.getvalue()


def add_legend(figure: Figure, pens: dict[str, Pen], width: float) -> float:
    """Returns the inches of height that it needs."""
    shown = list(pens.items())[:MOST_IN_LEGEND]
    names = [wrapped(name, int(14 * width)) for name, _ in shown]
    lines = [Line2D([], [], **pen.line) for _, pen in shown]
    for line in lines:
        line.set_markevery(None)
    if len(pens) > MOST_IN_LEGEND:
        names.append(f"and {len(pens) - MOST_IN_LEGEND} more")
        lines.append(Line2D([], [], linestyle=""))
    for columns in range(min(7, len(names)), 0, -1):
        legend = figure.legend(lines, names, loc="outside upper center", ncols=columns, frameon=False)
        box = legend.get_window_extent()
        if box.width / figure.dpi <= width or columns == 1:
            break
        legend.remove()
    return box.height / figure.dpi


def metric_title(name: str) -> str:
    if name == "reward/mean":  # A figure stands alone, and a reader would take "Reward" for the evaluation.
        return "Training reward"
    metric = look_up(name)
    return printable(f"{metric.label} ({metric.unit})" if metric.unit else metric.label)


def wrapped(text: str, letters: int) -> str:
    # Chinese letters are twice as wide.
    width = letters // 2 if sum(ord(letter) > 0x2E80 for letter in text) > letters // 4 else letters
    lines = textwrap.wrap(printable(text), width)
    # What sets a name apart is often at its end.
    return "\n".join(lines if len(lines) <= 4 else [*lines[:2], f"…{lines[-2]}", lines[-1]])
