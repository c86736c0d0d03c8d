"""How a setting is declared, once, for files, forms, `--set` and the settings diff."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from workbench.experiment.capabilities import Capabilities
from workbench.system.translation import tr

Document = dict[str, Any]
"""Settings as nested plain values: the shape of an experiment file."""

Picker = Literal[
    "environment", "game", "wrapper", "model", "dataset", "run", "function", "network", "device", "host"
]
"""What a text setting names, so that a form can offer choices and a path can be resolved."""
CODE_PICKERS = ("environment", "game", "wrapper", "function", "network")
"""Those whose value is the user's code where it has the form `module:name` or `file.py:name`."""


class Settings(BaseModel):
    """A frozen group of settings. An optional one defaults to None, because TOML cannot write None."""

    # An argument for an environment or a wrapper may be inf, which would otherwise be stored as None.
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, ser_json_inf_nan="constants", defer_build=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_booleans_as_numbers(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, bool) and describe(cls)[str(info.field_name)].type in (int, float):
            raise ValueError(tr("This needs a number, not true or false."))
        return value


@dataclass(frozen=True)
class _Presentation:
    basic: bool
    picker: Picker | None
    when: Mapping[str, Sequence[object]]
    only_for: Callable[[Capabilities], bool] | None
    unset: str
    unit: str | None


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    basic: bool = False,
    picker: Picker | None = None,
    when: Mapping[str, Sequence[object]] | None = None,
    only_for: Callable[[Capabilities], bool] | None = None,
    unset: str = "automatic",
    unit: str | None = None,
    **limits: Any,
) -> Any:
    """Declare a setting. `limits` are pydantic's: ge, gt, le, lt, min_length and so on.

    `when` shows it only while other settings have one of the given values; a key is a sibling's name
    or a dotted key. `only_for` shows it only for the algorithms whose capabilities pass that test.
    `unset` says what leaving an optional one empty means. Every number has a `unit`, such as "seconds",
    which is "" for a pure number, such as a rate or a weight.
    """
    field = Field(default, title=label, description=help, **limits)
    field.metadata.append(_Presentation(basic, picker, when or {}, only_for, unset, unit))
    return field


def conflict(name: str, template: str, /, **values: object) -> PydanticCustomError:
    """The error for a model validator to raise, so that it is reported beside the setting `name`."""
    return PydanticCustomError("conflict", "{message}", {"message": tr(template, **values), "setting": name})


@dataclass(frozen=True)
class Description(_Presentation):
    """What a form needs to know of one setting."""

    name: str
    label: str
    help: str
    default: Any
    type: Any
    """bool, int, float, str, dict, or a Settings class; of one item where `many` is set."""
    many: bool
    optional: bool
    choices: tuple[Any, ...]

    @property
    def group(self) -> type[Settings] | None:
        return self.type if isinstance(self.type, type) and issubclass(self.type, Settings) else None


@cache
def describe(model: type[BaseModel]) -> Mapping[str, Description]:
    descriptions = {}
    for name, field in model.model_fields.items():
        annotation: Any = field.annotation
        options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
        annotation = next(option for option in options if option is not NoneType)
        if many := get_origin(annotation) in (tuple, list):
            annotation = get_args(annotation)[0]
        choices = get_args(annotation) if get_origin(annotation) is Literal else ()
        shown = next(
            (item for item in field.metadata if isinstance(item, _Presentation)),
            _Presentation(False, None, {}, None, "", None),
        )
        descriptions[name] = Description(
            name=name,
            label=field.title or name,
            help=field.description or "",
            default=field.default,
            type=type(choices[0]) if choices else _bare_type(annotation),
            many=many,
            optional=NoneType in options,
            choices=choices,
            **vars(shown),
        )
    return descriptions


def _bare_type(annotation: Any) -> Any:
    """`dict` for `dict[str, int]`, and `int` for `Annotated[int, ...]`."""
    return getattr(annotation, "__origin__", annotation)


def walk(
    model: type[BaseModel], document: Document, prefix: str = ""
) -> Iterator[tuple[str, Description, Document]]:
    """Every plain setting that `document` holds: its dotted key, its description and its table."""
    for name, description in describe(model).items():
        if name not in document:
            continue
        if description.group is None:
            yield prefix + name, description, document
        elif description.many:
            for index, table in enumerate(document[name]):
                yield from walk(description.group, table, f"{prefix}{name}.{index}.")
        else:
            yield from walk(description.group, document[name], f"{prefix}{name}.")
