"""Figures of normalised scores over several tasks: aggregates with intervals, and performance profiles."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.analysis.comparison.benchmark import AGGREGATES, Benchmark
from workbench.analysis.exports.paper import GUIDE, INCHES, Format, Pen, add_legend, render, wrapped


def aggregates_figure(benchmark: Benchmark, width: str, format: Format) -> bytes:
    overall, width = benchmark.overall, width or "column"
    rows, columns = (2, 2) if width == "column" else (1, 4)
    names = [wrapped(each.method, 16 if width == "column" else 26) for each in overall]

    def draw(figure: Figure) -> None:
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
        for axes, (aggregate, title) in zip(grid.flat, AGGREGATES.items(), strict=True):
            for row, each in enumerate(overall):
                found, colour = each.aggregates[aggregate], Pen(each.colour).colour
                if found.interval:
                    axes.fill_betweenx(
                        [row - 0.28, row + 0.28], *found.interval, color=colour, alpha=0.45, linewidth=0
                    )
                axes.vlines(found.value, row - 0.34, row + 0.34, color=colour, linewidth=1.6)
            axes.set_title(title)
            axes.set_yticks(range(len(overall)), names)
            axes.set_ylim(len(overall) - 0.5, -0.5)
            axes.margins(x=0.08)
            axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
            axes.tick_params(axis="y", length=0, labelsize=8)
            axes.spines["left"].set_visible(False)
            axes.grid(axis="x")
        figure.supxlabel("Normalised score", fontsize=8)
        row_inches = 0.08 + 0.13 * max(1 + name.count("\n") for name in names)
        figure.set_size_inches(INCHES[width], 0.2 + rows * (0.45 + row_inches * len(overall)))

    return render(draw, names, format)


def profiles_figure(benchmark: Benchmark, width: str, format: Format) -> bytes:
    pens = {each.method: Pen(each.colour) for each in benchmark.overall}

    def draw(figure: Figure) -> None:
        axes, inches = figure.add_subplot(), INCHES[width or "column"]
        for each in benchmark.overall:
            own, pen = each.profile, pens[each.method]
            if own.band:
                axes.fill_between(
                    own.thresholds, *own.band, step="post", color=pen.colour, alpha=0.15, linewidth=0
                )
            axes.step(own.thresholds, own.shares, where="post", **pen.line)
        axes.axvline(1, **GUIDE)
        axes.set(xlabel="Normalised score, τ", ylabel="Share of runs above τ", ylim=(-0.02, 1.02))
        axes.margins(x=0)
        axes.grid(axis="y")
        figure.set_size_inches(inches, 1.5 + 0.2 * inches + add_legend(figure, pens, inches))

    return render(draw, list(pens), format)
