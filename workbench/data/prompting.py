"""How a model is asked: through its chat template or not, with which system prompt and arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

RESERVED_ARGUMENTS = ("messages", "add_generation_prompt")
"""The conversation itself gives the template these."""


@dataclass(frozen=True)
class Prompting:
    """The defaults leave a model as it is, with whatever it carries from an earlier run."""

    chat_template: bool = True
    system_prompt: str | None = None
    """For each conversation that has no system message. "" takes away one that the model carries."""
    template_args: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def over(self, carried: "Prompting") -> "Prompting":
        """What holds when this is asked of a model that was trained with `carried`."""
        system_prompt = carried.system_prompt if self.system_prompt is None else self.system_prompt
        return Prompting(
            self.chat_template and carried.chat_template,
            system_prompt if system_prompt and system_prompt.strip() else None,
            {**carried.template_args, **self.template_args},
        )


AS_TRAINED = Prompting()
