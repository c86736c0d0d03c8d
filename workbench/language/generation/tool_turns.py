"""Tools between a policy's turns: noticing a call among its tokens, and giving the output as tokens."""

from collections.abc import Sequence
from functools import cache

from workbench.data.rows import Message, Prompt
from workbench.data.solutions.demonstrations import OUTPUT_END, OUTPUT_START
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.episodes import Reply, Start
from workbench.models.rendering import Renderer
from workbench.rewards.tools.calls import CLOSING, OPENING, ends_with_call
from workbench.rewards.tools.toolbox import Toolbox


class ToolTurns:
    def __init__(self, toolbox: Toolbox, renderer: Renderer, settings: OnlineAlgorithm) -> None:
        self._toolbox, self._renderer, self._settings = toolbox, renderer, settings
        self._instructions = toolbox.instructions() if settings.describe_tools else ""
        self._may_close = cache(lambda token: CLOSING[-1] in self._renderer.decode([token]))

    def is_call(self, turn: Sequence[int]) -> bool:
        """It is asked after every token, so it decodes only after one that could end a call."""
        if turn[-1] in self._renderer.stop_ids:
            return OPENING in self._renderer.decode(turn)  # it was never closed, which the policy is told
        return self._may_close(turn[-1]) and ends_with_call(self._renderer.decode(turn[-len(CLOSING) :]))

    def answer(self, start: Start, turn: Sequence[int], calls_so_far: int) -> Reply | None:
        return self.reply(turn, calls_so_far)

    def reply(self, turn: Sequence[int], calls_so_far: int) -> Reply | None:
        if calls_so_far + 1 >= self._settings.max_turns:
            return None
        observation, renderer = self._toolbox.respond(self._renderer.decode(turn)), self._renderer
        output, most = observation.output, self._settings.max_tool_tokens
        if len(tokens := renderer.tool_output_ids(output)) > most:
            output = renderer.decode(tokens[:most]).rstrip("\ufffd") + "…"
        return Reply(renderer.tool_output_ids(f"{OUTPUT_START}{output}{OUTPUT_END}"), observation.ok)

    def described(self, prompt: Prompt) -> Prompt:
        return described(prompt, self._instructions, self._renderer)


def described(prompt: Prompt, instructions: str, renderer: Renderer) -> Prompt:
    """With the tools' description ahead of it, if there is one, and after any system prompt."""
    if not instructions:
        return prompt
    if isinstance(prompt, str) and not renderer.tokenizer.chat_template:
        return f"{instructions}\n\n{prompt}"
    turns = (Message("user", prompt),) if isinstance(prompt, str) else prompt
    if turns[0].role == "system":
        return (turns[0]._replace(content=f"{turns[0].content}\n\n{instructions}"), *turns[1:])
    system = "\n\n".join(filter(None, [renderer.prompting.system_prompt, instructions]))
    return (Message("system", system), *turns)
