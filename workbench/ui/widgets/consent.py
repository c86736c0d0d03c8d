"""Asking before the code that someone else's run names is used."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.runs import consent
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.widgets.basic import confirmed


def has_consent(parent: QWidget, runs: Sequence[Run]) -> bool:
    """It asks only about code that the user has not agreed to yet."""
    if code := consent.needed(*runs):
        question = tr("This run was not started here. It names code that would run with your permissions:")
        if not confirmed(
            parent, question, "\n".join(name[-300:] for name in code), tr("Trust it"), tr("Cancel")
        ):
            return False
        consent.settle(runs, trusted=True)
    return True
