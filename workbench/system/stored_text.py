"""Messages in stored files. They are written in English, with their templates beside them under `wording`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, model_serializer, model_validator

from workbench.system.errors import Problem
from workbench.system.translation import Translatable, english

# A file from elsewhere must not choose any format string: one can ask for a width of gigabytes.
_SAFE_TEMPLATE = re.compile(r"(\{\w+(:,?(\.\d)?[fg%]?)?\}|[^{}]){0,600}")


class Worded(BaseModel):
    """A model whose messages are read back in the window's language."""

    @model_serializer(mode="wrap")
    def _write_wording(self, serialize: Any) -> dict[str, Any]:
        texts = list(_texts(vars(self)))
        data = _replaced(serialize(self), {text: english(text) for text in texts})
        wording = {english(text): _described(text) for text in texts if text.values}
        return data | {"wording": wording} if wording else data

    @model_validator(mode="wrap")
    @classmethod
    def _read_wording(cls, data: Any, validate: Any) -> Any:
        model = validate(data)
        texts: dict[str, str] = {text: text for text in _texts(data)}
        # Damaged wording leaves the English text, which says the same.
        with suppress(AttributeError, LookupError, TypeError, ValueError, OverflowError):
            for text, description in data.get("wording", {}).items():
                if english(rebuilt := _rebuilt(description, len(text))) == text:
                    texts[text] = rebuilt
        if texts:
            vars(model).update(_replaced(vars(model), texts))
        return model


def _texts(value: Any) -> Iterator[Translatable]:
    if isinstance(value, Translatable):
        yield value
    elif isinstance(value, Problem):
        yield from _texts(value.message)
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _replaced(value: Any, texts: Mapping[str, str]) -> Any:
    if isinstance(value, Problem):
        return replace(value, message=_replaced(value.message, texts))
    if isinstance(value, dict):
        return {key: _replaced(part, texts) for key, part in value.items()}
    if isinstance(value, list):
        return [_replaced(part, texts) for part in value]
    return texts.get(value, value) if isinstance(value, str) else value


def _described(value: Any) -> Any:
    if not isinstance(value, Translatable):
        return value
    return [value.template, {name: _described(part) for name, part in value.values.items()}]


def _rebuilt(description: Any, longest: int) -> Any:
    if not isinstance(description, list):
        return description
    template, values = description
    if values and not _SAFE_TEMPLATE.fullmatch(template):
        raise ValueError(template)
    text = Translatable(template, {name: _rebuilt(part, longest) for name, part in values.items()})
    if len(english(text)) > longest:
        raise ValueError(template)
    return text
