"""Working the window as a user does, for tests, benchmarks and screenshots."""

import time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QWidget


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the window did not get there in time"
        wait(0.03)
    return result


def press(root, name):
    """Click the visible button with this text or accessible name."""
    buttons = root.findChildren(QAbstractButton)
    shown = [each for each in buttons if each.isVisible()]
    by_text = [each for each in shown if name == (each.text() or each.accessibleName())]
    (button,) = by_text or [each for each in shown if name == each.accessibleName()]
    assert button.isEnabled(), name
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def field(root, key):
    (widget,) = [each for each in root.findChildren(QWidget, key) if each.isVisible()]
    return widget


def type_into(widget, text):
    line = widget.lineEdit() if isinstance(widget, QComboBox) else widget
    widget.setFocus()
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Enter)


def choose(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Enter)
    assert box.currentText() == text


def tick(run_list, row):
    place = run_list.visualItemRect(row)
    QTest.mouseClick(
        run_list.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(place.left() + 11, place.center().y())
    )


def close_answering(window, answer):
    QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), answer))
    return window.close()


def words(root):
    """All the text that the labels under `root` show."""
    return "\n".join(label.text() for label in root.findChildren(QLabel) if label.isVisible())


def open_preset(window, name, settings=None):
    window.turn_to("setup")
    if not window.setup.gallery.isVisible():
        press(window.setup, "Presets")
    (card := window.setup.gallery.cards[name]).choose(name)
    QTest.mouseClick(card, Qt.MouseButton.LeftButton)
    wait(0)
    for key, text in (settings or {}).items():
        type_into(field(window.setup, key), text)


def start(window):
    """Press Start, and return once Monitor shows the new run."""
    press(window.setup, "Start")
    until(lambda: window.current_page() is not window.setup and window.monitor.group)
