"""The gallery that Set up opens on: a card for each task, with the presets that train on it."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.experiment.catalogue import known_tasks
from workbench.experiment.files.presets import Preset, list_presets
from workbench.experiment.registry import KINDS, find_algorithm
from workbench.system.translation import marked, tr
from workbench.ui.setup.searching import SearchBox, matches
from workbench.ui.setup.tiles.pictures import TaskPicture, solved_text
from workbench.ui.setup.wrapping import Columns
from workbench.ui.widgets.basic import Button, ComboBox, ElidedLabel, EmptyState, Segments, label, tooltip
from workbench.ui.widgets.layouts import column, holding, row, scrolling

_CARD_WIDTH = 262
_SECTIONS = {
    "control": (marked("Environments"), marked("An agent learns by trial and error")),
    "language": (marked("Language models"), marked("A model learns from examples, preferences or rewards")),
    "game": (marked("Board games"), marked("An agent learns by playing against itself")),
}


class GalleryCard(Button):
    opened = Signal(object)
    started = Signal(object)

    def __init__(self, presets: Sequence[Preset]) -> None:
        """They share their task."""
        super().__init__(role="card")
        self.presets, self.preset, task = presets, presets[0], presets[0].task
        self.clicked.connect(lambda: self.opened.emit(self.preset))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        picture = TaskPicture(136, round_below=False)
        picture.show_task(presets[0].document)
        picture.badge = solved_text(task)
        self._title, self._takes = ElidedLabel(role="heading"), ElidedLabel(role="caption")
        self._text = label(role="muted", wrap=True)
        self._text.setAlignment(Qt.AlignmentFlag.AlignTop)
        spaces = [ElidedLabel(known_tasks()[task].spaces(), "caption")] if task in known_tasks() else []
        for line in spaces:
            line.setToolTip(tooltip(tr("What the agent observes → what it chooses from")))
        self._start = Button(tr("Start"), lambda: self.started.emit(self.preset), icon="play", role="tinted")
        self.choice = self._make_choice() if len(presets) > 1 else None
        footer = row(*filter(None, [self.choice]), (self._takes, 1), self._start, margins=(0, 3, 0, 0))
        words = column(self._title, *spaces, (self._text, 1), footer, spacing=4, margins=(13, 10, 11, 10))
        self._layout = column(picture, words, spacing=0, margins=1)
        self.setLayout(self._layout)
        self._usual = next(
            (each for each in presets if each.algorithm == KINDS[each.kind].default_algorithm), presets[0]
        )
        self.choose(self._usual.name)

    def choose(self, name: str) -> None:
        self._show_preset([preset.name for preset in self.presets].index(name))

    def answers(self, search: str) -> bool:
        """Whether one of its presets matches, which it then shows. A title counts before a description."""
        presets = (self._usual, *self.presets) if search.strip() else (self.preset,)
        for with_text in (False, True):
            for each in presets:
                texts = (each.description, tr(each.description)) if with_text else ()
                if matches(
                    search, each.name, each.title, tr(each.title), each.task, _algorithm(each), *texts
                ):
                    self.choose(each.name)
                    return True
        return False

    def sizeHint(self) -> QSize:
        return QSize(_CARD_WIDTH, self._layout.totalHeightForWidth(_CARD_WIDTH))

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 0)

    def _make_choice(self) -> ComboBox:
        choice = ComboBox(tr("Algorithm for {task}", task=self.presets[0].task))
        choice.setProperty("role", "compact")
        choice.addItems([_algorithm(preset) for preset in self.presets])
        choice.activated.connect(self._show_preset)
        choice.setFixedWidth(110)
        return choice

    def _show_preset(self, index: int) -> None:
        self.preset = self.presets[index]
        if self.choice:
            self.choice.setCurrentIndex(index)
        title, description = tr(self.preset.title), tr(self.preset.description)
        self._title.setText(title)
        self._text.setText(description)
        self._takes.setText(f"≈ {tr(self.preset.takes)}")
        self.setAccessibleName(title)
        self.setAccessibleDescription(description)
        self._start.setAccessibleName(tr("Start {title}", title=title))


class Gallery(QWidget):
    preset_opened = Signal(object)
    preset_started = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        by_task: dict[str, list[Preset]] = {}
        for preset in list_presets():
            by_task.setdefault(preset.task or preset.name, []).append(preset)
        self._cards = [GalleryCard(presets) for presets in by_task.values()]
        self.cards = {preset.name: card for card in self._cards for preset in card.presets}
        """By the name of each of its presets."""
        for card in self._cards:
            card.opened.connect(self.preset_opened)
            card.started.connect(self.preset_started)
        kinds = [kind for kind in _SECTIONS if any(card.preset.kind == kind for card in self._cards)]
        self._grids = {kind: Columns(_CARD_WIDTH, (12, 12), equal_heights=True) for kind in kinds}
        self._sections = {kind: _section(*_SECTIONS[kind], grid) for kind, grid in self._grids.items()}
        self.filter = Segments([tr("All"), *(tr(_SECTIONS[kind][0]) for kind in kinds)])
        self.filter.chosen.connect(self._show_cards)
        self.search = SearchBox(tr("Search tasks and algorithms"), self)
        self.search.setFixedWidth(280)
        self.search.textChanged.connect(self._show_cards)
        advice = tr("New experiment offers every installed environment, and takes your own model and data.")
        self._nothing = EmptyState(tr("No preset matches"), advice, icon="search")
        sections = column(*self._sections.values(), self._nothing, None, spacing=20, margins=(0, 0, 4, 0))
        self.setLayout(column(row(self.filter, None, self.search), scrolling(holding(sections)), spacing=14))
        self._show_cards()

    @property
    def kind(self) -> str:
        """That of the first section which the filter lets through."""
        return list(self._sections)[max(0, self.filter.current() - 1)]

    def _show_cards(self) -> None:
        found = [card for card in self._cards if card.answers(self.search.text())]
        for index, (kind, section) in enumerate(self._sections.items(), 1):
            own = [card for card in found if card.preset.kind == kind and self.filter.current() in (0, index)]
            self._grids[kind].show_cells(dict.fromkeys(own, 1))
            section.setVisible(bool(own))
        self._nothing.setVisible(all(section.isHidden() for section in self._sections.values()))


def _algorithm(preset: Preset) -> str:
    return tr(find_algorithm(preset.kind, preset.algorithm).title)


def _section(title: str, note: str, grid: Columns) -> QWidget:
    heading = row(label(tr(title), "heading"), (ElidedLabel(tr(note), "muted"), 1), spacing=10)
    return holding(column(heading, grid, spacing=10))
