"""The typed rows that every dataset is read into, whatever its format and layout.

`number` is where the user finds a row: its line in a text file, its row in a spreadsheet, or its
place in a list, counted from 1. `split` marks the rows that the dataset itself keeps for validation
or testing, which are never trained on.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from workbench.system.translation import tr

Kind = Literal["text", "prompt", "preference", "qa", "code"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SplitName = Literal["", "validation", "test"]


class Message(NamedTuple):
    role: str  # system, user, assistant or tool
    content: str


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


Row = TextRow | PromptRow | PreferenceRow | QaRow | CodeRow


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
    return "\n".join([f"{role}: {content}" for role, content in prompt])


def responses(row: Row) -> dict[str, str]:
    """The texts that follow the prompt, by their TRL column names."""
    if isinstance(row, PreferenceRow):
        return {"chosen": row.chosen, "rejected": row.rejected}
    return {} if isinstance(row, PromptRow) or not row.completion else {"completion": row.completion}
