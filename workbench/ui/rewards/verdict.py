"""One score: its total, its verdict, its parts and its reason."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.rewards.scores import Score
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Pill, label
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import column, row

_MOST_PARTS = 12


def verdict_of(score: Score | None) -> str:
    if score is None:
        return tr("Not scored")
    return "" if score.correct is None else tr("Correct") if score.correct else tr("Wrong")


def parts_text(parts: Mapping[str, float | None]) -> str:
    """A lone term is the total, and its name need not stand before each of its parts."""
    terms = [name for name in parts if "/" not in name]
    if len(terms) == 1:
        parts = {name.partition("/")[2]: value for name, value in parts.items() if name not in terms}
    return "  ·  ".join(f"{name[:40]}\xa0{number(value)}" for name, value in [*parts.items()][:_MOST_PARTS])


class Verdict(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.total, self.verdict = label("–", "title"), Pill()
        self.total.setAccessibleName(tr("Score"))
        self.parts, self.reason = label("", "muted", wrap=True), label(wrap=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        figures = row(self.total, self.verdict, (self.parts, 1), spacing=12)
        self.setLayout(column(figures, self.reason, spacing=4))
        self.wait("")

    def wait(self, advice: str) -> None:
        self._show("–", "", advice)
        self.verdict.say("")

    def refuse(self, cause: str) -> None:
        self._show("–", "", cause)
        self.verdict.say(verdict_of(None), "warning")

    def show_score(self, score: Score) -> None:
        self._show(number(score.total), parts_text(score.parts), tr(score.note))
        self.verdict.say(verdict_of(score), "success" if score.correct else "danger")

    def _show(self, total: str, parts: str, reason: str) -> None:
        self.total.setText(total)
        self.parts.setText(parts)
        self.reason.setText(reason[:600])
