import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tests.driving import press, until
from workbench.runs.metric_log import Curve
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.plot import Panel
from workbench.ui.plots.trace import Trace
from workbench.ui.theme import DARK, LIGHT


@pytest.fixture
def draw(qtbot):
    qtbot.addWidget(grid := PlotGrid())
    grid.resize(900, 400)
    grid.show()

    def draw(values, labels=("run",)):
        steps = np.arange(1.0, len(values) + 1)
        traces = [
            Trace(label, QColor("red"), (Curve(steps, np.asarray(values, float), steps),)) for label in labels
        ]
        grid.show_panels([Panel("entropy", traces), Panel("loss/total", traces)], columns=2)
        until(lambda: grid.is_drawn)
        return grid

    return draw


def test_one_nan_leaves_the_rest_drawn_and_the_gap_marked(draw):
    (items,) = draw([1, 2, np.nan, 4, 5]).plots[0].items
    np.testing.assert_equal(items.line.getData()[1], [1, 2, np.nan, 4, 5])
    assert items.line.opts["connect"] == "finite"
    assert items.gaps.getData()[0].tolist() == [3]


def test_what_is_drawn_follows_pixels_not_points_and_keeps_a_spike_under_smoothing(draw):
    values = np.zeros(10**6)
    values[700_001] = 99
    grid = draw(values)
    grid.set_smoothing(0.99)
    until(lambda: grid.is_drawn)
    (items,) = grid.plots[0].items
    assert len(items.raw.getData()[0]) + len(items.line.getData()[0]) < 3 * grid.plots[0].width()
    assert items.raw.getData()[1].max() == 99 < grid.plots[0].canvas.view.viewRange()[1][1]


def test_zoom_and_crosshair_are_shared_and_work_by_keyboard(draw):
    grid = draw(np.arange(100), labels=("<b>bold</b>", "other"))
    first, second = grid.plots
    QTest.keyClick(first.canvas, Qt.Key.Key_Plus)
    until(lambda: grid.is_drawn)
    assert second.canvas.view.viewRange()[0] == pytest.approx([25.25, 75.75])
    QTest.keyClick(first.canvas, Qt.Key.Key_Right)
    assert "step 52" in second.readout.text()
    assert "<b>51</b> &lt;b&gt;bold" in second.readout.text()


def test_a_log_scale_leaves_out_what_it_cannot_show(draw):
    grid = draw([10, 0, 1000])
    press(grid.plots[0], "log")
    until(lambda: grid.is_drawn)
    np.testing.assert_equal(grid.plots[0].items[0].line.getData()[1], [1, np.nan, 3])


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
    for pair in [*pairs, ("#ffffff", colours.accent), (colours.accent_text, colours.accent_wash)]:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_a_log_scale_marks_what_it_leaves_out_and_gives_way_to_a_negative_curve(draw):
    grid = draw([10, -5, 1000])
    press(plot := grid.plots[0], "log")
    until(lambda: grid.is_drawn)
    assert plot.items[0].gaps.getData()[0].tolist() == [2]
    draw([-3, -2, -1])
    assert not plot.log_scale.isEnabled()
    assert plot.items[0].line.getData()[1].tolist() == [-3, -2, -1]
