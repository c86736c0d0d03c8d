"""The ways people write a conversation: message lists, ShareGPT turns and Human/Assistant transcripts."""

import json
import re
from collections.abc import Sequence
from typing import Any

from workbench.data.rows import Message

_ROLES = {
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bot", "model", "ai"), "assistant"),
    **dict.fromkeys(("function_call", "tool_call"), "call"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation", "tool_response", "ipython"), "tool"),
}
_REASONING = ("reasoning_content", "reasoning", "thinking")
_WEIGHTS = ("weight", "loss_weight", "train", "training", "loss", "loss_mask", "step_loss_mask")
_OPENING = re.compile(r"\s*Human:")
# Turns are set apart by a blank line or, where a file never does that, by a line break.
_TURN = re.compile(r"\n\n(Human|Assistant): ?")
_TIGHT_TURN = re.compile(r"\n(Human|Assistant): ?")
_SHOWN_TURN = re.compile(r"\n(system|user|assistant|tool): ")


def read_messages(turns: list[Any], unused: set[str] | None = None) -> tuple[Message, ...]:
    """Raises ValueError with what was expected. The names of fields that are not read go into `unused`."""
    messages = []
    for place, turn in enumerate(turns, 1):
        if not isinstance(turn, dict):
            raise ValueError(f"message {place} should be an object with 'role' and 'content'")
        # Parquet gives every message every field, as null.
        fields = {str(key).strip().lower(): value for key, value in turn.items() if value is not None}
        try:
            messages.append(_message(fields))
        except ValueError as error:
            raise ValueError(f"message {place} {error}") from None
        if unused is not None:
            unused.update(name for name, value in fields.items() if value not in ("", [], {}))
    return tuple(messages)


def _take(fields: dict[str, Any], *names: str) -> Any:
    return next((fields.pop(name) for name in names if name in fields), None)


def _message(fields: dict[str, Any]) -> Message:
    """It removes from `fields` what it reads."""
    speaker, content = _take(fields, "role", "from"), _take(fields, "content", "value", "text")
    role = _ROLES.get(speaker.strip().lower()) if isinstance(speaker, str) else None
    if role is None:
        found = "none" if speaker is None else repr(speaker)
        raise ValueError(f"should have the role system, user, assistant or tool, but has {found}")
    if role == "call":
        role, content, fields["tool_calls"] = "assistant", "", content
    if isinstance(content, list) and all(isinstance(part, dict) and _part_type(part) for part in content):
        content = _joined_parts(content, fields)
    elif role == "tool" and isinstance(content, dict | list | int | float):
        content = json.dumps(content, ensure_ascii=False)
    calls, reasoning = "", ""
    if role == "assistant":
        calls = _calls(_take(fields, "tool_calls", "function_call"))
        reasoning = next((fields.pop(name) for name in _REASONING if isinstance(fields.get(name), str)), "")
    if content is None and (calls or reasoning):
        content = ""
    if not isinstance(content, str):
        raise ValueError("should have text as its 'content'")
    name, call_id = (str(_take(fields, key) or "") for key in ("name", "tool_call_id"))
    return Message(role, content, reasoning, calls, call_id, name, trained=_is_trained(role, fields))


def _part_type(part: dict[str, Any]) -> str:
    return str(part.get("type") or ("text" if "text" in part else ""))


def _joined_parts(parts: list[dict[str, Any]], fields: dict[str, Any]) -> str:
    """The text of typed parts. Their reasoning and calls go into `fields`."""
    text = ""
    for part in parts:
        kind = _part_type(part)
        value = next((part[key] for key in ("text", "value", kind) if part.get(key) is not None), None)
        if kind in ("tool_call", "tool_use"):
            fields["tool_calls"] = [*fields.get("tool_calls", []), value or part]
        elif not isinstance(value, str) or not (kind in _REASONING or kind.endswith("text")):
            raise ValueError(f"has a part of type '{kind}', and only text can be trained on")
        elif kind in _REASONING:
            fields[_REASONING[0]] = f"{fields.get(_REASONING[0], '')}{value}"
        else:
            text += value
    return text


def _is_trained(role: str, fields: dict[str, Any]) -> bool | None:
    """A weight that cannot be followed exactly stays in `fields`, to be reported."""
    name = next((name for name in _WEIGHTS if isinstance(fields.get(name), int | float)), None)
    if name is None:
        return None
    weight = fields[name]
    if weight == 0 or (weight == 1 and role == "assistant"):
        del fields[name]
    return weight > 0 if role == "assistant" else None


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _listed(value: Any) -> list[Any]:
    value = _parsed(value)
    return [_parsed(each) for each in value] if isinstance(value, list) else [value] if value else []


def _calls(value: Any) -> str:
    calls = []
    for call in _listed(value):
        function = call.get("function") or call if isinstance(call, dict) else None
        if not isinstance(function, dict) or not isinstance(function.get("name"), str):
            raise ValueError("should have tool calls with a 'name' and 'arguments'")
        arguments: Any = next(
            (function[key] for key in ("arguments", "parameters", "input") if key in function), {}
        )
        own = {"name": function["name"], "arguments": _parsed(arguments) or {}}
        calls.append(({"id": call["id"]} if call.get("id") else {}) | {"type": "function", "function": own})
    return json.dumps(calls, ensure_ascii=False, default=str) if calls else ""


def read_tools(value: Any) -> str:
    """A list of tools, bare or in OpenAI's wrapping, as `Message.tools` holds it. Raises ValueError."""
    tools = _listed(value)
    if not all(isinstance(tool, dict) and (tool.get("function") or tool.get("name")) for tool in tools):
        raise ValueError
    wrapped = [tool if "function" in tool else {"type": "function", "function": tool} for tool in tools]
    return json.dumps(wrapped, ensure_ascii=False, default=str) if wrapped else ""


def write_message(message: Message) -> dict[str, Any]:
    """As TRL and chat templates take it."""
    optional = {
        "reasoning_content": message.reasoning,
        "tool_calls": message.tool_calls and json.loads(message.tool_calls),
        "tool_call_id": message.tool_call_id,
        "name": message.name,
    }
    written = {"role": message.role, "content": message.content}
    written |= {name: value for name, value in optional.items() if value}
    return written if message.trained is None else written | {"weight": int(message.trained)}


def read_transcript(text: str) -> tuple[Message, ...] | None:
    """The turns of "Human: ... Assistant: ...", or None for any other text."""
    if not _OPENING.match(text) or "\nAssistant:" not in text:
        return None
    text = text.lstrip()
    parts = _TURN.split("\n\n" + text) if "\n\nAssistant:" in text else _TIGHT_TURN.split("\n" + text)
    roles = ["user" if speaker == "Human" else "assistant" for speaker in parts[1::2]]
    return tuple(map(Message, roles, parts[2::2]))


def read_chat(text: str) -> tuple[Message, ...] | None:
    """The messages that `rows.prompt_text` wrote as "user: ...", or None for any other text."""
    before, *parts = _SHOWN_TURN.split("\n" + text)
    return None if before else tuple(map(Message, parts[::2], parts[1::2]))


def write_transcript(messages: Sequence[Message]) -> str:
    """The turns so far, ending where the assistant is about to speak."""
    tools = "".join(f"\n\nTools: {message.tools}" for message in messages if message.tools)
    speakers = ("Human" if message.role == "user" else message.role.capitalize() for message in messages)
    turns = (f"\n\n{speaker}: {message.text}" for speaker, message in zip(speakers, messages, strict=True))
    return tools + "".join(turns) + "\n\nAssistant:"
