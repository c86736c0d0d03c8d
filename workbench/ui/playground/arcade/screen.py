"""The picture of an arcade game, which takes the keys and keeps the clock."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from workbench.control.envs.arcade.canvas import BACKGROUND
from workbench.control.envs.arcade.controls import Key
from workbench.control.envs.arcade.playing import Episode
from workbench.system.translation import tr
from workbench.ui.widgets.painting import outline_focus, painting, write
from workbench.ui.widgets.picture import Picture

_KEYS: dict[int, Key] = {
    **dict.fromkeys((Qt.Key.Key_Up, Qt.Key.Key_W), "up"),
    **dict.fromkeys((Qt.Key.Key_Right, Qt.Key.Key_D), "right"),
    **dict.fromkeys((Qt.Key.Key_Down, Qt.Key.Key_S), "down"),
    **dict.fromkeys((Qt.Key.Key_Left, Qt.Key.Key_A), "left"),
    Qt.Key.Key_Space: "space",
}


class Screen(Picture):
    changed = Signal()
    new_game_requested = Signal()

    def __init__(self, episode: Episode) -> None:
        super().__init__()
        self.setAccessibleName(tr("Game"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.clock = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(self._tick)
        self.play(episode, 0)

    def play(self, episode: Episode, tick_ms: int) -> None:
        """It waits for a key. With a `tick_ms` of 0, only keys move the game."""
        self.episode = episode
        self.clock.setInterval(tick_ms)
        self.pause()

    def pause(self) -> None:
        self.is_playing = False
        self.clock.stop()
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if is_plain and (key := _KEYS.get(event.key())):
            # A held Space would drop piece after piece.
            if not (self.episode.has_ended or (key == "space" and event.isAutoRepeat())):
                self._press(key)
        elif event.key() in (Qt.Key.Key_P, Qt.Key.Key_Escape):
            self.pause()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.episode.has_ended:
            self.new_game_requested.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Nobody is steering, and the crash would be saved as a demonstration."""
        self.pause()
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with painting(self, font_size=13) as painter:
            if hint := self._hint():
                width = min(painter.fontMetrics().horizontalAdvance(hint) + 32, self.width())
                box = QRectF((self.width() - width) / 2, self.height() - 38, width, 30)
                painter.setPen(QColor(255, 255, 255, 70))
                painter.setBrush(QColor(*BACKGROUND))
                painter.drawRoundedRect(box, 15, 15)
                write(painter, box, hint, "#ffffff")
            if not self.is_playing:
                outline_focus(self, painter)

    def _hint(self) -> str:
        if self.is_playing:
            return ""
        if not self.hasFocus():
            return tr("Click here to play")
        return tr("Enter starts a new game") if self.episode.has_ended else tr("Press an arrow key")

    def _press(self, key: Key) -> None:
        has_clock = self.clock.interval() > 0
        if has_clock and not self.is_playing:
            self.clock.start()
        self.is_playing = True
        self.episode.press(key, has_clock)
        self._show()

    def _tick(self) -> None:
        self.episode.tick()
        self._show()

    def _show(self) -> None:
        if self.episode.has_ended:
            self.is_playing = False
            self.clock.stop()
        self.show_pixels(self.episode.controls.picture())
        self.changed.emit()
