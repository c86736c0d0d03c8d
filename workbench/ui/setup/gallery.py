"""The gallery of presets and lessons that Set up opens on."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.experiment.files.lessons import Lesson, list_lessons
from workbench.experiment.files.presets import Preset, list_presets
from workbench.experiment.registry import find_algorithm
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, ElidedLabel, Pill, Segments, label
from workbench.ui.widgets.layouts import column, holding, lattice, row, scrolling

_CARD_WIDTH = 272


class GalleryCard(Button):
    def __init__(
        self,
        item: Preset | Lesson,
        description: str,
        badge: str,
        open: Callable[[], None],
        start: Callable[[], None],
    ) -> None:
        super().__init__(clicked=open, role="card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        title = tr(item.title)
        self.setAccessibleName(title)
        self.setAccessibleDescription(description)
        button = Button(tr("Start"), start, icon="play", role="quiet")
        button.setAccessibleName(tr("Start {title}", title=title))
        text = label(description, "muted", wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignTop)
        footer = row(Pill(badge, "accent"), (ElidedLabel(f"≈ {tr(item.takes)}", "caption"), 1), button)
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

    def __init__(self, title: str, note: str, cards: Sequence[GalleryCard]) -> None:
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
        self.cards: dict[str, GalleryCard] = {}
        by_kind: dict[str, list[GalleryCard]] = {"control": [], "language": [], "lesson": []}
        for preset in list_presets():
            badge = tr(find_algorithm(preset.kind, preset.algorithm).title)
            open, start = partial(self.preset_opened.emit, preset), partial(self.preset_started.emit, preset)
            self.cards[preset.name] = GalleryCard(preset, tr(preset.description), badge, open, start)
            by_kind.get(preset.kind, by_kind["control"]).append(self.cards[preset.name])
        for lesson in list_lessons():
            open, start = partial(self.lesson_opened.emit, lesson), partial(self.lesson_started.emit, lesson)
            self.cards[lesson.name] = GalleryCard(lesson, tr(lesson.question), tr("Lesson"), open, start)
            by_kind["lesson"].append(self.cards[lesson.name])
        self._sections = [
            _Section(tr("Control"), tr("Agents that act in an environment"), by_kind["control"]),
            _Section(
                tr("Language"), tr("Models that learn from preferences and rewards"), by_kind["language"]
            ),
            _Section(
                tr("Lessons"), tr("Prepared comparisons, with notes on what to look for"), by_kind["lesson"]
            ),
        ]
        self.filter = Segments([tr("All"), tr("Control"), tr("Language"), tr("Lessons")])
        self.filter.chosen.connect(self._show_section)
        sections = holding(column(*self._sections, None, spacing=18, margins=(0, 0, 4, 0)))
        self.setLayout(column(row(self.filter, None), scrolling(sections), spacing=12))

    def _show_section(self, choice: int) -> None:
        for index, section in enumerate(self._sections, 1):
            section.setVisible(choice in (0, index))
