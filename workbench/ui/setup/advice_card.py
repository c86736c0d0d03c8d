"""The card that says where the recommended settings come from, or offers them."""

from PySide6.QtCore import Signal

from workbench.experiment.editing.draft import Draft
from workbench.experiment.search.axes import description_at, value_text
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, Card, label, show_text, tooltip
from workbench.ui.widgets.layouts import column, row


class AdviceCard(Card):
    accepted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._offer = label(wrap=True)
        self.use = Button(tr("Use them"), self.accepted.emit, role="primary")
        self._busy = label(tr("Looking at the task…"), "caption", wrap=True)
        self._missing = label(role="error", wrap=True)
        self._reasons, self._own = label(role="caption", wrap=True), label(role="caption", wrap=True)
        parts = (self._offer, row(self.use, None), self._missing, self._busy, self._reasons, self._own)
        heading = label(tr("Recommended settings"), "heading", wrap=True)
        self.setLayout(column(heading, *parts, spacing=6, margins=(14, 12, 14, 10)))
        self.hide()

    def refresh(self, draft: Draft, is_busy: bool) -> None:
        recommendation = draft.recommendation
        self.setVisible(bool(recommendation and (recommendation.advice or is_busy)))
        if recommendation is None:
            return
        # Until a model has been measured, its recommendation is only a part of one.
        offer = {} if is_busy and draft.algorithm.kind == "language" else draft.offer()
        show_text(
            self._offer, tr("Settings that would change: {count:,}.", count=len(offer)) if offer else ""
        )
        self.use.setVisible(bool(offer))
        changes = (f"{_label(draft, key)}: {value_text(value)}" for key, value in offer.items())
        self.use.setToolTip(tooltip("\n".join(changes)))
        self._busy.setVisible(is_busy)
        show_text(self._missing, "\n".join(problem.message for problem in recommendation.missing))
        show_text(self._reasons, "\n\n".join(advice.reason for advice in recommendation.advice))
        own = ", ".join(_label(draft, key) for key in draft.overruled())
        show_text(self._own, tr("Your own values stay: {settings}.", settings=own) if own else "")


def _label(draft: Draft, key: str) -> str:
    description = description_at(draft.model, key)
    return tr(description.label) if description else key
