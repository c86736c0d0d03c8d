"""Writing a system prompt and template arguments into a tokenizer, so that nothing can miss them.

They become a few lines at the head of its chat template, and a record in its settings. Checkpoints and
exports save the tokenizer, so plain `apply_chat_template` on one of those gives the text of training.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, Literal, NamedTuple

from jinja2 import Environment, TemplateError, meta
from pydantic import TypeAdapter

from workbench.data.prompting import AS_TRAINED, RESERVED_ARGUMENTS, Prompting
from workbench.data.rows import Message
from workbench.models.chat_template import ChatTemplate
from workbench.system.errors import InputError, suggest
from workbench.system.translation import joined, tr

SystemPlace = Literal["system", "user", "text"]
"""A system message, the beginning of the first question, or plain text where there is no template."""

_RECORD = "prompting"  # in tokenizer_config.json
_BEGIN, _END = "{#- As the model was trained #}", "{#- The model's own template follows #}"
_OUR_LINES = re.compile(f"{re.escape(_BEGIN)}.*{re.escape(_END)}\n?", re.DOTALL)
_PROBE = "PROBE_SYSTEM"
_UNLESS_IT_HAS_ONE = "{%- if messages[0]['role'] != 'system' %}\nLINES\n{%- endif %}"
# The first of these that the template takes is used. Templates for pictures take only typed parts.
_WAYS: tuple[tuple[SystemPlace, str], ...] = (
    ("system", "{%- set messages = [{'role': 'system', 'content': TEXT}] + messages %}"),
    (
        "system",
        "{%- set messages = [{'role': 'system', 'content': [{'type': 'text', 'text': TEXT}]}] + messages %}",
    ),
    (
        "user",
        "{%- set first_content = messages[0]['content'] %}\n"
        "{%- set opening = TEXT if first_content is string else [{'type': 'text', 'text': TEXT}] %}\n"
        "{%- set messages = [{'role': messages[0]['role'], 'content': opening + first_content}]"
        " + messages[1:] %}",
    ),
)


class Prompted(NamedTuple):
    prompting: Prompting = AS_TRAINED
    """What is in effect."""
    system_place: SystemPlace | None = None
    notices: tuple[str, ...] = ()


def write_prompting(tokenizer: Any, asked: Prompting) -> Prompted:
    """What is `asked` takes the place of what the tokenizer carries from an earlier run."""
    carried = TypeAdapter(Prompting).validate_python(tokenizer.init_kwargs.pop(_RECORD, {}))
    prompting, place = asked.over(carried), None
    if prompting == carried == AS_TRAINED:
        return Prompted()
    notices = list(_inherited(asked, carried))
    own = _templates(tokenizer) if prompting.chat_template else {}
    tokenizer.chat_template = None
    if own:
        known = _arguments_of(own) - {*RESERVED_ARGUMENTS, *tokenizer.SPECIAL_TOKENS_ATTRIBUTES}
        notices += [_unread(name, known) for name in prompting.template_args if name not in known]
        read = {name: value for name, value in prompting.template_args.items() if name in known}
        prompting = replace(prompting, template_args=read)
        place = _write_lines(tokenizer, own, prompting)
    else:
        if names := ", ".join(prompting.template_args):
            notices.append(tr("No chat template is in use, so {names} has no effect.", names=names))
        prompting, place = replace(prompting, template_args={}), "text" if prompting.system_prompt else None
    if place == "user":
        notices.append(
            tr("The chat template takes no system message, so the system prompt opens the first question.")
        )
    elif place == "text":
        notices.append(
            tr(
                "No chat template is in use, so the system prompt and a blank line go ahead of each prompt. "
                "Write them yourself when you use an export of this model in other tools."
            )
        )
    if prompting != AS_TRAINED:
        tokenizer.init_kwargs[_RECORD] = asdict(prompting)
    return Prompted(prompting, place, tuple(notices))


def _inherited(asked: Prompting, carried: Prompting) -> Iterator[str]:
    if carried.system_prompt and asked.system_prompt is None:
        yield tr(
            'The model keeps the system prompt that it was trained with: "{text}". To change it, set '
            "task.system_prompt.",
            text=carried.system_prompt[:80] + "…" * (len(carried.system_prompt) > 80),
        )
    elif carried.system_prompt and asked.system_prompt != carried.system_prompt:
        yield tr("The model was trained with another system prompt, which task.system_prompt replaces.")
    if kept := [name for name in carried.template_args if name not in asked.template_args]:
        values = joined(", ", (f"{name} = {_literal(carried.template_args[name])}" for name in kept))
        yield tr("The model keeps the template arguments that it was trained with: {values}.", values=values)


def _templates(tokenizer: Any) -> dict[str, str]:
    """By name, since a few tokenizers have a second one for tools, and without an earlier run's lines."""
    templates = tokenizer.chat_template or {}
    named = templates if isinstance(templates, dict) else {"default": templates}
    return {name: _OUR_LINES.sub("", template) for name, template in named.items()}


def _arguments_of(templates: dict[str, str]) -> set[str]:
    jinja, names = Environment(extensions=["jinja2.ext.loopcontrols"]), set[str]()
    for template in templates.values():
        plain = re.sub(r"\{%-?\s*(end)?generation\s*-?%\}", "", template)  # transformers' own tag
        names |= meta.find_undeclared_variables(jinja.parse(plain))
    return names - {"raise_exception", "strftime_now"}


def _unread(name: str, known: set[str]) -> str:
    return tr(
        "The model's chat template never reads {name}, so it has no effect. {hint}",
        name=name,
        hint=suggest(name, sorted(known - {"tools"})) or tr("It takes no arguments."),
    )


def _write_lines(tokenizer: Any, own: dict[str, str], prompting: Prompting) -> SystemPlace | None:
    """An argument becomes a default, so whoever uses the export can still give another value."""
    defaults = [
        f"{{%- if {name} is not defined or {name} is none %}}{{%- set {name} = {_literal(value)} %}}"
        "{%- endif %}"
        for name, value in prompting.template_args.items()
    ]

    def put(*lines: str) -> None:
        head = "\n".join([_BEGIN, *lines, _END, ""]) if lines else ""
        headed = {name: head + template for name, template in own.items()}
        tokenizer.chat_template = headed["default"] if list(headed) == ["default"] else headed

    put(*defaults)
    try:
        _probe(tokenizer)
    except TemplateError as error:
        raise InputError(
            "The model's chat template refuses a plain question: {error}. Check these arguments.",
            "task.template_args",
            error=error,
        ) from None
    if not prompting.system_prompt:
        return None
    for place, way in _WAYS:
        lines, gap = _UNLESS_IT_HAS_ONE.replace("LINES", way), "\n\n" if place == "user" else ""
        put(*defaults, lines.replace("TEXT", _literal(_PROBE)))
        with suppress(TemplateError):
            if all(_PROBE in text and f"'{_PROBE}'" not in text for text in _probe(tokenizer)):
                put(*defaults, lines.replace("TEXT", _literal(prompting.system_prompt + gap)))
                return place
    raise InputError(
        "The model's chat template leaves out a system prompt wherever it is put. Remove it, or turn off "
        "task.chat_template.",
        "task.system_prompt",
    )


def _probe(tokenizer: Any) -> tuple[str, str]:
    """The text for sampling and for training. Some templates have a system message only in the first."""
    template, chat = ChatTemplate(tokenizer), (Message("user", "a"), Message("assistant", "b"))
    return template.write(chat[:1], ask=True), template.write(chat)


def _literal(value: Any) -> str:
    """JSON is also Jinja, so no text of the user's can become code."""
    return json.dumps(value, ensure_ascii=False)
