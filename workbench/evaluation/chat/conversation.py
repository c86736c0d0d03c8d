"""One model's side of a conversation: what it was asked, and what it answered."""

from dataclasses import dataclass

from workbench.data.rows import Message, Prompt, as_chat


@dataclass
class Exchange:
    typed: str
    """The message as the user wrote it."""
    prompt: Prompt
    """What it was read as: bare text, or messages."""
    answer: str | None = None


class Conversation:
    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []

    def ask(self, typed: str, prompt: Prompt) -> None:
        """An earlier message that got no answer is dropped, since templates want the speakers in turn."""
        self.exchanges = [
            *(each for each in self.exchanges if each.answer is not None),
            Exchange(typed, prompt),
        ]

    def so_far(self) -> Prompt:
        """All that leads to the last answer. A first message stays as it was read, which may be bare text."""
        *earlier, last = self.exchanges
        turns = [
            turn
            for each in earlier
            for turn in (*as_chat(each.prompt), Message("assistant", each.answer or ""))
        ]
        return (*turns, *as_chat(last.prompt)) if turns else last.prompt
