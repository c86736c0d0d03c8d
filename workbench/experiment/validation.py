"""Turning a document into an experiment, or into problems that say what to change."""

from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from workbench.experiment.base import Experiment
from workbench.experiment.registry import KINDS, experiment_model
from workbench.experiment.settings import Document, describe
from workbench.system.errors import InputError, Problem, suggest
from workbench.system.translation import marked, tr

_EXPECTED = {
    "int_parsing": marked("a whole number"),
    "int_type": marked("a whole number"),
    "int_from_float": marked("a whole number"),
    "float_parsing": marked("a number, such as 0.5 or 1e-6"),
    "float_type": marked("a number, such as 0.5 or 1e-6"),
    "finite_number": marked("a finite number"),
    "bool_parsing": marked("true or false"),
    "bool_type": marked("true or false"),
    "string_type": marked("text in quotes"),
    "tuple_type": marked("a list in square brackets"),
    "dict_type": marked('a table of names and values, such as size = 4, name = "text"'),
    "model_type": marked("a table of settings"),
}
_BOUNDS = {
    "gt": marked("{value} is out of range: it must be above {bound}."),
    "ge": marked("{value} is out of range: it must be at least {bound}."),
    "lt": marked("{value} is out of range: it must be below {bound}."),
    "le": marked("{value} is out of range: it must be at most {bound}."),
}


def pairing(document: Document) -> tuple[str, str]:
    """The kind of task and the algorithm's name, with defaults for whichever is left out."""
    task, algorithm = document.get("task", {}), document.get("algorithm", {})
    for key, table, example in (
        ("task", task, 'env = "CartPole-v1"'),
        ("algorithm", algorithm, 'name = "ppo"'),
    ):
        if not isinstance(table, dict):
            raise InputError(
                "This must be a table: write [{key}], and below it {example}.", key, key=key, example=example
            )
    implied = "language" if {"model", "dataset"} & task.keys() else "game" if "game" in task else "control"
    kind = str(task.get("kind", implied))
    return kind, str(algorithm.get("name", KINDS[kind].default_algorithm if kind in KINDS else ""))


def validate(document: Document) -> Experiment:
    model = experiment_model(*pairing(document))
    try:
        return model.model_validate({"algorithm": {}} | document)
    except ValidationError as error:
        raise explain(model, error) from None


def explain(model: type[BaseModel], error: ValidationError) -> InputError:
    details = error.errors()
    # A list with one bad item is also reported as too short; the item's own problem says it all.
    details = [detail for detail in details if detail["type"] != "too_short"] or details
    return InputError.of(_explain(model, detail) for detail in details)


def _explain(model: type[BaseModel], error: ErrorDetails) -> Problem:
    location, value, context = error["loc"], error["input"], error.get("ctx", {})
    key = ".".join(map(str, location))
    shown = repr(value) if len(repr(value)) <= 60 else repr(value)[:57] + "…"
    match error["type"]:
        case "extra_forbidden":
            return Problem(_unknown_key(model, location), key)
        case "conflict":
            return Problem(context["message"], f"{key}.{context['setting']}".lstrip("."))
        case "literal_error":
            choices = describe(_group_at(model, location[:-1])).get(str(location[-1]))
            advice = suggest(str(value), map(str, choices.choices)) if choices else error["msg"] + "."
            return Problem(tr("{value} is not one of the choices. {advice}", value=shown, advice=advice), key)
        case "value_error":
            return Problem(str(context["error"]), key)
        case "string_too_short" | "too_short" | "missing":
            return Problem(tr("This cannot be empty. Give it a value."), key)
        case kind if kind in _EXPECTED:
            return Problem(tr("{value} is not {expected}.", value=shown, expected=tr(_EXPECTED[kind])), key)
    for bound, words in _BOUNDS.items():
        if bound in context:
            return Problem(tr(words, value=shown, bound=context[bound]), key)
    return Problem(tr("{shown} cannot be used. {error}.", shown=shown, error=error["msg"]), key)


def _group_at(model: type[BaseModel], location: Sequence[str | int]) -> type[BaseModel]:
    for part in location:
        if isinstance(part, str) and (description := describe(model).get(part)):
            model = description.group or model
    return model


def _unknown_key(model: type[BaseModel], location: Sequence[str | int]) -> str:
    name = str(location[-1])
    for section, description in describe(model).items():
        if description.group and name in description.group.model_fields:
            return tr(
                "There is no setting '{name}' here. Did you mean '{section}.{name}'?",
                name=name,
                section=section,
            )
    return tr(
        "There is no setting '{name}'. {hint}",
        name=name,
        hint=suggest(name, _group_at(model, location[:-1]).model_fields),
    )
