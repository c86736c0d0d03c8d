"""Telling whether two rows ask the same thing, whatever their datasets, layouts and kinds."""

from collections import defaultdict
from collections.abc import Sequence

from workbench.data.layouts.chats import read_transcript
from workbench.data.rows import Message, Row, TextRow, responses
from workbench.data.scan import fingerprint

_MOST_PERSONAS = 10


def text_key(text: str) -> int:
    """Equal for texts that differ only in case and spacing."""
    return fingerprint(" ".join(text.casefold().split()))


def asked_keys(rows: Sequence[Row]) -> list[tuple[int, ...]]:
    """For each row, the key of its prompt, and then those of any earlier prompts whose answers it teaches.

    Text equals a user's message with that text. A system message is passed over, unless it holds the
    matter: that is where one question is all there is, or comes with many different system messages.
    """
    chats = [_turns(row) for row in rows]
    questions = [_key(turns, with_system=False) for turns in chats]
    systems = defaultdict(set)
    for question, turns in zip(questions, chats, strict=True):
        systems[question].add(tuple(turn.content for turn in turns if turn.role == "system"))
    keys = []
    for row, question, turns in zip(rows, questions, chats, strict=True):
        variants = len(systems[question])
        with_system = variants > _MOST_PERSONAS or len(systems) == 1 < variants
        is_whole = isinstance(row, TextRow) and row.whole_chat
        earlier = [
            turns[:at] for at, turn in enumerate(turns) if is_whole and at and turn.role == "assistant"
        ]
        own = _key(turns, with_system) if with_system else question
        keys.append((own, *(_key(each, with_system) for each in earlier)))
    return keys


def _turns(row: Row) -> tuple[Message, ...]:
    """Without a prompt, the text counts."""
    prompt = row.prompt or next(iter(responses(row).values()))
    return (read_transcript(prompt) or (Message("user", prompt),)) if isinstance(prompt, str) else prompt


def _key(turns: Sequence[Message], with_system: bool) -> int:
    return text_key("\n".join(turn.text for turn in turns if with_system or turn.role != "system"))
