"""Turning a raw record into a typed row, whichever layout it follows, and a row back into TRL's columns."""

import json
import os.path
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.chats import read_transcript, write_message, write_transcript
from workbench.data.layouts.conventions import is_bad, is_good
from workbench.data.layouts.options import gold_letter, read_options
from workbench.data.layouts.programs import read_solution, read_suite
from workbench.data.layouts.prompts import read_prompt, with_system_and_tools
from workbench.data.rows import (
    CodeRow,
    FeedbackRow,
    Kind,
    Message,
    PreferenceRow,
    Prompt,
    PromptRow,
    QaRow,
    Row,
    TextRow,
    as_chat,
    response_messages,
)
from workbench.data.solutions.marks import marked_answer
from workbench.system.translation import tr


def _is_blank(prompt: Prompt) -> bool:
    if isinstance(prompt, str):
        return not prompt.strip()
    return not any(message.text.strip() for message in prompt if message.role != "system")


def _require(text: Prompt, what: str) -> None:
    if _is_blank(text):
        raise LeftOut(f"empty {what}", tr("the {what} is empty", what=what))


def _require_good(cells: Cells) -> None:
    if is_bad(cells):
        raise LeftOut(tr("labelled bad"), tr("its label says that the answer is bad"))


def _last_answer(chat: tuple[Message, ...], what: str) -> tuple[tuple[Message, ...], Message]:
    """A conversation as what came before the assistant's last turn, and that turn."""
    if not chat:
        return (), Message("assistant", "")
    if chat[-1].role != "assistant":
        raise LeftOut(
            tr("no final answer"), tr("the {what} does not end with the assistant's turn", what=what)
        )
    return chat[:-1], chat[-1]


def _turns(*answers: Message) -> tuple[Message, ...]:
    """A row keeps its answers as messages only if they are more than text."""
    return answers if any(answer != Message("assistant", answer.content) for answer in answers) else ()


def _after(prompt: Prompt, turns: tuple[Message, ...]) -> tuple[Message, ...]:
    """Some sets repeat the prompt in the turns that follow it, and some do not."""
    opening = as_chat(prompt)
    if not any(turn.role == "user" for turn in turns) or (opening and turns[0].role == "assistant"):
        return opening + turns
    if opening and opening[0].role == "system" != turns[0].role:
        return opening[:1] + turns
    return (turns[0]._replace(tools=opening[0].tools), *turns[1:]) if opening else turns


def _text_row(cells: Cells) -> TextRow:
    _require_good(cells)
    if cells.has("text"):
        text = cells.text("text")
        _require(text, "text")
        return TextRow("", text, number=cells.number)
    prompt: Prompt
    if whole_chat := cells.has("messages"):
        chat = as_chat(with_system_and_tools(cells, cells.chat("messages")))
        prompt, last = _last_answer(chat, "conversation")
    else:
        prompt, last = _prompt_and_completion(cells)
    _require(last.text, "completion")
    if not cells.has("chosen"):
        _require(prompt, "prompt")
    earlier = (
        turn.trained or (whole_chat and turn.trained is None)
        for turn in as_chat(prompt)
        if turn.role == "assistant"
    )
    if last.trained is False and not any(earlier):
        raise LeftOut(tr("weight 0"), tr("all of its answers have the weight 0"))
    return TextRow(prompt, last.text, whole_chat, cells.number, turns=_turns(last))


def _prompt_and_completion(cells: Cells) -> tuple[Prompt, Message]:
    answer = cells.text_or_chat("chosen" if cells.has("chosen") else "completion")
    prompt = read_prompt(cells) if cells.has("prompt") else ""
    if cells.has("chosen") and isinstance(answer, str):
        answer = read_transcript(answer) or answer
    if isinstance(answer, str):
        is_index = answer.isdigit() and (options := read_options(cells)).texts
        return prompt, Message(
            "assistant", gold_letter(answer, options, cells.notation) if is_index else answer
        )
    if answer and answer[0].role == "assistant":  # Every answer in a completion is to be learnt.
        learnt = (
            t._replace(trained=True) if (t.role, t.trained) == ("assistant", None) else t for t in answer[:-1]
        )
        answer = (*learnt, answer[-1])
    return _last_answer(_after(prompt, answer), "completion")


def _question(cells: Cells) -> Prompt:
    """A prompt that waits for an answer: a conversation loses the one that it ends with."""
    prompt = read_prompt(cells)
    if isinstance(prompt, str):
        prompt = read_transcript(prompt) or prompt
    while not isinstance(prompt, str) and prompt and prompt[-1].role == "assistant":
        prompt = prompt[:-1]
    _require(prompt, "prompt")
    return prompt


def _prompt_row(cells: Cells) -> PromptRow:
    return PromptRow(_question(cells), cells.others(), cells.number)


def _qa_row(cells: Cells) -> QaRow:
    _require_good(cells)
    golds, prompt = cells.golds("answer"), _question(cells)
    _require("".join(golds), "answer")
    answers = tuple(marked_answer(gold) or gold for gold in golds)
    solution = cells.first_text("completion") or (golds[0] if answers[0] != golds[0] else "")
    extra, originals = cells.others(), cells.originals("answer", "completion")
    if (options := read_options(cells)).texts:
        answers = tuple(gold_letter(answer, options, cells.notation) for answer in answers)
        extra.pop("options", None)
    return QaRow(prompt, answers, solution, extra, cells.number, options.texts, originals=originals)


def _code_row(cells: Cells) -> CodeRow:
    tests, cases, setup, entry_point = read_suite(cells)
    prompt, solution = _question(cells), read_solution(cells)
    return CodeRow(prompt, tests, solution, setup, cells.others(), cells.number, cases, entry_point)


def _preference_row(cells: Cells) -> PreferenceRow:
    chosen, rejected = cells.text_or_chat("chosen"), cells.text_or_chat("rejected")
    if isinstance(chosen, str) != isinstance(rejected, str):
        raise cells.wrong("rejected", "should be of the same form as the chosen answer: text or messages")
    explicit = cells.has("prompt") and not (cells.lacks("prompt") and _stand_alone(chosen, rejected))
    prompt = read_prompt(cells) if explicit else ""
    if chosen == rejected and not _is_blank(chosen):
        raise LeftOut(tr("identical pair"), tr("the chosen and rejected answers are identical"))
    transcript, turns = False, tuple[Message, ...]()
    if isinstance(chosen, str) and isinstance(rejected, str):
        if (first := read_transcript(chosen)) and (second := read_transcript(rejected)):
            prompt, better, worse = _split_chats(first, second)
            chosen, rejected, transcript = better.text, worse.text, True
        elif not explicit:
            prompt, chosen, rejected = _split_texts(chosen, rejected)
        elif (
            isinstance(prompt, str)
            and (chat := read_transcript(prompt))
            and chat[-1] == Message("assistant", "")
        ):
            prompt, transcript = chat[:-1], True
            chosen, rejected = chosen.removeprefix(" "), rejected.removeprefix(" ")
    else:
        prompt, better, worse = _split_chats(
            _after(prompt, as_chat(chosen)), _after(prompt, as_chat(rejected))
        )
        prompt = with_system_and_tools(cells, prompt)
        chosen, rejected, turns = better.text, worse.text, _turns(better, worse)
    _require(chosen, tr("chosen answer"))
    _require(rejected, tr("rejected answer"))
    if explicit or not isinstance(prompt, str):
        _require(prompt, "prompt")
    if chosen.strip() == rejected.strip():
        raise LeftOut(
            tr("identical pair"), tr("the chosen and rejected answers are identical but for spaces")
        )
    return PreferenceRow(prompt, chosen, rejected, transcript, cells.number, turns=turns)


def _feedback_rows(cells: Cells) -> list[FeedbackRow]:
    """Of a conversation, the label judges the last answer."""
    prompt: Prompt
    if cells.has("chosen"):
        pair = _preference_row(cells)
        prompt, judged = pair.prompt, list(zip(response_messages(pair), (True, False), strict=True))
    else:
        if cells.has("messages"):
            chat = as_chat(with_system_and_tools(cells, cells.chat("messages")))
            prompt, last = _last_answer(chat, "conversation")
        else:
            prompt, last = _prompt_and_completion(cells)
        _require(last.text, "completion")
        judged = [(last, is_good(cells))]
    _require(prompt, "prompt")
    return [FeedbackRow(prompt, each.text, good, cells.number, turns=_turns(each)) for each, good in judged]


def _stand_alone(*answers: Prompt) -> bool:
    """Whether these are whole conversations, which need no prompt column."""
    return all(read_transcript(answer) if isinstance(answer, str) else len(answer) > 1 for answer in answers)


def _split_chats(
    chosen: tuple[Message, ...], rejected: tuple[Message, ...]
) -> tuple[Prompt, Message, Message]:
    prompt, better = _last_answer(chosen, tr("chosen conversation"))
    other_prompt, worse = _last_answer(rejected, tr("rejected conversation"))
    if prompt != other_prompt and better.text and worse.text:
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


_ROW_READERS: Mapping[Kind, Callable[[Cells], Row]] = {
    "text": _text_row,
    "prompt": _prompt_row,
    "preference": _preference_row,
    "qa": _qa_row,
    "code": _code_row,
}


def read_rows(kind: Kind, cells: Cells) -> Sequence[Row]:
    """One row, or two where a preference pair is read as feedback."""
    return _feedback_rows(cells) if kind == "feedback" else [_ROW_READERS[kind](cells)]


def trl_columns(row: Row) -> dict[str, Any]:
    """A row in TRL's standard or conversational format. Reading the result gives the same row."""
    columns = _own_columns(row)
    if not isinstance(row.prompt, str) and row.prompt and row.prompt[0].tools:
        columns["tools"] = json.loads(row.prompt[0].tools)
    extra = {} if isinstance(row, TextRow | PreferenceRow | FeedbackRow) else row.extra
    columns |= {name: value for name, value in extra.items() if name not in columns}
    return {**columns, "split": row.split} if row.split else columns


def _own_columns(row: Row) -> dict[str, Any]:
    if isinstance(row, PreferenceRow) and row.transcript:
        prompt = write_transcript(as_chat(row.prompt))
        return {"prompt": prompt, "chosen": f" {row.chosen}", "rejected": f" {row.rejected}"}
    chat = not isinstance(row.prompt, str)
    opening: Any = list(map(write_message, as_chat(row.prompt))) if chat else row.prompt
    answers: list[Any] = [[write_message(turn)] if chat else turn.text for turn in response_messages(row)]
    match row:
        case TextRow(prompt=""):
            return {"text": row.completion}
        case TextRow(whole_chat=True):
            return {"messages": opening + answers[0]}
        case TextRow():
            return {"prompt": opening, "completion": answers[0]}
        case PreferenceRow():
            return {"prompt": opening, "chosen": answers[0], "rejected": answers[1]}
        case FeedbackRow():
            return {"prompt": opening, "completion": answers[0], "label": row.good}
        case QaRow():
            truth = row.answers[0] if len(row.answers) == 1 else list(row.answers)
            return {"prompt": opening, "ground_truth": truth} | _filled(
                completion=row.completion, options=list(row.options)
            )
        case CodeRow():
            tests = [*row.tests, *(case._asdict() for case in row.cases)]
            return {"prompt": opening, "tests": tests} | _filled(
                completion=row.completion, setup=row.setup, entry_point=row.entry_point
            )
    return {"prompt": opening}


def _filled(**columns: Any) -> dict[str, Any]:
    return {name: value for name, value in columns.items() if value}
