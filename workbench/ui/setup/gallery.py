"""The gallery of presets and lessons that Set up opens on."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.experiment.files.lessons import list_lessons
from workbench.experiment.files.presets import list_presets
from workbench.experiment.registry import find_algorithm
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, ElidedLabel, Segments, label, set_tone
from workbench.ui.widgets.layouts import column, holding, lattice, row, scrolling

_CARD_WIDTH = 272


class Card(Button):
    def __init__(
        self,
        title: str,
        description: str,
        badge: str,
        takes: str,
        open: Callable[[], None],
        *actions: QWidget,
    ) -> None:
        super().__init__(clicked=open, role="card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self.setAccessibleName(title)
        self.setAccessibleDescription(description)
        pill = label(badge, "pill")
        set_tone(pill, "accent")
        text = label(description, "muted", wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignTop)
        footer = row(pill, (ElidedLabel(f"≈ {takes}", "caption"), 1), *actions)
        footer.setAlignment(pill, Qt.AlignmentFlag.AlignVCenter)
        self._layout = column(
            label(title, "heading", wrap=True), (text, 1), footer, spacing=6, margins=(14, 12, 10, 10)
        )
        self.setLayout(self._layout)

    def sizeHint(self) -> QSize:
        return QSize(_CARD_WIDTH, self._layout.totalHeightForWidth(_CARD_WIDTH))

    def minimumSizeHint(self) -> QSize:
        return QSize(160, self.sizeHint().height())


class _Section(QWidget):
    """Cards in as many columns as fit."""

    def __init__(self, title: str, note: str, cards: Sequence[Card]) -> None:
        super().__init__()
        self._cards, self._columns = cards, 0
        self._grid = lattice(12)
        heading = row(label(title, "heading"), (ElidedLabel(note, "muted"), 1), spacing=10)
        self.setLayout(column(heading, self._grid))
        self._arrange(4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(max(1, (event.size().width() + 12) // (_CARD_WIDTH + 12)))

    def _arrange(self, columns: int) -> None:
        if columns != self._columns:
            for index in range(max(columns, self._columns)):
                self._grid.setColumnStretch(index, int(index < columns))
            self._columns = columns
            for index, card in enumerate(self._cards):
                self._grid.removeWidget(card)
                self._grid.addWidget(card, *divmod(index, columns))


class Gallery(QWidget):
    preset_opened = Signal(object)
    preset_started = Signal(object)
    lesson_opened = Signal(object)
    lesson_started = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cards: dict[str, Card] = {}
        by_kind: dict[str, list[Card]] = {"control": [], "language": [], "lesson": []}
        for preset in list_presets():
            start = Button(tr("Start"), partial(self.preset_started.emit, preset), icon="play", role="quiet")
            start.setAccessibleName(tr("Start {title}", title=tr(preset.title)))
            badge = tr(find_algorithm(preset.kind, preset.algorithm).title)
            open_it = partial(self.preset_opened.emit, preset)
            self.cards[preset.name] = Card(
                tr(preset.title), tr(preset.description), badge, tr(preset.takes), open_it, start
            )
            by_kind[preset.kind].append(self.cards[preset.name])
        for lesson in list_lessons():
            start_it = partial(self.lesson_started.emit, lesson)
            start = Button(tr("Start"), start_it, icon="play", role="quiet")
            start.setAccessibleName(tr("Start {title}", title=tr(lesson.title)))
            self.cards[lesson.name] = Card(
                tr(lesson.title),
                tr(lesson.question),
                tr("Lesson"),
                tr(lesson.takes),
                partial(self.lesson_opened.emit, lesson),
                start,
            )
            by_kind["lesson"].append(self.cards[lesson.name])
        self._sections = [
            _Section(tr("Control"), tr("Agents that act in an environment"), by_kind["control"]),
            _Section(
                tr("Language"), tr("Models that learn from preferences and rewards"), by_kind["language"]
            ),
            _Section(tr("Lessons"), tr("Ready comparisons, with what to look for"), by_kind["lesson"]),
        ]
        self.filter = Segments([tr("All"), tr("Control"), tr("Language"), tr("Lessons")])
        self.filter.chosen.connect(self._show_shelf)
        sections = holding(column(*self._sections, None, spacing=18, margins=(0, 0, 4, 0)))
        self.setLayout(column(row(self.filter, None), scrolling(sections), spacing=12))

    def _show_shelf(self, choice: int) -> None:
        for index, section in enumerate(self._sections, 1):
            section.setVisible(choice in (0, index))
