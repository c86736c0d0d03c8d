"""A finished evaluation: the scores, the difference in a sentence, the notices and the rows."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.evaluation.dataset import wording
from workbench.evaluation.dataset.browsing import RowIndex
from workbench.evaluation.dataset.records import LETTERS
from workbench.evaluation.dataset.results import Results
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread, no_call
from workbench.ui.data.parts import text_pane
from workbench.ui.evaluate.rows import RowsView
from workbench.ui.evaluate.scores import ScoreTable
from workbench.ui.widgets.basic import ComboBox, ElidedLabel, card, label, set_tone, show_text
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row

_NOTICE_LINES, _LINE_LENGTH = 4, 110


class ResultsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self._indexing = no_call()
        self.conditions, self.scores = ElidedLabel(role="caption"), ScoreTable()
        self.verdict, self.pair = label(role="strong", wrap=True), ComboBox(tr("Models to compare"))
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.pair.setFixedWidth(130)
        self.pair.activated.connect(self._compare)
        self.notices, self.rows = text_pane(tr("Notices")), RowsView()
        self._notice_card = card(column(self.notices, margins=(10, 5, 6, 5)), "banner")
        summary = column(
            self.conditions, self.scores, row((self.verdict, 1), self.pair), margins=(14, 10, 14, 10)
        )
        self.setLayout(column(card(summary), self._notice_card, (self.rows, 1), spacing=12))

    def show_results(self, results: Results) -> None:
        self.results = results
        self.conditions.setText(wording.conditions(results.header, results.summary.rows))
        self.scores.show_results(results)
        titles = [tr("{b} against {a}", a=LETTERS[a], b=LETTERS[b]) for a, b in wording.pairs(results)]
        refill(self.pair, dict(enumerate(titles)), 0)
        self.pair.setVisible(len(titles) > 1)
        self._notice_card.hide()
        self._compare()

    def _compare(self) -> None:
        assert self.results is not None
        pairs = wording.pairs(self.results)
        pair = pairs[self.pair.currentIndex()] if pairs else None
        show_text(self.verdict, wording.verdict(self.results, *pair) if pair else "")
        self.rows.show_index(None)
        self._indexing.cancel()
        self._indexing = in_thread(partial(RowIndex, self.results, pair or (0,)))
        self._indexing.done.connect(self._take_index)

    def _take_index(self, index: RowIndex) -> None:
        self.rows.show_index(index)
        notices = [*index.warnings, *index.results.header.notices]
        set_tone(self._notice_card, "warning" if index.warnings else "accent")
        self.notices.setPlainText("\n".join(notices))
        lines = min(_NOTICE_LINES, sum(1 + len(notice) // _LINE_LENGTH for notice in notices))
        self.notices.setFixedHeight(lines * self.notices.fontMetrics().lineSpacing() + 6)
        self._notice_card.setVisible(bool(notices))
