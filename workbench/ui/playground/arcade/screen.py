"""The picture of an arcade game, which takes the keys and keeps the clock."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy

from workbench.control.envs.arcade.controls import Key
from workbench.control.envs.arcade.playing import Episode
from workbench.system.translation import tr
from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.picture import Picture
from workbench.ui.widgets.theme import theme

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

    def hint(self) -> str:
        """What to do to go on."""
        if self.is_playing:
            return ""
        if not self.hasFocus():
            return tr("Click the game to play")
        return tr("Enter starts a new game") if self.episode.has_ended else tr("Press an arrow key")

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

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.changed.emit()
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.image is not None:
            box = QRectF()
            box.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
            box.moveCenter(QRectF(self.rect()).center())
            with painting(self) as painter:
                painter.setPen(QPen(QColor(theme().colours.accent), 2))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 6, 6)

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
