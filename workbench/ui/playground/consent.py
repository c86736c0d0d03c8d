"""The user's leave to run the code that a model or a reward brings."""

from PySide6.QtWidgets import QCheckBox

from workbench.system.translation import english, tr

# Errors come from the service process as English text.
_SIGNS = ("trust_remote_code", "runs Python code")


class CodeConsent(QCheckBox):
    """Stands in a banner. It is for what it was given to, so its owner unticks it when that changes."""

    def __init__(self) -> None:
        super().__init__(tr("Allow its code to run"))

    @staticmethod
    def would_lift(refusal: str) -> bool:
        return any(sign in english(refusal) for sign in _SIGNS)
