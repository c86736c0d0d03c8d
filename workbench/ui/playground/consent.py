"""The user's consent to run the code that a model or a reward brings."""

from PySide6.QtWidgets import QCheckBox

from workbench.system.translation import english, tr

_PHRASES = ("trust_remote_code", "runs Python code", "requests to the judge")


class CodeConsent(QCheckBox):
    """Consent is for one model or reward, so the owner unticks this box when that changes."""

    def __init__(self) -> None:
        super().__init__(tr("Allow its code to run"))

    @staticmethod
    def would_lift(refusal: str) -> bool:
        return any(phrase in english(refusal) for phrase in _PHRASES)
