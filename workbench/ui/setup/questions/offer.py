"""The offer of the settings that are recommended for a task that has changed."""

from PySide6.QtCore import Signal

from workbench.experiment.editing.draft import Draft
from workbench.experiment.search.axes import description_at, value_text
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Banner, Button, tooltip


class Offer(Banner):
    accepted = Signal()

    def __init__(self) -> None:
        use = Button(tr("Use them"))
        super().__init__(use)
        self._use = use
        use.clicked.connect(self.accepted)

    def refresh(self, draft: Draft, is_busy: bool) -> None:
        # Until a model has been measured, its recommendation is only a part of one.
        offer = {} if is_busy and draft.algorithm.kind == "language" else draft.offer()
        missing = draft.recommendation.missing if draft.recommendation else ()
        lines = [problem.message for problem in missing]
        if offer:
            lines.append(
                tr("Other settings are recommended for this task. {count:,} would change.", count=len(offer))
            )
        self.say("\n".join(lines), "danger" if missing else "accent")
        self._use.setVisible(bool(offer))
        changes = (f"{label_of(draft, key)}: {value_text(value)}" for key, value in offer.items())
        self._use.setToolTip(tooltip("\n".join(changes)))


def label_of(draft: Draft, key: str) -> str:
    description = description_at(draft.model, key)
    return tr(description.label) if description else key
