"""The list of games that the user has played, each with a tick to keep it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.control.envs.arcade.playing import Episode
from workbench.system.translation import tr
from workbench.ui.widgets.painting import RIGHT


class EpisodeList(QTreeWidget):
    def __init__(self, score_title: str) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Your games"))
        self.setHeaderLabels([tr("Game"), score_title, tr("Steps")])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        _align(self.headerItem())
        self._rows: dict[Episode, QTreeWidgetItem] = {}

    def show_episode(self, episode: Episode) -> None:
        """It is listed from its first step, so a game need not be finished to be saved."""
        if not episode.actions:
            return
        if episode not in self._rows:
            item = self._rows[episode] = QTreeWidgetItem([str(len(self._rows) + 1)])
            item.setCheckState(0, Qt.CheckState.Checked)
            _align(item)
            self.addTopLevelItem(item)
            self.scrollToItem(item)
        self._rows[episode].setText(1, f"{episode.controls.game.score:,}")
        self._rows[episode].setText(2, f"{len(episode.actions):,}")

    def ticked(self) -> list[Episode]:
        return [each for each, item in self._rows.items() if item.checkState(0) == Qt.CheckState.Checked]


def _align(item: QTreeWidgetItem) -> None:
    for column in (1, 2):
        item.setTextAlignment(column, RIGHT)
