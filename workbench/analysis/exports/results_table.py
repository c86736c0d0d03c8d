"""The table of algorithms by tasks, as CSV, Markdown or LaTeX."""

import csv
import html
import io
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from workbench.analysis.comparison.benchmark import Benchmark
from workbench.analysis.comparison.verdicts import CENTRES
from workbench.analysis.exports.plain_text import as_cell, printable
from workbench.analysis.statistics.estimates import Estimate
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr

_COLUMNS_ON_A_PAGE = 4
# pdflatex drops these letters, and a group's name may have them from a setting such as "GAE λ".
_SYMBOLS = (
    "α=alpha β=beta γ=gamma δ=delta ε=varepsilon ζ=zeta η=eta θ=theta ι=iota κ=kappa λ=lambda μ=mu ν=nu "
    "ξ=xi π=pi ρ=rho σ=sigma τ=tau υ=upsilon φ=varphi χ=chi ψ=psi ω=omega Γ=Gamma Δ=Delta Θ=Theta Λ=Lambda "
    "Ξ=Xi Π=Pi Σ=Sigma Φ=Phi Ψ=Psi Ω=Omega ≤=leq ≥=geq ≈=approx ∞=infty"
)
_LATEX = {each: rf"\{each}" for each in "{}$&#_%"} | {
    **{each[0]: rf"$\{each[2:]}$" for each in _SYMBOLS.split()},
    "−": "$-$",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "…": r"\dots{}",
    "†": r"$\dagger$",
    # After the end of a row, LaTeX would take these for its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


@dataclass(frozen=True)
class Figure:
    """One cell's numbers, written to the same decimal place as the others in its column."""

    estimate: Estimate
    decimals: int
    is_best: bool = False
    is_clearly_best: bool = False

    @property
    def value(self) -> str:
        return self._written(self.estimate.value)

    @property
    def interval(self) -> str:
        return f"[{', '.join(map(self._written, self.estimate.interval))}]" if self.estimate.interval else ""

    def __str__(self) -> str:
        return f"{self.value}{'†' * self.is_clearly_best} {self.interval}".strip()

    def _written(self, value: float) -> str:
        return f"{value:z.{self.decimals}f}" if abs(value) < 1e9 else f"{value:.3g}"


@dataclass(frozen=True)
class ScoreColumn:
    title: str
    figures: Sequence[Figure | None]
    """One for each method, or None where it has no score."""


def score_columns(benchmark: Benchmark) -> list[ScoreColumn]:
    """One for each task, and then the IQM over all of them."""
    columns = []
    for task in benchmark.tasks:
        cells = [benchmark.cells.get((method, task)) for method in benchmark.methods]
        cells = [cell if cell and cell.scored.estimate.count else None for cell in cells]
        decimals = _decimals([cell.scored.estimate.value for cell in cells if cell])
        figures = [
            Figure(cell.scored.estimate, decimals, cell.is_best, cell.is_clearly_best) if cell else None
            for cell in cells
        ]
        columns.append(ScoreColumn(task, figures))
    if benchmark.overall:
        values = [each.aggregates["iqm"].value for each in benchmark.overall]
        figures = [
            Figure(own, 2, own.value == max(values) > min(values)) if own else None
            for own in map(benchmark.overall_iqm, benchmark.methods)
        ]
        columns.append(ScoreColumn(tr("Normalised IQM"), figures))
    return columns


def caption(benchmark: Benchmark) -> list[str]:
    """What a reader needs to know of the numbers, in sentences."""
    comparison, cells = benchmark.comparison, benchmark.cells.values()
    counts = sorted({cell.scored.estimate.count for cell in cells} - {0}) or [0]
    words = {"metric": label_of(comparison.metric), "centre": tr(CENTRES[comparison.centre])}
    if not counts[-1]:
        sentences = [tr("No run has a score yet.")]
    elif counts[-1] < 2:
        sentences = [tr("{metric} at the end of training, from one run each.", **words)]
    else:
        runs = f"{counts[0]}–{counts[-1]}" if counts[1:] else counts[0]
        sentences = [
            tr(
                "{metric} at the end of training: {centre} of {runs} runs, with the 2.5th and 97.5th "
                "percentiles of a bootstrap.",
                runs=runs,
                **words,
            )
        ]
    if any(cell.is_clearly_best for cell in cells):
        sentences.append(tr("† marks a score that is clearly better than every other on its task."))
    return sentences


def as_csv(benchmark: Benchmark) -> str:
    """Numbers stay numbers, with all their digits, so each task has four columns."""
    columns, writer = (
        score_columns(benchmark),
        csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC),
    )
    parts = ("", " low", " high", " runs")
    writer.writerow(["algorithm", *(as_cell(_line(each.title) + it) for each in columns for it in parts)])
    for row, method in enumerate(benchmark.methods):
        cells: list[object] = [as_cell(_line(method))]
        for figure in (column.figures[row] for column in columns):
            found = figure.estimate if figure else None
            cells += [found.value, *(found.interval or ("", "")), found.count] if found else ["", "", "", 0]
        writer.writerow(cells)
    # Without the byte-order mark, Excel reads UTF-8 as the machine's own code page.
    return text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"


def as_markdown(benchmark: Benchmark) -> str:
    def written(figure: Figure) -> str:
        value = f"**{figure.value}**" if figure.is_best else figure.value
        return f"{value}{'†' * figure.is_clearly_best} {figure.interval}".strip()

    columns = score_columns(benchmark)
    heading, *rows = _rows(benchmark, columns, _markdown, written, "–")
    lines = [f"| {' | '.join(row)} |" for row in (heading, [":--", *["--:"] * len(columns)], *rows)]
    return "\n".join([*lines, "", _markdown(_whole_caption(benchmark)), ""])


def as_latex(benchmark: Benchmark) -> str:
    def written(figure: Figure) -> str:
        value = rf"\mathbf{{{figure.value}}}" if figure.is_best else figure.value
        dagger = r"^\dagger" * figure.is_clearly_best
        return f"${value}{dagger}$" + (rf" {{\scriptsize ${figure.interval}$}}" if figure.interval else "")

    columns = score_columns(benchmark)
    float_name = "table*" if len(columns) > 1 else "table"
    lines = [
        "% The rules are those of booktabs, or plain lines without it.",
        rf"\begin{{{float_name}}}[t]",
        "".join(rf"\providecommand{{\{name}rule}}{{\hline}}" for name in ("top", "mid", "bottom")),
        r"\centering\small",
        rf"\caption{{{_latex(_whole_caption(benchmark))}}}",
    ]
    each = math.ceil(len(columns) / math.ceil(len(columns) / _COLUMNS_ON_A_PAGE))
    for start in range(0, len(columns), each):
        part = columns[start : start + each]
        heading, *rows = (rf"{' & '.join(row)} \\" for row in _rows(benchmark, part, _latex, written, "--"))
        lines += [r"\smallskip", rf"\begin{{tabular}}{{l{'c' * len(part)}}}", r"\toprule", heading]
        lines += [r"\midrule", *rows, r"\bottomrule", r"\end{tabular}\par"]
    return "\n".join([*lines, rf"\end{{{float_name}}}", ""])


TABLE_FORMATS = {".csv": as_csv, ".md": as_markdown, ".tex": as_latex}


def _rows(
    benchmark: Benchmark,
    columns: Sequence[ScoreColumn],
    escaped: Callable[[str], str],
    written: Callable[[Figure], str],
    missing: str,
) -> list[list[str]]:
    rows = [[tr("Algorithm"), *(escaped(column.title) for column in columns)]]
    for row, method in enumerate(benchmark.methods):
        figures = [column.figures[row] for column in columns]
        rows.append([escaped(method), *(written(figure) if figure else missing for figure in figures)])
    return rows


def _whole_caption(benchmark: Benchmark) -> str:
    """The warnings go with the table, which may be all that its reader sees."""
    sentences = caption(benchmark)
    if any(cell.is_best for cell in benchmark.cells.values()):
        sentences.insert(1, tr("The best is bold."))
    if benchmark.scales:
        sentences += [tr("Scores are normalised as follows."), *benchmark.scale_sentences]
    return " ".join([*sentences, *benchmark.notes, *benchmark.comparison.warnings])


def _decimals(values: Sequence[float]) -> int:
    """For three digits of a typical value, or four from 100 up."""
    size = median([abs(value) for value in values if value] or [1])
    return 1 if 100 <= size < 1000 else min(8, max(0, 2 - math.floor(math.log10(size))))


def _line(text: str) -> str:
    return " ".join(printable(text).split())


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", html.escape(_line(text), quote=False))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in _line(text)).replace("--", "-{}-")
