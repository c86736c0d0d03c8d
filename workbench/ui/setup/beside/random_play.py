"""The button that plays random actions in the preview's picture."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from workbench.control.playback.records import Picture
from workbench.experiment.settings import Document
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.setup.tiles.framing import framed
from workbench.ui.setup.tiles.pictures import TaskPicture
from workbench.ui.widgets.basic import Button


class RandomPlay(Button):
    def __init__(self, service: Service, picture: TaskPicture) -> None:
        super().__init__(
            tr("Random play"), icon="play", role="tiny", tip=tr("Watch an agent that has learnt nothing")
        )
        self._service, self._picture, self._call = service, picture, no_call()
        self._task: Document = {}
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(lambda: self._call.request_next())
        self.setCheckable(True)
        self.toggled.connect(self._play)

    def offer(self, task: Document | None) -> None:
        """With None while there is no environment that draws and that may be made."""
        self._task = task or {}
        self.setChecked(False)
        self.setVisible(task is not None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.setChecked(False)

    def _play(self, is_on: bool) -> None:
        self.set_icon("pause" if is_on else "play")
        self._pause.stop()
        self._call.cancel()
        if is_on:
            self._call = self._service.call(
                "workbench.control.envs.gallery:random_play", self._task, paced=True
            )
            self._call.item.connect(self._show)
            self._call.failed.connect(lambda error: self._picture.show_message(error.problems[0].message))
            self._call.failed.connect(lambda _: self.setChecked(False))

    def _show(self, frame: tuple[Picture | None, float]) -> None:
        pixels, seconds = frame
        if pixels is not None:
            self._picture.show_image(framed(pixels, self._task["env"]))
        self._pause.start(round(1000 * seconds))
