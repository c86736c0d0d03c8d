"""A model's chat template: the text that it writes for a conversation, and where each answer is in it.

Templates rewrite earlier turns: they drop old reasoning, move the system message, and close the last answer
in their own way. So an answer is looked for in the text of the whole conversation, between its neighbours.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from os.path import commonprefix
from typing import Any, NamedTuple

from jinja2 import TemplateError

from workbench.data.layouts.chats import write_message
from workbench.data.rows import Message
from workbench.system.translation import marked, tr

_TAG = r"<[^<>\s]+>|\[/?[A-Z_]+\]"
_MARK = re.compile(r"@@mark(\d+)(begin|end)@@")
# Some templates tell a tool's output from a question by these tags, so marks go inside them.
_OPENING, _CLOSING = re.compile(r"\s*(<tool_response>)?"), "</tool_response>"
_QUESTION, _ANSWER = Message("user", "PROBE_QUESTION"), Message("assistant", "PROBE_ANSWER")
_QUOTED = 40  # the characters by which a text is recognised

# What a template can do to a row that its author would not expect.
DROPS_CALLS = marked("leaves out tool calls")
ADDS_NO_END = marked("does not end the last answer, so an end token is trained after its text")
_DROPS_REASONING, _DROPS_TOOLS = marked("leaves out reasoning"), marked("leaves out the list of tools")
_THINKS_TWICE = marked("writes <think> twice, because it takes reasoning only from reasoning_content")
_DROPS = {
    "system": marked("leaves out a system message"),
    "user": marked("leaves out a user's message"),
    "assistant": marked("leaves out the text of an answer"),
    "tool": marked("leaves out a tool's output"),
}


class Written(NamedTuple):
    text: str
    answers: dict[int, range]
    """By a message's place: the characters that the model writes, with the marker that ends its turn."""


class _CallForm(NamedTuple):
    arguments_as_text: bool = False
    no_content: str | None = ""


class ChatTemplate:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        added = {token.content for token in tokenizer.added_tokens_decoder.values() if token.content.strip()}
        others = sorted((text for text in added if not re.fullmatch(_TAG, text)), key=len, reverse=True)
        self._marker = re.compile("|".join([*map(re.escape, others), _TAG]))
        self._wants_parts, plain = False, ""
        with suppress(TemplateError):
            plain = self.write((_QUESTION, _ANSWER))
        self._wants_parts = _ANSWER.content not in plain  # as templates for pictures do
        self.ending = self.write((_QUESTION, _ANSWER)).rpartition(_ANSWER.content)[2]
        """All that follows the last answer."""
        self.closing = self._markers_at_start(self.ending)
        """As much of that as the model writes. It is empty where only the next turn ends an answer."""
        self._gap = ""  # between an answer and the next question
        with suppress(TemplateError):  # a template may allow only one exchange
            longer = self.write((_QUESTION, _ANSWER, _QUESTION)).rpartition(_ANSWER.content)[2]
            self._gap = longer.rpartition(_QUESTION.content)[0]
        first = re.match(rf"\s*(?:{self._marker.pattern})", self._gap)
        is_alike = self.closing and self._gap.startswith(self.closing)
        self.earlier_closing = self.closing if is_alike else first[0] if first else ""

    def write(self, messages: Sequence[Message], ask: bool = False) -> str:
        """With `ask`, the text ends where the assistant is about to speak. Raises TemplateError."""
        forms = self._call_forms if any(message.tool_calls for message in messages) else []
        return self._write(messages, ask, forms[0] if forms else _CallForm())

    def lay_out(self, messages: Sequence[Message], places: Sequence[int]) -> Written:
        """The whole conversation, and where the answers at `places` are."""
        text, last = self.write(messages), len(messages) - 1
        if list(places) == [last] and text.startswith(asked := self.write(messages[:last], ask=True)):
            return Written(text, {last: range(len(asked), self._last_end(text))})
        with_marks = [
            _with_marks(message, place) if _is_neighbour(messages, place) else message
            for place, message in enumerate(messages)
        ]
        marks = _find_marks(self.write(with_marks), text)
        answers = {}
        for place in places:
            start = self._start(text, marks, with_marks[:place])
            later = [at for (other, _), at in marks.items() if other > place and at >= start]
            if (place, "end") in marks:
                end = marks[place, "end"] + len(self.earlier_closing)
            elif place == last or not later:
                end = self._last_end(text)
            else:
                end = start + self._earlier_end(text[start : min(later)], messages[: place + 1])
            answers[place] = range(start, end)
        return Written(text, answers)

    def quirks(self, messages: Sequence[Message], text: str, ask: bool = False) -> tuple[str, ...]:
        """Where `text` does not say what the conversation says."""
        lost = []
        for message in messages:
            thought, said = "", message.content
            if message.role == "assistant" and "</think>" in said:
                thought, _, said = said.replace("<think>", "").rpartition("</think>")
            lost += [] if _quotes(text, said) else [_DROPS[message.role]]
            lost += [] if _quotes(text, message.reasoning) and _quotes(text, thought) else [_DROPS_REASONING]
            lost += [_THINKS_TWICE] if thought and re.search(r"<think>\s*(</think>\s*)?<think>", text) else []
        if messages[0].tools and self.write([messages[0]._replace(tools=""), *messages[1:]], ask) == text:
            lost.append(_DROPS_TOOLS)
        if any(message.tool_calls for message in messages) and not self._writes_each_call(messages, ask):
            lost.append(DROPS_CALLS)
        return tuple(dict.fromkeys(lost))

    def _writes_each_call(self, messages: Sequence[Message], ask: bool) -> bool:
        """Some write only a turn's first call, or none beside text. Each gets a name to be found by."""
        names, renamed = list[str](), []
        for message in messages:
            calls = json.loads(message.tool_calls or "[]")
            for call in calls:
                names.append(f"marked_call_{len(names)}_")
                call["function"]["name"] = names[-1]
            renamed.append(message._replace(tool_calls=json.dumps(calls)) if calls else message)
        text = self.write(renamed, ask)
        return all(name in text for name in names)

    def _start(self, text: str, marks: dict[tuple[int, str], int], before: Sequence[Message]) -> int:
        """After the turn before, and as much of the generation prompt as the text agrees with."""
        asked = self.write(before, ask=True)
        shared = [mark for mark in _MARK.finditer(asked) if (int(mark[1]), mark[2]) in marks]
        start = marks[int(shared[-1][1]), shared[-1][2]] if shared else 0
        header = _MARK.sub("", asked[shared[-1].end() if shared else 0 :])
        agreed = commonprefix([header, text[start:]])  # noqa: RUF071 (these are not paths)
        # <think> and </think> begin alike, and half a marker belongs to the answer.
        return start + len(agreed if agreed == header else re.sub(r"[<\[][^<>\[\]\s]*$", "", agreed))

    def _last_end(self, text: str) -> int:
        if self.ending and text.endswith(self.ending):
            return len(text) - len(self.ending) + len(self.closing)
        return len(text.rstrip())

    def _earlier_end(self, turn: str, so_far: Sequence[Message]) -> int:
        """`turn` runs from an answer's start to the content of the next message."""
        if self._gap and turn.endswith(self._gap):
            return len(turn) - len(self._gap) + len(self.earlier_closing)
        # A tool call may have a marker of its own.
        closings = filter(None, [self.earlier_closing, *self._marker.findall(self.write(so_far))[-1:]])
        end = max((turn.rfind(each) + len(each) for each in closings if each in turn), default=len(turn))
        following = None if self.closing else self._marker.match(turn, end)
        return following.end() if following else end

    def _markers_at_start(self, text: str) -> str:
        """Up to the end of text, if that is among them."""
        opens_a_turn = re.search(r"\w", self._marker.sub("", text))  # as if asked for the next answer
        found = re.match(rf"\s*(?:{self._marker.pattern}){'' if opens_a_turn else '+'}", text)
        end_of_text = self._tokenizer.eos_token or "\0"
        return "".join(found[0].partition(end_of_text)[:2]) if found else ""

    @cached_property
    def _call_forms(self) -> list[_CallForm]:
        """Those that this template can write. Some take only an object as arguments, and some only JSON."""
        call = {
            "id": "123456789",
            "type": "function",
            "function": {"name": "f", "arguments": {"key": "VALUE"}},
        }
        chat = (_QUESTION, Message("assistant", "", tool_calls=json.dumps([call])))
        forms = []
        for no_content, as_text in product(("", None), (False, True)):
            with suppress(TemplateError):
                text = self._write(chat, False, form := _CallForm(as_text, no_content))
                forms += [form] if "VALUE" in text and '\\"key' not in text else []
        return forms

    def _write(self, messages: Sequence[Message], ask: bool, form: _CallForm) -> str:
        tools = json.loads(messages[0].tools) if messages and messages[0].tools else None
        turns = [self._turn(message, form) for message in messages]
        try:
            return self._tokenizer.apply_chat_template(
                turns, tools=tools, tokenize=False, add_generation_prompt=ask
            )
        except (TypeError, ValueError, LookupError, AttributeError) as error:  # from a template's expressions
            raise TemplateError(str(error)) from error

    def _turn(self, message: Message, form: _CallForm) -> dict[str, Any]:
        turn = write_message(message._replace(trained=None))
        if message.reasoning:  # Templates know it by three names.
            turn["thinking"] = turn["reasoning"] = message.reasoning
        for call in turn.get("tool_calls", ()) if form.arguments_as_text else ():
            call["function"]["arguments"] = json.dumps(call["function"]["arguments"], ensure_ascii=False)
        if self._wants_parts:
            turn["content"] = [{"type": "text", "text": message.content}]
        elif message.tool_calls and not message.content:
            turn["content"] = form.no_content
        return turn


def _is_neighbour(messages: Sequence[Message], place: int) -> bool:
    """Answers are left as they are, but for one that runs straight into another."""
    roles = [message.role for message in messages[place : place + 2]]
    return roles[0] != "assistant" or (roles == ["assistant"] * 2 and not messages[place].tool_calls)


def _with_marks(message: Message, place: int) -> Message:
    """Inside any spaces, which a template may trim."""
    content = message.content
    end = len(content.rstrip().removesuffix(_CLOSING))
    start = min(end, match.end()) if (match := _OPENING.match(content)) else 0
    begin = "" if message.role == "assistant" else f"@@mark{place}begin@@"
    return message._replace(
        content=f"{content[:start]}{begin}{content[start:end]}@@mark{place}end@@{content[end:]}"
    )


def _find_marks(with_marks: str, text: str) -> dict[tuple[int, str], int]:
    """Where in `text` each mark would be."""
    if _MARK.sub("", with_marks) != text:
        raise TemplateError(tr("its answers cannot be told from the rest of the text"))
    marks, removed = {}, 0
    for mark in _MARK.finditer(with_marks):
        marks[int(mark[1]), mark[2]] = mark.start() - removed
        removed += len(mark[0])
    return marks


def _quotes(text: str, part: str) -> bool:
    start = part.strip().partition("\n")[0][:_QUOTED].strip()
    return start in text or json.dumps(start, ensure_ascii=False)[1:-1] in text
