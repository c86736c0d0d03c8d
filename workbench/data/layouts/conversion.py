"""Turning a raw record into a typed row, whichever layout it follows, and a row back into TRL's columns."""

import os.path
from collections.abc import Callable, Mapping
from typing import Any

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.chats import read_transcript, write_transcript
from workbench.data.layouts.programs import read_solution, read_suite
from workbench.data.rows import CodeRow, Kind, Message, PreferenceRow, Prompt, PromptRow, QaRow, Row, TextRow
from workbench.system.translation import tr


def _prompt(cells: Cells) -> Prompt:
    """The prompt, joined with Alpaca's input, system and history columns."""
    prompt = cells.text_or_chat("prompt")
    if isinstance(prompt, str):
        if addition := cells.optional_text("input"):
            prompt = f"{prompt}\n\n{addition}" if prompt.strip() else addition
        if history := cells.history():
            prompt = (*history, Message("user", prompt))
    return _with_system(cells, prompt)


def _with_system(cells: Cells, prompt: Prompt) -> Prompt:
    system = cells.optional_text("system")
    if not system or not prompt:
        return prompt
    messages = _as_chat(prompt)
    return messages if messages[0].role == "system" else (Message("system", system), *messages)


def _as_chat(prompt: Prompt) -> tuple[Message, ...]:
    if isinstance(prompt, str):
        return (Message("user", prompt),) if prompt else ()
    return prompt


def _is_blank(prompt: Prompt) -> bool:
    if isinstance(prompt, str):
        return not prompt.strip()
    return not any(content.strip() for role, content in prompt if role != "system")


def _require(text: Prompt, what: str) -> None:
    if _is_blank(text):
        raise LeftOut(f"empty {what}", tr("the {what} is empty", what=what))


def _last_answer(chat: tuple[Message, ...], what: str) -> tuple[tuple[Message, ...], str]:
    """A conversation as what came before the assistant's last turn, and that turn."""
    if not chat:
        return (), ""
    if chat[-1].role != "assistant":
        raise LeftOut(
            tr("no final answer"), tr("the {what} does not end with the assistant's turn", what=what)
        )
    return chat[:-1], chat[-1].content


def _after(prompt: Prompt, turns: tuple[Message, ...]) -> tuple[Message, ...]:
    """Some sets repeat the prompt in the turns that follow it, and some do not."""
    opening = _as_chat(prompt)
    if not any(role == "user" for role, _ in turns) or (len(opening) > 1 and turns[0].role == "assistant"):
        return opening + turns
    return opening[:1] + turns if opening and opening[0].role == "system" != turns[0].role else turns


def _text_row(cells: Cells) -> TextRow:
    if cells.has("text"):
        text = cells.text("text")
        _require(text, "text")
        return TextRow("", text, number=cells.number)
    prompt: Prompt
    if whole_chat := cells.has("messages"):
        prompt, completion = _last_answer(
            _as_chat(_with_system(cells, cells.chat("messages"))), "conversation"
        )
    else:
        answer = cells.text_or_chat("chosen" if cells.has("chosen") else "completion")
        prompt = _prompt(cells) if cells.has("prompt") else ""
        if cells.has("chosen") and isinstance(answer, str):
            answer = read_transcript(answer) or answer
        if isinstance(answer, str):
            completion = answer
        else:
            prompt, completion = _last_answer(_after(prompt, answer), "completion")
    _require(completion, "completion")
    if not cells.has("chosen"):
        _require(prompt, "prompt")
    return TextRow(prompt, completion, whole_chat, cells.number)


def _question(cells: Cells) -> Prompt:
    """A prompt that waits for an answer: a conversation loses the one that it ends with."""
    prompt = _prompt(cells)
    if isinstance(prompt, str):
        prompt = read_transcript(prompt) or prompt
    while not isinstance(prompt, str) and prompt and prompt[-1].role == "assistant":
        prompt = prompt[:-1]
    _require(prompt, "prompt")
    return prompt


def _prompt_row(cells: Cells) -> PromptRow:
    return PromptRow(_question(cells), cells.others(), cells.number)


def _qa_row(cells: Cells) -> QaRow:
    answers = cells.texts("answer")
    prompt = _question(cells)
    _require("".join(answers), "answer")
    return QaRow(prompt, answers, cells.optional_text("completion"), cells.others(), cells.number)


def _code_row(cells: Cells) -> CodeRow:
    tests, cases, setup, entry_point = read_suite(cells)
    prompt, solution = _question(cells), read_solution(cells)
    return CodeRow(prompt, tests, solution, setup, cells.others(), cells.number, cases, entry_point)


def _preference_row(cells: Cells) -> PreferenceRow:
    chosen, rejected = cells.text_or_chat("chosen"), cells.text_or_chat("rejected")
    if isinstance(chosen, str) != isinstance(rejected, str):
        raise cells.wrong("rejected", "should be of the same form as the chosen answer: text or messages")
    explicit = cells.has("prompt") and not (cells.lacks("prompt") and _stand_alone(chosen, rejected))
    prompt = _prompt(cells) if explicit else ""
    if chosen == rejected and not _is_blank(chosen):
        raise LeftOut(tr("identical pair"), tr("the chosen and rejected answers are identical"))
    transcript = False
    if isinstance(chosen, str) and isinstance(rejected, str):
        if (first := read_transcript(chosen)) and (second := read_transcript(rejected)):
            (prompt, chosen, rejected), transcript = _split_chats(first, second), True
        elif not explicit:
            prompt, chosen, rejected = _split_texts(chosen, rejected)
        elif (
            isinstance(prompt, str) and (turns := read_transcript(prompt)) and turns[-1] == ("assistant", "")
        ):
            prompt, transcript = turns[:-1], True
            chosen, rejected = chosen.removeprefix(" "), rejected.removeprefix(" ")
    else:
        prompt, chosen, rejected = _split_chats(
            _after(prompt, _as_chat(chosen)), _after(prompt, _as_chat(rejected))
        )
    _require(chosen, tr("chosen answer"))
    _require(rejected, tr("rejected answer"))
    if explicit or not isinstance(prompt, str):
        _require(prompt, "prompt")
    if chosen.strip() == rejected.strip():
        raise LeftOut(
            tr("identical pair"), tr("the chosen and rejected answers are identical but for spaces")
        )
    return PreferenceRow(prompt, chosen, rejected, transcript, cells.number)


def _stand_alone(*answers: Prompt) -> bool:
    """Whether these are whole conversations, which need no prompt column."""
    return all(read_transcript(answer) if isinstance(answer, str) else len(answer) > 1 for answer in answers)


def _split_chats(chosen: tuple[Message, ...], rejected: tuple[Message, ...]) -> tuple[Prompt, str, str]:
    prompt, better = _last_answer(chosen, tr("chosen conversation"))
    other_prompt, worse = _last_answer(rejected, tr("rejected conversation"))
    if prompt != other_prompt and better and worse:
        raise LeftOut(tr("different prompts"), tr("the two conversations differ before the last turn"))
    return prompt, better, worse


def _split_texts(chosen: str, rejected: str) -> tuple[str, str, str]:
    """Cut the shared beginning between words, and leave the space to the answers as tokenizers do."""
    shared = os.path.commonprefix([chosen, rejected])  # noqa: RUF071 (these are not paths)
    end = len(shared)
    if not all(text[end : end + 1].isspace() or len(text) == end for text in (chosen, rejected)):
        # Chinese and Japanese have no spaces, so any of their characters ends a word.
        while end and not shared[end - 1].isspace() and shared[end - 1] < "\u2e80":
            end -= 1
    end = len(shared[:end].rstrip(" "))
    return chosen[:end], chosen[end:], rejected[end:]


ROW_READERS: Mapping[Kind, Callable[[Cells], Row]] = {
    "text": _text_row,
    "prompt": _prompt_row,
    "preference": _preference_row,
    "qa": _qa_row,
    "code": _code_row,
}


def trl_columns(row: Row) -> dict[str, Any]:
    """A row in TRL's standard or conversational format. Reading the result gives the same row."""
    if isinstance(row, PreferenceRow) and row.transcript:
        prompt = write_transcript(_as_chat(row.prompt))
        return {"prompt": prompt, "chosen": f" {row.chosen}", "rejected": f" {row.rejected}"}
    chat = not isinstance(row.prompt, str)
    opening: Any = [message._asdict() for message in _as_chat(row.prompt)] if chat else row.prompt

    def answer(text: str) -> Any:
        return [{"role": "assistant", "content": text}] if chat else text

    own: dict[str, Any]
    match row:
        case TextRow(prompt=""):
            return {"text": row.completion}
        case TextRow(whole_chat=True):
            return {"messages": opening + answer(row.completion)}
        case TextRow():
            return {"prompt": opening, "completion": answer(row.completion)}
        case PreferenceRow():
            return {"prompt": opening, "chosen": answer(row.chosen), "rejected": answer(row.rejected)}
        case QaRow():
            truth = row.answers[0] if len(row.answers) == 1 else list(row.answers)
            own = {"ground_truth": truth} | ({"completion": row.completion} if row.completion else {})
        case CodeRow():
            optional = {"completion": row.completion, "setup": row.setup, "entry_point": row.entry_point}
            tests = [*row.tests, *(case._asdict() for case in row.cases)]
            own = {"tests": tests} | {name: text for name, text in optional.items() if text}
        case _:
            own = {}
    columns = {"prompt": opening, **own}
    return columns | {name: value for name, value in row.extra.items() if name not in columns}
