"""The defaults of settings, as the plain values that a document holds."""

from typing import Any

from pydantic import BaseModel

from workbench.experiment.settings import Description, Document, describe


def default_of(description: Description) -> Any:
    return _plain(description.default)


def defaults_of(model: type[BaseModel]) -> Document:
    values = {name: default_of(description) for name, description in describe(model).items()}
    return {name: value for name, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_none=True)
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
