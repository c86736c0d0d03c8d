"""The memory and disk that a control run needs. It imports no Gymnasium, so that the window can read it."""

from dataclasses import dataclass

from workbench.system.errors import Problem
from workbench.system.translation import tr

_WORTH_SAYING = 50 * 2**20


@dataclass(frozen=True)
class Needs:
    """Of one seed, in bytes."""

    parameters: int
    memory_by_setting: dict[str, int]
    """By the setting that would lower each part."""
    libraries: int
    """The memory of the process before it holds anything."""
    disk: int
    shortage: Problem | None = None
    """Why it cannot run on this machine."""

    @property
    def memory(self) -> int:
        return self.libraries + sum(self.memory_by_setting.values())

    @property
    def is_large(self) -> bool:
        return max(self.memory - self.libraries, self.disk) >= _WORTH_SAYING

    @property
    def largest(self) -> str:
        """The setting behind the largest part of the memory."""
        return max(self.memory_by_setting, key=self.memory_by_setting.__getitem__, default="")

    def in_brief(self) -> str:
        return tr(
            "A seed needs about {memory} of memory and {disk} of disk.",
            memory=rough_size(self.memory),
            disk=rough_size(self.disk),
        )

    def in_full(self) -> str:
        if not self.largest:
            return self.in_brief()
        return tr(
            "{needs} Of the memory, {size} follows from {setting}. The networks have {count:,} parameters.",
            needs=self.in_brief(),
            size=rough_size(self.memory_by_setting[self.largest]),
            setting=self.largest,
            count=self.parameters,
        )


def rough_size(count: float) -> str:
    if count >= 2**30:
        return f"{count / 2**30:,.1f} GB"
    return f"{round(max(1, count / 2**20), -1 if count > 100 * 2**20 else 0):,.0f} MB"
