"""The check that stands wherever a user's code is loaded, so that no route to that code can miss it.

Reading a stored run's experiment tells this module which of the run's code the user has agreed to, and
which not. Code that no stored run names was chosen by the user in this process, and needs no consent.
"""

from workbench.system.errors import InputError

MODEL_CODE = "the code of the model"
DATASET_TESTS = "the tests in its dataset"

_permitted: set[str] = set()
_withheld: dict[str, InputError] = {}


def permit(subject: str) -> None:
    _permitted.add(subject.strip())


def withhold(subject: str, refusal: InputError) -> None:
    _withheld[subject.strip()] = refusal


def require_consent(subject: str) -> None:
    """`subject` is the name or file of a module, `MODEL_CODE` or `DATASET_TESTS`."""
    if (subject := subject.strip()) in _withheld and subject not in _permitted:
        raise _withheld[subject]


def forget() -> None:
    """For a process that serves one request after another."""
    _permitted.clear()
    _withheld.clear()
