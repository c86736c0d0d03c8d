"""Turning rows into tokens, in one way for training, scoring, sampling and the Data page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from workbench.data.layouts.chats import write_transcript
from workbench.data.prompting import AS_TRAINED, Prompting
from workbench.data.rows import (
    FeedbackRow,
    Message,
    PreferenceRow,
    Prompt,
    Row,
    RowProblem,
    TextRow,
    as_chat,
    prompt_text,
    response_messages,
)
from workbench.data.solutions.demonstrations import tool_outputs
from workbench.models.chat_template import ADDS_NO_END, DROPS_CALLS, ChatTemplate
from workbench.models.prompting import write_prompting
from workbench.system.errors import InputError
from workbench.system.translation import marked, tr

_FIRST_UNSPACED_SCRIPT = "\u2e80"  # Chinese and Japanese put no spaces between words
_LEAST_FOR_ANSWER = 8  # A prompt stays whole if it leaves the answer one token in this many.
_OWN_SYSTEM = marked("Rows that keep their own system message, in place of the system prompt: {count:,}.")
_NOT_A_CHAT = marked(
    "Rows that get no system prompt or template arguments, because they are plain text or are in the "
    "template already: {count:,}."
)


@dataclass(frozen=True, slots=True)
class Example:
    """A row as the model sees it. Each response follows the same prompt, and has an end token unless cut."""

    row: Row
    prompt: list[int]
    responses: tuple[list[int], ...] = ()
    """None, the completion, or chosen and rejected."""
    trained_in_prompt: tuple[int, ...] = ()
    """The places of a whole conversation's earlier answers, which are learnt too."""
    full_length: int = 0
    """The prompt and the longest response, before truncation."""
    problem: RowProblem | None = None
    """Why the row is left out, if it is."""
    tool_output: tuple[int, ...] = ()
    """The places in a completion that are read and not learnt, such as those that a tool wrote."""
    prompt_cut: range = range(0)
    """The places that truncation took from the whole prompt."""
    quirks: tuple[str, ...] = ()
    """What the chat template leaves out of the row, or does to it."""
    tails: tuple[str, ...] = ()
    """What the template writes after each response. Nothing is predicted from it, so it has no tokens."""
    unprompted: str = ""
    """Where the row does not get the system prompt, the notice that counts such rows."""

    @property
    def length(self) -> int:
        return len(self.prompt) + max(map(len, self.responses), default=0)

    @property
    def truncated(self) -> bool:
        return self.length < self.full_length

    @property
    def response_cut(self) -> int:
        """How many tokens the longest response lost."""
        return self.full_length - self.length - len(self.prompt_cut)

    def tokens(self, response: int = 0) -> list[int]:
        return self.prompt + (self.responses[response] if self.responses else [])

    def trained(self, response: int = 0) -> list[bool]:
        """Which of `tokens` are in the loss. It comes from places, since the pad id may be the end token."""
        earlier, read = set(self.trained_in_prompt), set(self.tool_output)
        return [place in earlier for place in range(len(self.prompt))] + [
            place not in read for place in range(len(self.tokens(response)) - len(self.prompt))
        ]


class Renderer:
    """With a chat template, text becomes a user's message. Without one, messages become a transcript."""

    def __init__(self, tokenizer: Any, prompting: Prompting = AS_TRAINED) -> None:
        """It writes `prompting` into the tokenizer, over any that the tokenizer carries."""
        self.tokenizer = tokenizer
        self.prompting, self.system_place, self.notices = write_prompting(tokenizer, prompting)
        end_of_text = tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id
        if end_of_text is None:
            raise InputError("This model's tokenizer has no end token. Choose another model.", "task.model")
        self._end_of_text: int = end_of_text
        marked, bare = tokenizer.encode("a"), self._encode("a")
        self._opening: list[int] = marked[: marked.index(bare[0])] if bare else []
        self.pad_id: int = end_of_text if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        self._template = ChatTemplate(tokenizer) if tokenizer.chat_template else None
        self._added = {id_ for id_, token in tokenizer.added_tokens_decoder.items() if token.content.strip()}
        self.end_id = self._end_of_turn(self._template) if self._template else end_of_text
        self.stop_ids = tuple(dict.fromkeys((self.end_id, end_of_text)))

    def prompt_ids(self, prompt: Prompt, limit: int | None = None) -> list[int]:
        """Never empty. A prompt over `limit` loses its middle, since an instruction is at one of its ends."""
        ids = self._encode(self._text(prompt))
        if ids[: len(self._opening)] != self._opening and not self._is_templated(prompt):
            ids = self._opening + ids
        start = self._end_of_text if self.tokenizer.bos_token_id is None else self.tokenizer.bos_token_id
        ids = ids or [start]
        cut = self._middle(prompt, ids, limit or len(ids))
        return ids[: cut.start] + ids[cut.stop :]

    def response_ids(self, prompt: Prompt, response: str) -> list[int]:
        """The tokens that follow the prompt's, and the end token."""
        return self._response(prompt, response)[0]

    def opening_ids(self, prompt: Prompt, opening: str, rest: str = "") -> list[int]:
        """The tokens of a response's beginning, short of any token that would run on into `rest`."""
        alone = self.response_ids(prompt, opening)[:-1]
        return alone[: _agreed(alone, self.response_ids(prompt, opening + rest))]

    def tool_output_ids(self, output: str) -> list[int]:
        """A document that spells out a special token cannot end the model's turn."""
        return self.tokenizer.encode(
            output, add_special_tokens=False, split_special_tokens=True, verbose=False
        )

    def _response(self, prompt: Prompt, response: str) -> tuple[list[int], list[int]]:
        if not self._is_templated(prompt):
            response = self._joint(prompt, response) + response
        ids, read = self._continuation(self._text(prompt), response)
        end = self.end_id if prompt else self._end_of_text
        return ids if ids[-1:] == [end] else [*ids, end], read

    def _continuation(self, before: str, response: str) -> tuple[list[int], list[int]]:
        """Its tokens, and the places of tool output, which is tokenised apart as it is in a rollout."""
        spans = tool_outputs(response)
        turn_ends = [span.start for span in spans] + [len(response)]
        # Tokenised alone, a response can begin differently from how the model would write it.
        tail, first = before[-32:], response[: turn_ends[0]]
        known, together = self._encode(tail), self._encode(tail + first)
        ids = together[len(known) :] if together[: len(known)] == known else self._encode(first)
        read: list[int] = []
        for span, turn_end in zip(spans, turn_ends[1:], strict=True):
            output = self.tool_output_ids(response[span.start : span.stop])
            read += range(len(ids), len(ids) + len(output))
            ids += output + self._encode(response[span.stop : turn_end])
        return ids, read

    def decode(self, ids: Sequence[int]) -> str:
        """A response's text, which `response_ids` turns back into tokens."""
        kept = [token for token in ids if token not in self.stop_ids]
        return self.tokenizer.decode(kept, skip_special_tokens=True, clean_up_tokenization_spaces=False)

    def render(self, row: Row, max_length: int) -> Example:
        try:
            is_chat = row.prompt and not self._is_written(row.prompt)
            whole = self._through(self._template, row) if self._template and is_chat else self._plainly(row)
        except TemplateError as error:
            cause = tr("the model's chat template refuses it: {error}", error=error)
            return Example(row, [], problem=_problem(row, cause, tr("refused by the chat template")))
        if DROPS_CALLS in whole.quirks:
            cause = tr("the model's chat template does not write its tool calls")
            return Example(row, [], problem=_problem(row, cause, tr("tool calls that the template lacks")))
        whole = replace(whole, full_length=whole.length, unprompted=self._why_unprompted(row.prompt))
        if isinstance(row, PreferenceRow | FeedbackRow):
            whole = replace(whole, tool_output=())
        elif any(answer.trained is False for answer in response_messages(row)):
            whole = replace(whole, tool_output=tuple(range(len(whole.responses[0]))))
        example = whole if whole.length <= max_length else self._shortened(whole, max_length)
        how = (
            tr("once cut to {max_length} tokens", max_length=max_length)
            if example.truncated
            else tr("as tokens")
        )
        if len(example.responses) == 2 and example.responses[0] == example.responses[1]:
            cause = tr("the two answers are identical {how}", how=how)
            return replace(example, problem=_problem(row, cause, f"identical {how}"))
        if example.tool_output and not any(example.trained()):
            cause = tr("none of it is trained {how}", how=how)
            return replace(example, problem=_problem(row, cause, tr("nothing to train")))
        return example

    def _why_unprompted(self, prompt: Prompt) -> str:
        system_prompt = self.prompting.system_prompt
        if not prompt or (self._template and self._is_written(prompt)):
            return _NOT_A_CHAT if system_prompt or self.prompting.template_args else ""
        first = as_chat(prompt)[0]
        has_own = system_prompt and first.role == "system" and not first.content.startswith(system_prompt)
        return _OWN_SYSTEM if has_own else ""

    def _through(self, template: ChatTemplate, row: Row) -> Example:
        """The template's own text for the whole conversation, divided where the last answer begins."""
        chat, end = as_chat(row.prompt), self.tokenizer.decode([self.end_id])
        answers = [each._replace(content=each.content.removesuffix(end)) for each in response_messages(row)]
        if not answers:
            text = template.write(chat, ask=True)
            return Example(row, self.prompt_ids(row.prompt), quirks=template.quirks(chat, text, ask=True))
        last, earlier = len(chat), _earlier_answers(row)
        written = [template.lay_out((*chat, answer), [*earlier, last]) for answer in answers]
        text = written[0].text[: min(each.answers[last].start for each in written)]
        prompt, trained = self._encode(text), list[int]()
        for span in map(written[0].answers.__getitem__, earlier):
            first = _agreed(prompt, self._encode(text[: span.start]))
            trained += range(first, min(len(prompt), len(self._encode(text[: span.stop]))))
        responses, reads, tails, quirks = [], [], [], list[str]()
        for answer, (whole, spans) in zip(answers, written, strict=True):
            ids, read = self._continuation(text, whole[len(text) : spans[last].stop])
            is_open = not (template.closing and ids and ids[-1] in self._added)
            responses.append([*ids, self.end_id] if is_open else ids)
            reads.append(tuple(read))
            tails.append(whole[spans[last].stop :])
            quirks += [*template.quirks((*chat, answer), whole), *([ADDS_NO_END] if is_open else [])]
        return Example(
            row,
            prompt,
            tuple(responses),
            tuple(dict.fromkeys(trained)),
            tool_output=reads[0],
            quirks=tuple(dict.fromkeys(quirks)),
            tails=tuple(tails),
        )

    def _plainly(self, row: Row) -> Example:
        prompt, chat, trained = self.prompt_ids(row.prompt), as_chat(row.prompt), list[int]()
        for turn in _earlier_answers(row):
            start = len(self.prompt_ids(chat[:turn]))
            # Only as far as it agrees: a transcript has no end token between its turns.
            answer = self.response_ids(chat[:turn], chat[turn].text)
            trained += range(start, start + _agreed(prompt[start:], answer))
        written = [self._response(row.prompt, answer.text) for answer in response_messages(row)]
        read = tuple(written[0][1]) if written else ()
        return Example(row, prompt, tuple(ids for ids, _ in written), tuple(trained), tool_output=read)

    def _shortened(self, whole: Example, max_length: int) -> Example:
        """The question stays if it can, and the answer loses its end, along with its end token."""
        longest = whole.length - len(whole.prompt)
        most = max_length - min(longest, max(1, max_length // _LEAST_FOR_ANSWER))
        if whole.trained_in_prompt and (first := whole.trained_in_prompt[0]) <= most:
            # A conversation loses its last turns, so that each answer that is learnt has all that led to it.
            learnt = whole.trained()[first:max_length]
            answer = whole.tokens()[first : first + len(learnt) - learnt[::-1].index(True)]
            read = tuple(place for place in range(len(answer)) if not learnt[place])
            return replace(
                whole,
                prompt=whole.prompt[:first],
                responses=(answer,),
                trained_in_prompt=(),
                tool_output=read,
            )
        # Earlier turns give way to the answers, down to half of the length.
        wanted = max(
            max_length - longest, max_length // 2, self._question_length(whole.row.prompt, whole.prompt)
        )
        cut = self._middle(whole.row.prompt, whole.prompt, min(wanted, most))
        room = max_length - len(whole.prompt) + len(cut)
        return replace(
            whole,
            prompt=whole.prompt[: cut.start] + whole.prompt[cut.stop :],
            responses=tuple(ids[:room] for ids in whole.responses),
            trained_in_prompt=(),
            tool_output=tuple(place for place in whole.tool_output if place < room),
            prompt_cut=cut,
        )

    def _middle(self, prompt: Prompt, ids: list[int], count: int) -> range:
        """The places to drop so that `count` stay. A conversation keeps its last question if that fits."""
        if len(ids) <= count:
            return range(0)
        head = count // 2
        if (bare := self._bare_question(prompt)) and len(bare) <= count:
            head = min(max(head, _agreed(ids, bare)), count - len(bare) + _agreed(ids, bare))
        return range(head, len(ids) - count + head)

    def _question_length(self, prompt: Prompt, ids: list[int]) -> int:
        return len(self._bare_question(prompt) or ids)

    def _bare_question(self, prompt: Prompt) -> list[int]:
        """A conversation without its earlier exchanges. Empty where it has none."""
        chat = as_chat(prompt)
        asked = [place for place, message in enumerate(chat) if message.role == "user"]
        if len(asked) < 2:
            return []
        first, *others = (*chat[: asked[0]], *chat[asked[-1] :])
        return self.prompt_ids((first._replace(tools=chat[0].tools), *others))

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def _is_templated(self, prompt: Prompt) -> bool:
        return bool(prompt and self._template)

    def _is_written(self, prompt: Prompt) -> bool:
        """Whether the dataset has applied the template already."""
        return isinstance(prompt, str) and self.tokenizer.decode([self.end_id]) in prompt

    def _text(self, prompt: Prompt) -> str:
        if prompt and self.system_place == "text":
            prompt = _after_system_prompt(prompt, self.prompting.system_prompt or "")
        if not (prompt and self._template):
            # A space belongs to the word after it, so a prompt's last one goes to the response.
            return prompt.rstrip(" ") if isinstance(prompt, str) else write_transcript(prompt)
        return str(prompt) if self._is_written(prompt) else self._template.write(as_chat(prompt), ask=True)

    def _joint(self, prompt: Prompt, response: str) -> str:
        """A space, where prompt and response would otherwise run together."""
        last, first = self._text(prompt)[-1:], response[:1]
        if not last or not first or last.isspace() or first.isspace():
            return ""
        spaced = not isinstance(prompt, str) or prompt.endswith(" ")
        return " " if spaced or (max(last, first) < _FIRST_UNSPACED_SCRIPT and first not in ".,;:!?") else ""

    def _end_of_turn(self, template: ChatTemplate) -> int:
        """The special token with which the template closes an answer. It need not be the end of text."""
        closing = self._encode(template.ending + template.earlier_closing)
        return next((token for token in closing if token in self._added), self._end_of_text)


def _after_system_prompt(prompt: Prompt, system_prompt: str) -> Prompt:
    if isinstance(prompt, str):
        return f"{system_prompt}\n\n{prompt}"
    return prompt if prompt[0].role == "system" else (Message("system", system_prompt), *prompt)


def _earlier_answers(row: Row) -> list[int]:
    """The places in a prompt of the answers that are to be learnt."""
    if not isinstance(row, TextRow):
        return []
    return [
        place
        for place, turn in enumerate(as_chat(row.prompt))
        if place and turn.role == "assistant" and (row.whole_chat if turn.trained is None else turn.trained)
    ]


def _agreed(ids: Sequence[int], others: Sequence[int]) -> int:
    """How many tokens two sequences begin with alike."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(ids, others, strict=False)))


def _problem(row: Row, cause: str, category: str) -> RowProblem:
    return RowProblem(row.number, cause, category, excerpt=prompt_text(row.prompt)[-240:])
