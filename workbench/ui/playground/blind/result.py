"""A blind test's result: who was who, the win rate, and the ways to train on its pairs."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.evaluation.blind_test.records import Candidate
from workbench.evaluation.blind_test.results import Tally
from workbench.evaluation.blind_test.store import BlindTestStore
from workbench.evaluation.blind_test.training import preference_rows, why_untrainable
from workbench.system.translation import marked, tr
from workbench.ui.data.parts import Figure
from workbench.ui.data.tables import Columns, ItemTable, last_turn
from workbench.ui.playground.blind.interval import IntervalBar
from workbench.ui.widgets.basic import Button, ComboBox, ElidedLabel, card, label, show_text
from workbench.ui.widgets.layouts import column, row

_MARGINS = (16, 12, 16, 12)
_COLUMNS: Columns = {
    marked("Pair"): lambda pair: f"{pair.number:,}",
    marked("Prompt"): lambda pair: last_turn(pair.prompt),
    marked("Chosen"): lambda pair: pair.chosen,
    marked("Rejected"): lambda pair: pair.rejected,
}


class ResultView(QWidget):
    more_requested = Signal()
    back_requested = Signal()
    save_requested = Signal()
    training_requested = Signal(str)
    """Carries the algorithm's name."""

    def __init__(self) -> None:
        super().__init__()
        self.names = ElidedLabel(role="strong"), ElidedLabel(role="strong")
        self.rate = Figure(tr("B's win rate, with its 95% interval"), tr("A tie counts as half a win."))
        self._counts = [Figure(name) for name in (tr("A won"), tr("B won"), tr("Ties"), tr("Skipped"))]
        self._bar = IntervalBar()
        self.verdict, self._biases = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.more = Button(tr("Judge more"), self.more_requested.emit, icon="play")
        leave = Button(tr("All tests"), self.back_requested.emit, icon="back", role="quiet")
        result = column(
            row(leave, *((name, 1) for name in self.names), self.more, spacing=14),
            row((self.rate, 3), *((figure, 1) for figure in self._counts)),
            self._bar,
            column(self.verdict, self._biases, spacing=2),
            spacing=10,
            margins=_MARGINS,
        )
        self.start_from = ComboBox(tr("Model to train"))
        self.start_from.setMinimumContentsLength(10)
        self.edit_first = QCheckBox(tr("Edit first in Set up"))
        self.dpo = Button(tr("Train DPO"), partial(self.training_requested.emit, "dpo"), role="primary")
        self.reward_model = Button(
            tr("Train a reward model"), partial(self.training_requested.emit, "reward-model")
        )
        self.save = Button(tr("Save…"), self.save_requested.emit, icon="save", role="quiet")
        self._heading, self._why_not = label(role="heading"), label(role="muted", wrap=True)
        self.pairs = ItemTable(tr("Preference pairs"))
        actions = row(self.start_from, self.edit_first, self.reward_model, self.dpo, spacing=10)
        dataset = column(
            row(self._heading, self.save, None, actions), self._why_not, (self.pairs, 1), margins=_MARGINS
        )
        self.setLayout(column(card(result), (card(dataset), 1), spacing=12))

    @property
    def candidate(self) -> Candidate:
        """The one to train."""
        return self._candidates[self.start_from.currentIndex()]

    def show_test(self, test_store: BlindTestStore) -> None:
        tally, rows = Tally.of(test_store.choices.values()), preference_rows(test_store.choices.values())
        self._candidates = (test_store.setup.a, test_store.setup.b)
        self.start_from.clear()
        for name, title, candidate in zip("AB", self.names, self._candidates, strict=True):
            title.setText(f"{name}: {candidate.title[:200]}")
            self.start_from.addItem(tr("Start from {name}", name=name))
        self.start_from.setCurrentIndex(int(tally.win_rate >= 0.5))
        low, high = tally.interval
        rate = tr("{rate:.1%}  ({low:.0%} to {high:.0%})", rate=tally.win_rate, low=low, high=high)
        self.rate.value.setText(rate if tally.judged else "–")
        for figure, count in zip(self._counts, (tally.a, tally.b, tally.ties, tally.skipped), strict=True):
            figure.value.setText(f"{count:,}")
        self._bar.show_tally(tally)
        self.verdict.setText(tally.verdict())
        equal = tr("Pairs of equal answers count as ties, and were not shown: {count:,}.", count=tally.equal)
        show_text(self._biases, " ".join([*tally.biases(), *([equal] if tally.equal else [])]))
        self._heading.setText(tr("Preference pairs: {count:,}", count=len(rows)))
        show_text(self._why_not, reason := why_untrainable(rows))
        for widget in (self.dpo, self.reward_model, self.start_from, self.edit_first):
            widget.setEnabled(not reason)
        self.save.setEnabled(bool(rows))
        self.pairs.restart(_COLUMNS, (56,))
        self.pairs.extend(rows)
