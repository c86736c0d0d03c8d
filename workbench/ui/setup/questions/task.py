"""Choosing an environment or a game by its picture, or by its name."""

from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.experiment.files.presets import list_presets
from workbench.experiment.search.axes import description_at
from workbench.system.errors import Problem
from workbench.system.translation import tr
from workbench.ui.setup.form import Binding, Field
from workbench.ui.setup.questions.card import after_a_click, several_switch
from workbench.ui.setup.tiles import pictures
from workbench.ui.setup.tiles.picker import EnvironmentPicker
from workbench.ui.widgets.basic import Button, tooltip
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.painting import painting, write
from workbench.ui.widgets.theme import theme

_TILE, _GAP, _MOST_TILES = QSize(102, 78), 6, 9
_LONGEST_CAPTION = 13


class Tile(Button):
    """With no task, it leads to the picker."""

    def __init__(self) -> None:
        super().__init__(role="tile")
        self.task, self._has_box = "", False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(_TILE.height())
        self.setMaximumWidth(122)

    def show_task(self, task: str, is_picked: bool, has_box: bool) -> None:
        self.task, self._has_box = task, has_box
        self.setAccessibleName(task)
        self.setToolTip(tooltip(task))
        self.setCheckable(True)
        self.setChecked(is_picked)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, picture = theme().colours, QRect(4, 4, self.width() - 8, self.height() - 28)
        with painting(self, 12) as painter:
            ink = colours.accent_text if self.isChecked() or not self.task else colours.text
            caption = pictures.short_name(self.task) if self.task else tr("Browse all…")
            write(painter, QRect(4, picture.bottom() + 2, picture.width(), 20), caption, ink)
            if self.task:
                pictures.draw_picture(painter, picture, pictures.stored_picture(self.task), self.task)
                if self._has_box:
                    pictures.draw_tick(painter, picture, self.isChecked())
                return
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.sunken))
            painter.drawRoundedRect(picture, 7, 7)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            icon("search", colours.muted).paint(painter, picture.adjusted(0, 14, 0, -14))


class TaskChoice(QWidget):
    def __init__(self, binding: Binding, key: str) -> None:
        super().__init__()
        self._binding, self._key = binding, key
        kind, description = binding.draft.algorithm.kind, description_at(binding.draft.model, key)
        assert description
        self._usual = list(dict.fromkeys(each.task for each in list_presets() if each.kind == kind))
        self._usual.sort(key=lambda task: len(pictures.short_name(task)) > _LONGEST_CAPTION)
        self._tiles = [Tile() for _ in range(_MOST_TILES)]
        for tile in self._tiles:
            tile.clicked.connect(partial(self._click, tile))
        self._more = [Tile()] if description.picker == "environment" else []
        for tile in self._more:
            tile.setAccessibleName(tr("Browse all environments"))
            tile.clicked.connect(self._browse)
        self.picker: EnvironmentPicker | None = None
        self.field = Field(binding, key, description, is_bare=True)
        self._several = several_switch(tr("Compare several tasks"))
        self._several.clicked.connect(lambda on: binding.picked.emit(key, self._picked()[:1], on))
        strip = row(*((tile, 1) for tile in (*self._tiles, *self._more)), spacing=_GAP)
        strip.addStretch(0)
        line = row((self.field, 1), self._several)
        line.setAlignment(self._several, Qt.AlignmentFlag.AlignTop)
        self._several.setMinimumHeight(30)
        self.setLayout(column(strip, line, spacing=8))

    def refresh(self, problems: list[Problem]) -> None:
        self.field.refresh(problems)
        self._show_tiles()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_tiles()

    def _picked(self) -> list[str]:
        return [str(value) for value in self._binding.draft.picked(self._key)]

    def _show_tiles(self) -> None:
        """The usual tasks keep their places, and the user's others take the last ones."""
        picked, is_varied = self._picked(), self._key in self._binding.draft.varied
        room = max(1, min(_MOST_TILES, (self.width() + _GAP) // (_TILE.width() + _GAP) - len(self._more)))
        tasks = [task for task in dict.fromkeys([*self._usual, *picked]) if task]
        spare = [task for task in tasks if task not in picked][: max(0, room - len(picked))]
        shown = [task for task in tasks if task in picked or task in spare][:room]
        for tile, task in zip(self._tiles, shown, strict=False):
            tile.show_task(task, task in picked, is_varied)
        for index, tile in enumerate(self._tiles):
            tile.setVisible(index < len(shown))
        self._several.setChecked(is_varied)

    def _click(self, tile: Tile) -> None:
        is_varied = self._several.isChecked()
        self._binding.picked.emit(self._key, after_a_click(self._picked(), tile.task, is_varied), is_varied)

    def _browse(self) -> None:
        picker = self.picker = EnvironmentPicker(self, self._picked())
        picker.accepted.connect(
            lambda: self._binding.picked.emit(self._key, picker.chosen, len(picker.chosen) > 1)
        )
        picker.finished.connect(picker.deleteLater)
        picker.open()
