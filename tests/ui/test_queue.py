import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from tests.support.driving import field, open_preset, press, type_into, until, words
from tests.support.queueing import empty_the_queue, occupy, tiny
from workbench.jobs.queue.queue import Queue
from workbench.jobs.supervisor import Job


@pytest.fixture
def busy(open_window, store):
    queue = Queue(store.folder)
    occupy(queue)
    yield queue
    empty_the_queue(store)


def titles(page):
    return [item.title for item in page.list.jobs]


def click_row(page, row):
    place = page.list.visualItemRect(page.list.topLevelItem(row)).center()
    QTest.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_two_windows_reorder_and_cancel_one_queue(busy, open_window, store):
    jobs = {name: Job.launch(store, [tiny(name)], [0]) for name in ("a", "b", "<b>c</b>")}
    windows = open_window(), open_window()
    for window in windows:
        until(lambda window=window: window.runs_model.entries)
        window.turn_to("queue")
    one, other = (window.queue for window in windows)
    until(lambda: titles(one) == titles(other) == ["Busy", "a", "b", "<b>c</b>"])
    click_row(one, 3)
    press(one, "Move up")
    until(lambda: titles(one) == titles(other) == ["Busy", "a", "<b>c</b>", "b"])
    assert one.list.chosen().title == "<b>c</b>"
    click_row(other, 1)
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dragged = QMimeData()
    other.list.dropEvent(QDropEvent(QPointF(50, 300), Qt.DropAction.MoveAction, dragged, buttons, keys))
    until(lambda: titles(one) == titles(other) == ["Busy", "<b>c</b>", "b", "a"])
    press(other, "Cancel")
    until(lambda: titles(one) == ["Busy", "<b>c</b>", "b"])
    assert jobs["a"].runs[0].record().status == "stopped"


def test_start_on_a_busy_machine_says_that_it_waits_and_can_be_told_not_to(busy, window, store):
    open_preset(window, "frozenlake-q-learning", {"training.steps": "200"})
    press(window.setup, "Start")
    until(lambda: "waiting for free cores" in words(window))
    assert window.current_page() is window.setup and window.setup.editor.start.isEnabled()
    press(window.setup, "Start now")
    until(lambda: window.current_page() is not window.setup)
    until(lambda: store.runs()[0].record().status == "finished")


def test_limits_and_the_cluster_are_set_on_the_page(window, store):
    window.turn_to("queue")
    queue, page = Queue(store.folder), window.queue
    type_into(field(page, "cores"), "3")
    until(lambda: "Cores: 3" in words(page))
    press(page, "Ray cluster")
    type_into(field(page, "cluster"), "no address")
    until(lambda: "not a cluster's address" in words(page))
    assert (queue.read().cores, queue.read().cluster) == (3, "")
