"""Reading and changing nested settings by dotted key."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.experiment.files.toml_text import DEEPEST, TomlError, parse_toml
from workbench.experiment.settings import Document
from workbench.system.errors import InputError


def with_values(document: Document, values: Mapping[str, Any]) -> Document:
    """A copy with each dotted key set. A number in a key indexes a list, as in `task.reward.0.weight`.

    A number of steps takes the place of any length in epochs, which would otherwise overrule it.
    """
    changed: Document = _copied(document)
    for key, value in values.items():
        owner: Any = changed
        *path, last = key.split(".")
        if len(path) >= DEEPEST:
            raise InputError(
                "'{key}…' is nested more than {deepest} levels deep. Check the key.",
                key=key[:40],
                deepest=DEEPEST,
            )
        for part in path:
            if owner == [] and part == "0":  # As in task.reward.0.kind, where no reward is set yet.
                owner.append({})
            place = _place(owner, part, key)
            owner = owner.setdefault(place, {}) if isinstance(owner, dict) else owner[place]
        owner[_place(owner, last, key)] = _copied(value)
        is_length = last == "steps" and key.startswith(("training.", "stages.")) and value is not None
        if is_length and ".".join([*path, "epochs"]) not in values:
            owner.pop("epochs", None)
    return changed


def whole_setting(key: str) -> str:
    """`task.reward` for `task.reward.0.weight`."""
    return ".".join(key.split(".")[:2])


def settings_in(document: Document) -> Iterator[tuple[str, Any]]:
    """Each whole setting of each table: `task.env_args`, and not the arguments in it."""
    for table, settings in document.items():
        if isinstance(settings, dict):
            yield from ((f"{table}.{name}", value) for name, value in settings.items())


def _copied(value: Any) -> Any:
    """Several times quicker than `deepcopy`, which counts when a grid is checked at each key press."""
    if isinstance(value, dict):
        return {name: _copied(item) for name, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


def value_at(document: Document, key: str) -> Any:
    """None where there is none."""
    value: Any = document
    for part in key.split("."):
        if isinstance(value, list) and _is_index(part, value):
            value = value[int(part)]
        elif isinstance(value, dict) and part in value:
            value = value[part]
        else:
            return None
    return value


def with_settings(document: Document, values: Mapping[str, Any]) -> Document:
    """As `with_values`, but None leaves a setting out."""
    changed = with_values(document, values)
    for key in [key for key, value in values.items() if value is None]:
        table, _, name = key.rpartition(".")
        if isinstance(owner := value_at(changed, table) if table else changed, dict):
            del owner[name]
    return changed


def _is_index(part: str, items: Sequence[object]) -> bool:
    return part.isdecimal() and len(part) < 10 and int(part) < len(items)


def _place(owner: object, part: str, key: str) -> str | int:
    if isinstance(owner, dict):
        return part
    if isinstance(owner, list) and _is_index(part, owner):
        return int(part)
    raise InputError("There is no '{part}' to set there. Give the whole value a level up.", key, part=part)


def flatten(document: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in document.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            value = {str(index): item for index, item in enumerate(value)}
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat


def differences(documents: Sequence[Document]) -> dict[str, list[Any]]:
    """The settings on which the documents disagree, with None where one lacks the setting."""
    flats = [flatten(document) for document in documents]
    keys = dict.fromkeys(key for flat in flats for key in flat if key != "name")
    values = {key: [flat.get(key) for flat in flats] for key in keys}
    return {key: row for key, row in values.items() if any(value != row[0] for value in row)}


def parse_assignment(text: str) -> tuple[str, Any]:
    """`key=value`, where the value is TOML if it reads as TOML and plain text otherwise."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(
            "'{text}' is not an assignment. Write key=value, as in algorithm.gamma=0.98.", text=text
        )
    try:
        return key.strip(), parse_toml(f"value = {value}")["value"]
    except TomlError:
        return key.strip(), value
