"""The items of `task.wrappers`: a wrapper's name, with its arguments beside it."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from pydantic import ConfigDict, model_validator

from workbench.experiment.documents import value_at
from workbench.experiment.settings import Document, Settings, conflict, setting
from workbench.system.user_code import names_code

COMMON_WRAPPERS = (
    *("AtariPreprocessing", "ClipAction", "ClipReward", "DiscretizeAction", "FilterObservation"),
    *("FlattenObservation", "FrameStackObservation", "GrayscaleObservation", "NormalizeObservation"),
    *("NormalizeReward", "RepeatAction", "RescaleAction", "ResizeObservation", "SelectObservation"),
    *("StickyAction", "TimeAwareObservation", "FlatObsWrapper", "FullyObsWrapper", "ImgObsWrapper"),
)
"""Those that the form offers. The last three are MiniGrid's."""


class Wrapper(Settings):
    model_config = ConfigDict(extra="allow")

    name: str = setting(
        "FlattenObservation",
        "Wrapper",
        "A wrapper of Gymnasium or MiniGrid by its name, or file.py:Class for your own.",
        basic=True,
        picker="wrapper",
        min_length=1,
    )

    @model_validator(mode="before")
    @classmethod
    def _take_a_bare_name(cls, written: Any) -> Any:
        if isinstance(written, str):
            return {"name": written.strip()}
        if not isinstance(written, dict):
            return written
        # A table without a name is a mistake, not the form's default.
        table: dict[str, Any] = {"name": ""} | written
        for key in ("args", "kwargs"):
            if isinstance(table.get(key), dict):
                table = table.pop(key) | table
        if "args" in table:
            raise conflict("args", "Write each argument as name = value, with commas between them.")
        return table

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def as_list(written: Any) -> Any:
    """Also from one wrapper alone, and from `[A, B]` whose quotes a shell has removed."""
    if isinstance(written, str) and "{" not in written:
        return [name.strip() for name in written.strip("[] ").split(",") if name.strip()]
    return [written] if isinstance(written, dict) else written


def with_names(written: Any, change: Callable[[str], str]) -> Any:
    """A value of `task.wrappers` that has not been validated, such as a sweep's, with each name changed."""
    if isinstance(written, list):
        return [with_names(wrapper, change) for wrapper in written]
    if isinstance(written, dict) and "name" in written:
        return written | {"name": with_names(written["name"], change)}
    return change(written) if isinstance(written, str) else written


def return_changing(document: Document) -> list[Document]:
    """The wrappers that may put an experiment's returns on another scale, by their files' names.

    Those for observations and actions do not, and neither does clipping, which returns leave out.
    """
    wrappers = value_at(document, "task.wrappers")
    return [
        wrapper | {"name": PureWindowsPath(name).name}
        for wrapper in (wrappers if isinstance(wrappers, list) else [])
        if isinstance(wrapper, dict)
        and (names_code(name := str(wrapper.get("name"))) or name.endswith(("TimeLimit", "NoDeath")))
    ]
