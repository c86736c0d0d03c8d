import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tests.support.driving import press, until, wait
from workbench.runs.metrics.log import Curve
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.panels import family_panel, metrics_panel
from workbench.ui.plots.trace import Marker, Panel, Rule, Trace
from workbench.ui.widgets.theme import DARK, LIGHT


@pytest.fixture
def draw(qtbot):
    qtbot.addWidget(grid := PlotGrid())
    grid.resize(900, 400)
    grid.show()

    def draw(values, labels=("run",), markers=(), branch=None):
        steps = np.arange(1.0, len(values) + 1)
        traces = [
            Trace(label, QColor("red"), (Curve(steps, np.asarray(values, float), steps),), branch=branch)
            for label in labels
        ]
        grid.show_panels([Panel("entropy", traces, markers=markers), Panel("loss/total", traces)], columns=2)
        until(lambda: grid.is_drawn)
        return grid

    return draw


def pixel(plot, x, y):
    return plot.canvas.mapFromScene(plot.canvas.view.mapViewToScene(QPointF(x, y)))


def is_red(plot, x, y):
    picture, at = plot.canvas.viewport().grab().toImage(), pixel(plot, x, y)
    colours = [picture.pixelColor(at + QPoint(dx, dy)) for dx in range(-5, 6) for dy in range(-2, 3)]
    return any(colour.red() > colour.green() + 40 for colour in colours)


def test_a_crosshair_that_moves_leaves_no_trail(qtbot):
    qtbot.addWidget(grid := PlotGrid())
    grid.resize(500, 200)
    steps = np.linspace(0, 40_000, 50)
    trace = Trace("run", QColor("red"), (Curve(steps, np.linspace(0, 500, 50), steps),))
    grid.show_panels([Panel("entropy", [trace]), Panel("loss/total", [trace])], columns=2)
    grid.show()
    until(lambda: grid.is_drawn)
    shown = []
    for x in (20_000, 10_000, 30_000, 20_000):
        grid.plots[0].canvas.pointed.emit(x)
        wait(0.1)
        shown.append(grid.screen().grabWindow(grid.winId()).toImage())  # `grab` would paint it afresh.
    assert shown[0] == shown[3] != shown[1]


def test_one_nan_leaves_the_rest_drawn_and_the_gap_marked(draw):
    plot = draw([1, 2, np.nan, 4, 5]).plots[0]
    assert [is_red(plot, at, at) for at in (1.5, 2.5, 3.5, 4.5)] == [True, False, False, True]
    assert plot.outlines[0].gaps.tolist() == [3]


def test_a_constant_with_rounding_errors_gets_an_axis_that_can_be_read(draw):
    low, high = draw([1e-5, 1e-5 * (1 + 1e-15), 1e-5]).plots[0].canvas.view.viewRange()[1]
    assert 0 < low <= 0.9e-5 and 1.1e-5 <= high < 2e-5


def test_what_is_drawn_follows_pixels_not_points_and_keeps_a_spike_under_smoothing(draw):
    values = np.zeros(10**6)
    values[700_001] = 99
    grid = draw(values)
    grid.set_smoothing(0.99)
    until(lambda: grid.is_drawn)
    (outline,) = grid.plots[0].outlines
    assert len(outline.x) < 1.1 * grid.plots[0].width()
    assert outline.raw.max() == 99 < grid.plots[0].canvas.view.viewRange()[1][1]
    assert is_red(grid.plots[0], 700_001, 90) and not is_red(grid.plots[0], 600_000, 90)


def test_zoom_and_crosshair_are_shared_and_work_by_keyboard(draw):
    grid = draw(np.arange(100), labels=("<b>bold</b>", "other"))
    first, second = grid.plots
    QTest.keyClick(first.canvas, Qt.Key.Key_Plus)
    until(lambda: grid.is_drawn)
    assert second.canvas.view.viewRange()[0] == pytest.approx([25.25, 75.75])
    QTest.keyClick(first.canvas, Qt.Key.Key_Right)
    assert second.position.text() == "step 52"
    assert second.readout.text() == "51 <b>bold</b>, 51 other"


def test_the_values_under_the_pointer_hide_no_part_of_any_plot(draw):
    grid = draw(np.arange(100), labels=[f"a rather long name {number}" for number in range(30)])
    grid.plots[0].canvas.pointed.emit(40.0)
    for plot in grid.plots:
        area = plot.canvas.mapFromScene(plot.canvas.view.sceneBoundingRect()).boundingRect()
        area.moveTopLeft(plot.canvas.mapTo(plot, area.topLeft()))
        for shown in (plot.readout, plot.position):
            assert shown.isVisible() and not shown.geometry().intersects(area)
        *values, more = plot.readout.text().split(", ")
        assert set(values) == {"39"} and more == f"+{30 - len(values)}"


@pytest.mark.parametrize("random, lowest", [(-50, -50), (-10_000, 10)])
def test_a_goal_is_kept_in_view_and_a_far_baseline_does_not_flatten_the_curve(draw, random, lowest):
    grid, rules = draw([1]), [Rule(475, "Solved"), Rule(random, "Random", is_goal=False)]
    grid.show_panels([Panel("reward/mean", [Trace("", QColor("red"), (curve([10, 30]),))], rules=rules)], 1)
    until(lambda: grid.is_drawn)
    assert grid.plots[0].heights == (lowest, 475)


def test_a_log_scale_leaves_out_what_it_cannot_show(draw):
    grid = draw([10, 0, 1000])
    press(grid.plots[0], "log")
    until(lambda: grid.is_drawn)
    np.testing.assert_equal(grid.plots[0].outlines[0].line, [1, np.nan, 3])


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colours):
    def luminance(name):
        channels = np.array(QColor(name).getRgbF()[:3])
        return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
            0.2126,
            0.7152,
            0.0722,
        ]

    pairs = [
        (ink, paper)
        for ink in (colours.text, colours.muted, colours.danger)
        for paper in (colours.surface, colours.window)
    ]
    pairs += [(colours.hint, colours.field), (colours.text, colours.raised)]
    for pair in [*pairs, ("#ffffff", colours.accent), (colours.accent_text, colours.accent_wash)]:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_a_log_scale_marks_what_it_leaves_out_and_gives_way_to_a_negative_curve(draw):
    grid = draw([10, -5, 1000])
    press(plot := grid.plots[0], "log")
    until(lambda: grid.is_drawn)
    assert plot.outlines[0].gaps.tolist() == [2]
    draw([-3, -2, -1])
    assert not plot.log_scale.isEnabled()
    assert plot.outlines[0].line.tolist() == [-3, -2, -1]


def curve(values):
    steps = np.arange(1.0, len(values) + 1)
    return Curve(steps, np.array(values, float), 10 * steps)


def test_a_click_gives_its_step_and_a_drag_does_not(draw):
    grid, clicks = draw(np.arange(100), markers=[Marker(70, "<b>KL</b> spike")]), []
    grid.step_clicked.connect(lambda step, metric: clicks.append((round(step), metric)))
    plot, left = grid.plots[0], Qt.MouseButton.LeftButton
    QTest.mouseClick(plot.canvas.viewport(), left, pos=pixel(plot, 30, 50))
    QTest.mouseClick(plot.canvas.viewport(), left, pos=pixel(plot, 71, 50))
    QTest.mousePress(plot.canvas.viewport(), left, pos=pixel(plot, 30, 50))
    QTest.mouseRelease(plot.canvas.viewport(), left, pos=pixel(plot, 50, 50))
    QTest.keyClick(grid.plots[1].canvas, Qt.Key.Key_Enter)
    assert clicks == [(30, "entropy"), (70, "entropy"), (50, "loss/total")]
    plot.point_at(69)
    assert "<b>KL</b> spike" in plot.readout.text()
    grid.pin_step(30)
    assert [each.canvas.pin.value() for each in grid.plots] == [30, 30]


def test_metrics_are_drawn_against_another_and_a_click_there_finds_the_step(draw):
    grid, clicks = draw([1]), []
    curves = {
        "reward/mean": curve([1, 2, 3]),
        "reward/judge": curve([1, 2, 0]),
        "kl/reference": curve([0, 8, 4]),
    }
    grid.show_panels([metrics_panel("Both", ["reward/mean", "reward/judge"], curves, "kl/reference")], 1)
    grid.step_clicked.connect(lambda step, _: clicks.append(step))
    until(lambda: grid.is_drawn)
    (plot,) = grid.plots
    assert [(each.x.tolist(), each.line.tolist()) for each in plot.outlines] == [
        ([0, 8, 4], [1, 2, 3]),
        ([0, 8, 4], [1, 2, 0]),
    ]
    QTest.mouseClick(plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, 7.5, 2))
    assert clicks == [2]


def test_a_family_of_metrics_is_one_panel_in_natural_order():
    names = ["eval/accuracy/10-steps", "eval/accuracy", "eval/accuracy/9-steps"]
    panel = family_panel("eval/accuracy/*", dict.fromkeys(names, curve([1])))
    assert [trace.label for trace in panel.traces] == ["9-steps", "10-steps"]


def test_a_fork_is_drawn_bold_only_from_its_branch(draw):
    plot = draw(np.zeros(100), branch=40).plots[0]
    picture = plot.canvas.viewport().grab().toImage()
    before, after = (
        min(picture.pixelColor(pixel(plot, x, 0) + QPoint(0, dy)).green() for dy in range(-2, 3))
        for x in (20, 60)
    )
    assert after < 20 and 50 < before < 250
