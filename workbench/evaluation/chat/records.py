"""What the Playground asks and is told, as records that need no torch."""

from dataclasses import dataclass

from workbench.data.rows import Prompt

BEFORE_TRAINING = "start"
"""As a run's checkpoint: the model that the run began from."""


@dataclass(frozen=True)
class ChatModel:
    model: str  # as `task.model` names it
    checkpoint: str = "last"


@dataclass(frozen=True)
class Question:
    prompt: Prompt
    temperature: float = 0.0  # 0 takes the likeliest token
    max_new_tokens: int = 80
    seed: int = 0
    trust_remote_code: bool = False


@dataclass(frozen=True)
class Answer:
    """All of it so far."""

    text: str = ""
    tokens: int = 0
    ended: bool = False  # with the end token, rather than at the limit
    prompt_tokens_cut: int = 0
    fills_context: bool = False
