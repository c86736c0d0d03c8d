"""Turning rows into tokens, in one way for training, scoring, sampling and the Data page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from workbench.data.layouts.chats import write_transcript
from workbench.data.rows import (
    Message,
    PreferenceRow,
    Prompt,
    Row,
    RowProblem,
    TextRow,
    prompt_text,
    responses,
)
from workbench.data.solutions.demonstrations import tool_outputs
from workbench.system.errors import InputError
from workbench.system.translation import tr

_FIRST_UNSPACED_SCRIPT = "\u2e80"  # Chinese and Japanese put no spaces between words


@dataclass(frozen=True, slots=True)
class Example:
    """A row as the model sees it. Each response follows the same prompt, and closes with the end token."""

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
    """The places in a completion that a tool wrote, which are read and not learnt."""

    @property
    def length(self) -> int:
        return len(self.prompt) + max(map(len, self.responses), default=0)

    @property
    def truncated(self) -> bool:
        return self.length < self.full_length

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

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        end_of_text = tokenizer.sep_token_id if tokenizer.eos_token_id is None else tokenizer.eos_token_id
        if end_of_text is None:
            raise InputError("This model's tokenizer has no end token. Choose another model.", "task.model")
        self._end_of_text: int = end_of_text
        marked, bare = tokenizer.encode("a"), self._encode("a")
        self._opening: list[int] = marked[: marked.index(bare[0])] if bare else []
        self.pad_id: int = end_of_text if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        self.end_id = self._end_of_turn() if tokenizer.chat_template else end_of_text
        self.stop_ids = tuple(dict.fromkeys((self.end_id, end_of_text)))

    def prompt_ids(self, prompt: Prompt, limit: int | None = None) -> list[int]:
        """Never empty. A prompt over `limit` loses its beginning."""
        ids = self._encode(self._text(prompt))
        if ids[: len(self._opening)] != self._opening and not self._is_templated(prompt):
            ids = self._opening + ids
        start = self._end_of_text if self.tokenizer.bos_token_id is None else self.tokenizer.bos_token_id
        return self._last(ids or [start], limit or len(ids) or 1)

    def response_ids(self, prompt: Prompt, response: str) -> list[int]:
        """The tokens that follow the prompt's, and the end token."""
        return self._response(prompt, response)[0]

    def opening_ids(self, prompt: Prompt, opening: str, rest: str = "") -> list[int]:
        """The tokens of a response's beginning, short of any token that would run on into `rest`."""
        alone = self.response_ids(prompt, opening)[:-1]
        pairs = zip(alone, self.response_ids(prompt, opening + rest), strict=False)
        return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

    def tool_output_ids(self, output: str) -> list[int]:
        """A document that spells out a special token cannot end the model's turn."""
        return self.tokenizer.encode(
            output, add_special_tokens=False, split_special_tokens=True, verbose=False
        )

    def _response(self, prompt: Prompt, response: str) -> tuple[list[int], list[int]]:
        """Its tokens, and the places of tool output, which is tokenised apart as it is in a rollout."""
        spans = tool_outputs(response)
        turn_ends = [span.start for span in spans] + [len(response)]
        ids, read = self._continuation(prompt, response[: turn_ends[0]]), list[int]()
        for span, turn_end in zip(spans, turn_ends[1:], strict=True):
            output = self.tool_output_ids(response[span.start : span.stop])
            read += range(len(ids), len(ids) + len(output))
            ids += output + self._encode(response[span.stop : turn_end])
        end = self.end_id if prompt else self._end_of_text
        return ids if ids[-1:] == [end] else [*ids, end], read

    def _continuation(self, prompt: Prompt, response: str) -> list[int]:
        text = self._text(prompt)
        if not self._is_templated(prompt):
            response = self._joint(prompt, response) + response
        # Tokenised alone, a response can begin differently from how the model would write it.
        tail = text[-32:]
        before, together = self._encode(tail), self._encode(tail + response)
        return together[len(before) :] if together[: len(before)] == before else self._encode(response)

    def decode(self, ids: Sequence[int]) -> str:
        """A response's text, which `response_ids` turns back into tokens."""
        kept = [token for token in ids if token not in self.stop_ids]
        return self.tokenizer.decode(kept, skip_special_tokens=True, clean_up_tokenization_spaces=False)

    def render(self, row: Row, max_length: int) -> Example:
        """A long prompt gives way to the responses, down to half of `max_length`; then they are cut."""
        try:
            prompt = self.prompt_ids(row.prompt)
            written = [self._response(row.prompt, text) for text in responses(row).values()]
            earlier = self._earlier_answers(row, prompt)
        except TemplateError as error:
            cause = tr("the model's chat template refuses it: {error}", error=error)
            return Example(row, [], problem=_problem(row, cause, tr("refused by the chat template")))
        answers = [ids for ids, _ in written]
        longest = max(map(len, answers), default=0)
        kept = self._last(prompt, max(max_length - longest, max_length // 2))
        room, cut = max_length - len(kept), len(prompt) - len(kept)
        answers = [ids if len(ids) <= room else [*ids[: room - 1], ids[-1]] for ids in answers]
        trained = tuple(place - cut for place in earlier if place - cut > len(self._opening))
        problem = None
        if len(answers) == 2 and answers[0] == answers[1]:
            how = (
                tr("once cut to {max_length} tokens", max_length=max_length)
                if longest > room
                else tr("as tokens")
            )
            problem = _problem(row, tr("the two answers are identical {how}", how=how), f"identical {how}")
        read = written[0][1] if written and not isinstance(row, PreferenceRow) else []
        tool_output = tuple(place for place in read if place < len(answers[0]) - 1)
        return Example(row, kept, tuple(answers), trained, len(prompt) + longest, problem, tool_output)

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def _is_templated(self, prompt: Prompt) -> bool:
        return bool(prompt and self.tokenizer.chat_template)

    def _text(self, prompt: Prompt) -> str:
        if not self._is_templated(prompt):
            # A space belongs to the word after it, so a prompt's last one goes to the response.
            return prompt.rstrip(" ") if isinstance(prompt, str) else write_transcript(prompt)
        if isinstance(prompt, str) and self.tokenizer.decode([self.end_id]) in prompt:
            return prompt  # the dataset has applied the template already
        turns = (Message("user", prompt),) if isinstance(prompt, str) else prompt
        messages = [{"role": turn.role, "content": turn.content} for turn in turns]
        return self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)

    def _joint(self, prompt: Prompt, response: str) -> str:
        """A space, where prompt and response would otherwise run together."""
        last, first = self._text(prompt)[-1:], response[:1]
        if not last or not first or last.isspace() or first.isspace():
            return ""
        spaced = not isinstance(prompt, str) or prompt.endswith(" ")
        return " " if spaced or (max(last, first) < _FIRST_UNSPACED_SCRIPT and first not in ".,;:!?") else ""

    def _last(self, ids: list[int], count: int) -> list[int]:
        if len(ids) <= count:
            return ids
        opening = self._opening if ids[: len(self._opening)] == self._opening and count > 1 else []
        return opening + ids[len(ids) - count + len(opening) :]

    def _end_of_turn(self) -> int:
        """The special token with which the template closes an answer. It need not be the end of text."""
        turns = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "ANSWER"}]
        closing = self.tokenizer.apply_chat_template(turns, tokenize=False).rpartition("ANSWER")[2]
        added = self.tokenizer.added_tokens_decoder
        special = (
            token for token in self._encode(closing) if token in added and added[token].content.strip()
        )
        return next(special, self._end_of_text)

    def _earlier_answers(self, row: Row, prompt: list[int]) -> list[int]:
        if not (isinstance(row, TextRow) and row.whole_chat) or isinstance(row.prompt, str):
            return []
        places: list[int] = []
        for turn, message in enumerate(row.prompt):
            if turn and message.role == "assistant":
                start = len(self.prompt_ids(row.prompt[:turn]))
                # Only as far as it agrees: a transcript has no end token between its turns.
                for place, token in enumerate(self.response_ids(row.prompt[:turn], message.content), start):
                    if prompt[place : place + 1] != [token]:
                        break
                    places.append(place)
        return places


def _problem(row: Row, cause: str, category: str) -> RowProblem:
    return RowProblem(row.number, cause, category, excerpt=prompt_text(row.prompt)[-240:])
