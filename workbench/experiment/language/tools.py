"""The settings of the tools that a policy may call."""

import re
from typing import Any, Literal, Self

from pydantic import model_validator

from workbench.experiment.language.rewards import FUNCTION_NAME
from workbench.experiment.settings import Settings, conflict, setting


class Tool(Settings):
    kind: Literal["calculator", "search", "function"] = setting(
        "calculator", "Kind", "Arithmetic, BM25 search over your documents, or your own function.", basic=True
    )
    documents: str = setting(
        "",
        "Documents",
        "What to search: a dataset with a column of text, a text file, or a folder of them.",
        basic=True,
        picker="dataset",
        when={"kind": ("search",)},
    )
    results: int = setting(
        3,
        "Results",
        "How many passages a search returns.",
        basic=True,
        when={"kind": ("search",)},
        ge=1,
        unit="passages",
    )
    function: str = setting(
        "",
        "Function",
        "file.py:name or module:name. The model is told its name, parameters and docstring.",
        basic=True,
        picker="function",
        when={"kind": ("function",)},
    )
    time_limit: float = setting(
        30.0,
        "Function time limit",
        "Seconds that one call of the function may take. Past it, the run stops and says so.",
        when={"kind": ("function",)},
        gt=0,
        le=86_400,
        unit="seconds",
    )

    @model_validator(mode="before")
    @classmethod
    def _read_shorthand(cls, value: Any) -> Any:
        """Text is a kind, a function or documents; a table may leave out a kind that is plain."""
        if isinstance(value, str):
            is_kind, is_function = re.fullmatch("[a-z]*", value), FUNCTION_NAME.fullmatch(value)
            value = {"kind" if is_kind else "function" if is_function else "documents": value}
        if isinstance(value, dict) and "kind" not in value:
            kind = (
                "function" if value.get("function") else "search" if value.get("documents") else "calculator"
            )
            return {"kind": kind} | value
        return value

    @model_validator(mode="after")
    def _name_what_the_kind_needs(self) -> Self:
        if self.kind == "search" and not self.documents.strip():
            raise conflict("documents", "There is nothing to search. Choose a file or a folder of documents.")
        if self.kind == "function" and not FUNCTION_NAME.fullmatch(self.function):
            raise conflict("function", "Name the function as file.py:name or module:name.")
        return self
