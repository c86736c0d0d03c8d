"""Putting a prompt together from all the columns that a model must see."""

from workbench.data.layouts.cells import Cells
from workbench.data.layouts.options import listing, read_options
from workbench.data.rows import Message, Prompt, as_chat

_SHORTEST_QUOTE = 20  # A shorter text can be inside another by chance.


def read_prompt(cells: Cells) -> Prompt:
    """The passage, the question, Alpaca's input and the options, after any system message and history."""
    prompt = cells.text_or_chat("prompt")
    if isinstance(prompt, str):
        prompt = _whole_question(cells, prompt, prompt)
        if history := cells.history():
            prompt = (*history, Message("user", prompt))
    elif asked := [place for place, message in enumerate(prompt) if message.role == "user"]:
        last, said = prompt[asked[-1]], "\n".join(message.content for message in prompt)
        last = last._replace(content=_whole_question(cells, last.content, said))
        prompt = (*cells.history(), *prompt[: asked[-1]], last, *prompt[asked[-1] + 1 :])
    return with_system_and_tools(cells, prompt)


def with_system_and_tools(cells: Cells, prompt: Prompt) -> Prompt:
    system, tools = cells.optional_text("system"), cells.tools()
    if not prompt or not (system or tools):
        return prompt
    messages = as_chat(prompt)
    if system and messages[0].role != "system":
        messages = (Message("system", system), messages[0]._replace(tools=""), *messages[1:])
    elif system and system != messages[0].content:
        cells.pass_over("system")
    return (messages[0]._replace(tools=tools), *messages[1:])


def _whole_question(cells: Cells, question: str, said: str) -> str:
    """Nothing that was `said` already is added again."""
    passage, addition, options = cells.prose("passage"), cells.prose("input"), read_options(cells)
    if cells.name("passage") in ("text", "content") and question.strip() in passage:
        cells.pass_over("passage")  # Alpaca's `text` is the whole row written out, with its answer.
        passage = ""
    if passage.strip() in said:
        passage = ""
    if addition.strip() in said and (len(addition) >= _SHORTEST_QUOTE or cells.name("input") != "input"):
        addition = ""
    if passage or addition:
        question = "\n\n".join(part for part in (passage, question, addition) if part.strip())
    # Options may come as one text, already written out.
    listed = listing(options, said + question) if options.texts else cells.options()
    return (
        f"{question}\n{listed}"
        if isinstance(listed, str) and listed not in said and question.strip()
        else question
    )
