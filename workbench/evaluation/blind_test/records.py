"""What a blind test is made of: its setup, the pairs of answers that it shows, and the choices made."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from workbench.data.rows import Prompt
from workbench.evaluation.chat.records import ChatModel
from workbench.runs.record import Count, Seconds

FORMAT_VERSION = 1

Name = Literal["a", "b"]
Verdict = Literal["a", "b", "tie", "skip", "same"]
"""`same` is a pair of equal answers, which is a tie without being shown."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Candidate(_Record):
    model: str
    """As `task.model` names it."""
    checkpoint: str = "last"
    title: str = ""

    def chat_model(self) -> ChatModel:
        return ChatModel(self.model, self.checkpoint)


class Setup(_Record):
    format: int = FORMAT_VERSION
    created: Seconds
    a: Candidate
    b: Candidate
    prompts: str = ""
    """A dataset. Left empty, they are those that a candidate's run held out."""
    temperature: Annotated[float, Field(ge=0)] = 1.0
    max_new_tokens: Annotated[int, Field(ge=1)] = 80
    seed: Count
    """Fixes the order of the prompts, the answers and their sides."""


class Pair(_Record):
    number: Count
    prompt: Prompt
    a: str
    b: str
    left: Name

    @property
    def right(self) -> Name:
        return "b" if self.left == "a" else "a"

    def answer(self, name: Name) -> str:
        return self.a if name == "a" else self.b


class Choice(_Record):
    pair: Pair
    verdict: Verdict

    def ranked(self) -> tuple[str, str] | None:
        """The chosen answer and the rejected one, if there is such a thing."""
        return {"a": (self.pair.a, self.pair.b), "b": (self.pair.b, self.pair.a)}.get(self.verdict)


class Undoing(_Record):
    undo: Count
    """The number of the pair whose choice is taken back."""
