"""Bounding the number of curves whose names come from the user's environment."""

from collections.abc import Callable, Iterable

from workbench.runs.metrics.log import Metrics
from workbench.system.translation import tr

MOST_INFO_CURVES = 20
_PREFIXES = ("info/", "eval/info/")
_ALWAYS = "is_success"


class CurveLimit:
    """The first names to appear become curves, in training and in evaluation alike."""

    def __init__(self, logged: Iterable[str], notify: Callable[[str], None]) -> None:
        self._keys = {_key(name) for name in logged if name.startswith(_PREFIXES)}
        self._notify = notify

    def admit(self, metrics: Metrics) -> Metrics:
        return {name: value for name, value in metrics.items() if self._has_room(name)}

    def _has_room(self, name: str) -> bool:
        if not name.startswith(_PREFIXES) or (key := _key(name)) in self._keys:
            return True
        if len(self._keys) < MOST_INFO_CURVES or key == _ALWAYS:
            self._keys.add(key)
            return True
        self._notify(
            tr(
                "The environment's info holds more than {most} numbers, and only the first {most} become "
                "curves. Put those that matter first.",
                most=MOST_INFO_CURVES,
            )
        )
        return False


def _key(name: str) -> str:
    return name.partition("info/")[2]
