"""Ollama's Modelfile, whose template writes a conversation as the model's own chat template does.

Ollama's templates are Go's, and a model's is Jinja. So the model's is run on conversations of placeholders,
and the text that it writes between them is copied.
"""

import json
import re
from typing import Any, NamedTuple

from jinja2 import TemplateError

from workbench.language.exporting.gguf.architectures import unsupported
from workbench.language.exporting.gguf.vocabulary import adds_opening_token
from workbench.models.rendering import Renderer

_SYSTEM, _MESSAGE = "@@system@@", "@@message@@"
_IS_LAST = "eq (len (slice $.Messages $i)) 1"


class Joints(NamedTuple):
    """The text that a template writes before each kind of message, and after the last."""

    only_question: str
    first_question: str
    answer: str
    middle_question: str
    last_question: str
    ending: str


def modelfile(file: str, renderer: Renderer) -> str:
    tokenizer = renderer.tokenizer
    template = _go_template(renderer) if tokenizer.chat_template else "{{ .Prompt }}"
    stops = "".join(f'PARAMETER stop "{tokenizer.decode([token])}"\n' for token in renderer.stop_ids)
    penalty = (
        "# Ollama's default is 1.1, and the model was trained with no penalty.\nPARAMETER repeat_penalty 1\n"
    )
    return f'FROM ./{file}\nTEMPLATE """{template}"""\n{stops}{penalty}'


def _go_template(renderer: Renderer) -> str:
    tokenizer = renderer.tokenizer
    opening = tokenizer.bos_token if adds_opening_token(renderer) else ""
    without = _joints(tokenizer, opening, system=False)
    try:
        with_system = _joints(tokenizer, opening, system=True)
    except TemplateError:  # It has no system role, so the text goes before the first question.
        with_system = without._replace(
            only_question=f"{without.only_question}{_SYSTEM}\n\n",
            first_question=f"{without.first_question}{_SYSTEM}\n\n",
        )
    go = Joints(
        *(_choice("$.System", _go_text(a), _go_text(b)) for a, b in zip(with_system, without, strict=True))
    )
    question = _choice(
        "$first",
        _choice(_IS_LAST, go.only_question, go.first_question),
        _choice(_IS_LAST, go.last_question, go.middle_question),
    )
    lines = (
        "{{- $first := true }}{{ range $i, $_ := .Messages }}",
        '{{- if eq .Role "user" }}' + question + "{{ .Content }}{{ $first = false }}",
        "{{- if " + _IS_LAST + " }}" + go.ending + "{{ end }}",
        '{{- else if eq .Role "assistant" }}' + go.answer + "{{ .Content }}",
        "{{- end }}{{ end }}",
    )
    return "\n".join(lines)


def _joints(tokenizer: Any, opening: str, system: bool) -> Joints:
    def between(*roles: str) -> list[str]:
        turns = [{"role": "system", "content": _SYSTEM}] * system
        turns += [{"role": role, "content": _MESSAGE} for role in roles]
        text = tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        if len(parts := text.removeprefix(opening).split(_MESSAGE)) != len(roles) + 1:
            raise unsupported("chat_template")
        return parts

    only, ending = between("user")
    first, answer, middle, _, last, _ = between("user", "assistant", "user", "assistant", "user")
    return Joints(only, first, answer, middle, last, ending)


def _go_text(text: str) -> str:
    """As quoted strings, so that braces and quotes in a system prompt stay text."""
    parts = filter(None, re.split(f"({_SYSTEM})", text))
    return "".join(
        "{{ " + ("$.System" if part == _SYSTEM else json.dumps(part, ensure_ascii=False)) + " }}"
        for part in parts
    )


def _choice(condition: str, then: str, otherwise: str) -> str:
    return (
        then
        if then == otherwise
        else "{{ if " + condition + " }}" + then + "{{ else }}" + otherwise + "{{ end }}"
    )
