"""The typed rows that every dataset is read into, whatever its format and layout.

`number` is where the user finds a row: its line in a text file, its row in a spreadsheet, or its
place in a list, counted from 1. `split` marks the rows that the dataset itself keeps for validation
or testing, which are never trained on.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from workbench.system.translation import tr

Kind = Literal["text", "prompt", "preference", "feedback", "qa", "code"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SplitName = Literal["", "validation", "test"]


class Message(NamedTuple):
    role: str  # system, user, assistant or tool
    content: str
    reasoning: str = ""
    tool_calls: str = ""
    """A list in OpenAI's layout, as JSON."""
    tool_call_id: str = ""
    name: str = ""
    tools: str = ""
    """On a conversation's first message: the tools that are on offer, as JSON."""
    trained: bool | None = None
    """Whether an answer is in the loss, where the source says so."""

    @property
    def text(self) -> str:
        """All that it says, for showing, for comparing, and for a model that has no chat template."""
        parts = [f"<think>{self.reasoning}</think>"] if self.reasoning else []
        parts += [self.content] if self.content else []
        for call in json.loads(self.tool_calls) if self.tool_calls else ():
            parts.append(f"<tool_call>{json.dumps(call['function'], ensure_ascii=False)}</tool_call>")
        return "\n".join(parts)

    def __repr__(self) -> str:
        """Without unset fields. A run knows its rows by a hash of this."""
        fields = zip(self._fields, self, strict=True)
        shown = (
            f"{name}={value!r}" for name, value in fields if name == "content" or value not in ("", None)
        )
        return f"Message({', '.join(shown)})"


Prompt = str | tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class TextRow:
    """Text to imitate. Plain text has the prompt "", so that all of it is the completion."""

    prompt: Prompt
    completion: str
    # The source held one whole conversation, so the assistant's turns in `prompt` are to be learnt too.
    whole_chat: bool = False
    number: int = 0
    split: SplitName = ""
    turns: tuple[Message, ...] = ()
    """The completion as a message, where that is more than text. See `response_messages`."""


@dataclass(frozen=True, slots=True)
class PromptRow:
    """A prompt to answer. `extra` holds the row's other columns, for reward functions."""

    prompt: Prompt
    extra: Mapping[str, Any] = field(default_factory=dict)
    number: int = 0
    split: SplitName = ""


@dataclass(frozen=True, slots=True)
class PreferenceRow:
    """Two answers to one prompt. The prompt is "" when two texts share no beginning."""

    prompt: Prompt
    chosen: str
    rejected: str
    # The source wrote the messages as "Human: ... Assistant: ...", and `data convert` does so again.
    transcript: bool = False
    number: int = 0
    split: SplitName = ""
    turns: tuple[Message, ...] = ()
    """Both answers as messages, where either is more than text."""


@dataclass(frozen=True, slots=True)
class FeedbackRow:
    """One answer, and whether it was judged good or bad."""

    prompt: Prompt
    completion: str
    good: bool
    number: int = 0
    split: SplitName = ""
    turns: tuple[Message, ...] = ()
    """The completion as a message, where that is more than text."""


@dataclass(frozen=True, slots=True)
class QaRow:
    """A question, the answers that count as right, and a worked solution if there is one."""

    prompt: Prompt
    answers: tuple[str, ...]
    completion: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)
    number: int = 0
    options: tuple[str, ...] = ()
    """Those of a multiple-choice question. The prompt lists them as A, B, C and so on."""
    split: SplitName = ""
    originals: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The columns that gave the answers and the solution, as the file has them, for reward functions."""


class Case(NamedTuple):
    """A script's standard input and output. For a function, its list of arguments and its result, as JSON."""

    input: str
    output: str


@dataclass(frozen=True, slots=True)
class CodeRow:
    """A programming task, its tests, the code to run before them, and a solution if there is one."""

    prompt: Prompt
    tests: tuple[str, ...]
    completion: str = ""
    setup: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)
    number: int = 0
    cases: tuple[Case, ...] = ()
    """In place of `tests`, which are Python."""
    entry_point: str = ""
    """The function that a check function or the cases call."""
    split: SplitName = ""


Row = TextRow | PromptRow | PreferenceRow | FeedbackRow | QaRow | CodeRow


@dataclass(frozen=True, slots=True)
class RowProblem:
    """A row that is left out, and why.

    A broken row could not be read at all, which usually means that the file or the columns are
    wrong. The others were read but would teach nothing.
    """

    row: int
    cause: str  # a sentence about this row
    category: str  # a few words shared by all rows with this kind of problem
    broken: bool = False
    excerpt: str = ""
    file: str = ""

    def __str__(self) -> str:
        return (self.file and f"{self.file}, ") + tr("row {row}: {cause}", row=self.row, cause=self.cause)


def prompt_text(prompt: Prompt) -> str:
    """A prompt as one readable string, for showing and comparing. Models get theirs from the renderer."""
    if isinstance(prompt, str):
        return prompt
    return "\n".join([f"{message.role}: {message.text}" for message in prompt])


def as_chat(prompt: Prompt) -> tuple[Message, ...]:
    if isinstance(prompt, str):
        return (Message("user", prompt),) if prompt else ()
    return prompt


def responses(row: Row) -> dict[str, str]:
    """The texts that follow the prompt, by their TRL column names."""
    if isinstance(row, PreferenceRow):
        return {"chosen": row.chosen, "rejected": row.rejected}
    return {} if isinstance(row, PromptRow) or not row.completion else {"completion": row.completion}


def response_messages(row: Row) -> tuple[Message, ...]:
    """`responses` as the assistant's turns, with their reasoning, tool calls and weights."""
    turns = row.turns if isinstance(row, TextRow | PreferenceRow | FeedbackRow) else ()
    return turns or tuple(Message("assistant", text) for text in responses(row).values())
