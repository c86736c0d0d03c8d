"""The ways people write a conversation: message lists, ShareGPT turns and Human/Assistant transcripts."""

import re
from typing import Any

from workbench.data.rows import Message

_ROLES = {
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "bot", "model", "ai", "function_call"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation"), "tool"),
}
_OPENING = re.compile(r"\s*Human:")
# Turns are set apart by a blank line or, where a file never does that, by a line break.
_TURN = re.compile(r"\n\n(Human|Assistant): ?")
_TIGHT_TURN = re.compile(r"\n(Human|Assistant): ?")
_SHOWN_TURN = re.compile(r"\n(system|user|assistant|tool): ")


def read_messages(turns: list[Any]) -> tuple[Message, ...]:
    """Raises ValueError with what was expected."""
    return tuple([_message(turn, place) for place, turn in enumerate(turns, 1)])


def _message(turn: Any, place: int) -> Message:
    if not isinstance(turn, dict):
        raise ValueError(f"message {place} should be an object with 'role' and 'content'")
    if "role" not in turn or "content" not in turn:
        turn = {str(key).strip().lower(): value for key, value in turn.items()}
    speaker, content = turn.get("role") or turn.get("from"), turn.get("content")
    if content is None:
        content = turn.get("value", turn.get("text"))
    role = _ROLES.get(speaker.strip().lower()) if isinstance(speaker, str) else None
    if role is None:
        found = "none" if speaker is None else repr(speaker)
        raise ValueError(
            f"message {place} should have the role system, user, assistant or tool, but has {found}"
        )
    if isinstance(content, list) and all(
        isinstance(p, dict) and isinstance(p.get("text"), str) for p in content
    ):
        content = "".join(part["text"] for part in content)
    if not isinstance(content, str):
        raise ValueError(f"message {place} should have text as its 'content'")
    return Message(role, content)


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


def write_transcript(messages: tuple[Message, ...]) -> str:
    """The turns so far, ending where the assistant is about to speak."""
    turns = (f"\n\n{'Human' if role == 'user' else 'Assistant'}: {content}" for role, content in messages)
    return "".join(turns) + "\n\nAssistant:"
