"""Keeping secrets out of an experiment, which every run stores. It names them instead, as `${VARIABLE}`."""

import os
import re
from collections.abc import Callable
from typing import Any

from workbench.experiment.settings import Document
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens, is_secret_argument, remember_secret

_ARGUMENTS = ("task.env_args.", "task.game_args.", "task.wrappers.")
_REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


def refuse_tokens(document: Document) -> None:
    """A run keeps its experiment word for word, so a secret in a setting cannot be hidden afterwards."""

    def refuse(key: str, value: Any) -> None:
        if not _is_secret(key, value):
            return
        if key.startswith(_ARGUMENTS):
            raise InputError(
                "This holds an access token or a password, which would be saved with the run. Put it in an "
                'environment variable, and name that here, as in "{example}".',
                key,
                example=_reference_for(key),
            )
        raise InputError(
            "This holds an access token, which would be saved with the run. Take it out, and give it "
            "through an environment variable or `hf auth login`.",
            key,
        )

    _mapped(refuse, document)


def without_secrets(document: Document) -> Document:
    """For showing a run that an earlier release stored with a secret in it."""

    def replace(key: str, value: Any) -> Any:
        if not _is_secret(key, value):
            return value
        remember_secret(str(value))
        return _reference_for(key) if key.startswith(_ARGUMENTS) else hide_tokens(str(value))

    return dict(_mapped(replace, document))


def with_secrets(arguments: Document, setting: str = "task.env_args") -> Document:
    """A copy with each `${VARIABLE}` filled in. Those values are hidden in all that this process logs."""

    def fill(key: str, value: Any) -> Any:
        def variable(found: re.Match[str]) -> str:
            if found[1] not in os.environ:
                raise InputError(
                    "The environment variable {name} is not set. Set it, then start RL Workbench again.",
                    key,
                    name=found[1],
                )
            remember_secret(os.environ[found[1]])
            return os.environ[found[1]]

        if _is_secret(key, value):
            remember_secret(str(value))
        return _REFERENCE.sub(variable, value) if isinstance(value, str) else value

    return dict(_mapped(fill, arguments, setting))


def named_variables(document: Document) -> list[str]:
    """Each VARIABLE that it names as `${VARIABLE}`."""
    return _REFERENCE.findall(repr(document))


def _is_secret(key: str, value: Any) -> bool:
    if isinstance(value, str) and hide_tokens(value) != value:
        return True
    is_literal = type(value) is int or (isinstance(value, str) and value and not _REFERENCE.search(value))
    return bool(is_literal) and key.startswith(_ARGUMENTS) and is_secret_argument(_last_name(key), str(value))


def _last_name(key: str) -> str:
    """The items of a list go by the list's name."""
    return next((part for part in reversed(key.split(".")) if not part.isdecimal()), key)


def _reference_for(key: str) -> str:
    return "${" + re.sub(r"[^A-Z0-9]", "_", _last_name(key).upper()) + "}"


def _mapped(change: Callable[[str, Any], Any], value: Any, key: str = "") -> Any:
    """The value with `change` applied to each plain value in it, which is given its dotted key too."""
    if isinstance(value, dict):
        return {name: _mapped(change, part, f"{key}.{name}".lstrip(".")) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_mapped(change, part, f"{key}.{index}") for index, part in enumerate(value))
    return change(key, value)
