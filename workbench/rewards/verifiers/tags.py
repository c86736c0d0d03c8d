"""The tags in which an agent writes: a response as blocks, its final answer, and its well-formed turns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.data.rows import prompt_text
from workbench.rewards.scores import Attempt
from workbench.system.translation import tr

LONGEST_RESPONSE = 100_000
"""In characters. A longer response has no answer."""
MOST_TAGS = 400
"""Enough for more than sixty turns. A response with more has no answer."""

TAG = re.compile(r"<(/?)(think|tool_call|tool_response|answer)>")
# What a chat template puts between turns.
_CHAT_MARK = re.compile(r"<\|im_start\|>(?:system|user|assistant|tool)?|<\|im_end\|>|<\|endoftext\|>")
# What other model families write for <think> and </think>.
_OPENS_THOUGHT = r"<think(?:ing)?>|\[THINK\]|<seed:think>|◁think▷|<\|begin_of_thought\|>|<\|channel>thought"
_OPENS_THOUGHT += r"|<\|channel\|>analysis<\|message\|>|<\|START_THINKING\|>"
_CLOSES_THOUGHT = r"</think(?:ing)?>|\[/THINK\]|</seed:think>|◁/think▷|<\|end_of_thought\|>|<channel\|>"
_CLOSES_THOUGHT += r"|<\|end\|><\|start\|>assistant<\|channel\|>final<\|message\|>|<\|END_THINKING\|>"
THOUGHT_MARK = re.compile(f"(?P<opens>{_OPENS_THOUGHT})|{_CLOSES_THOUGHT}")


class Unreadable(Exception):
    """No answer can be taken from a response. The message says why."""


class Block(NamedTuple):
    tag: str
    """Empty for text outside any tag. Without its other half, it is "broken" or "unfinished"."""
    text: str


def opens_thought(prompt: str) -> bool:
    return bool(re.search(rf"(?:{_OPENS_THOUGHT})\Z", prompt.rstrip()[-100:]))


def begins_in_thought(attempt: Attempt) -> bool:
    return attempt.opened_thought or opens_thought(prompt_text(attempt.prompt))


def after_thinking(attempt: Attempt) -> int | None:
    """Where the response goes on after its last thought. None where a thought never ends."""
    place = None if begins_in_thought(attempt) else 0
    for mark in THOUGHT_MARK.finditer(attempt.response):
        place = None if mark["opens"] else mark.end()
    return place


def read_blocks(attempt: Attempt) -> list[Block]:
    """A block ends at its own closing tag, and any other tag within it is part of its text."""
    response = attempt.response
    if len(response) > LONGEST_RESPONSE:
        raise Unreadable(
            tr("The response is longer than {response:,} characters.", response=LONGEST_RESPONSE)
        )
    response = THOUGHT_MARK.sub(lambda mark: "<think>" if mark["opens"] else "</think>", response)
    response = _CHAT_MARK.sub("", response)
    # A response that closes a thought which it never opened began inside one.
    before, closing, _ = response.partition("</think>")
    if (closing and "<think>" not in before) or begins_in_thought(attempt):
        response = "<think>" + response.lstrip().removeprefix("<think>")
    tags = list(TAG.finditer(response))
    if len(tags) > MOST_TAGS:
        raise Unreadable(tr("The response holds more than {most_tags} tags.", most_tags=MOST_TAGS))
    blocks, inside, position = [], "", 0
    for tag in tags:
        closes, name = bool(tag[1]), tag[2]
        if inside and not (closes and name == inside):
            continue
        text, position = response[position : tag.start()], tag.end()
        if not closes:
            blocks.append(Block("", text))
        elif inside:
            blocks.append(Block(name, text))
        else:
            blocks.append(Block("broken", text))
        inside = "" if closes else name
    blocks.append(Block({"": "", "think": "unfinished"}.get(inside, "broken"), response[position:]))
    return [block for block in blocks if block.tag or block.text.strip()]


def final_words(blocks: Sequence[Block]) -> Block:
    """The one <answer>, or else the text that follows the last block."""
    if blocks and blocks[-1].tag == "unfinished":
        raise Unreadable(tr("The response's thinking never ends."))
    answers = [block for block in blocks if block.tag == "answer"]
    if len(answers) > 1:
        raise Unreadable(tr("The response gives more than one <answer>."))
    if any(block.tag == "broken" for block in blocks) or any(TAG.search(each.text) for each in answers):
        raise Unreadable(tr("The response's tags are not in pairs."))
    last = answers[0] if answers else blocks[-1] if blocks else Block("", "")
    if last.tag not in ("", "answer") or not last.text.strip():
        raise Unreadable(tr("The response gives no answer."))
    return last


def well_formed_turns(blocks: Sequence[Block]) -> int:
    """Tools' responses part the turns. Each is a thought and then a call or, if it is last, the answer."""
    turns: list[list[Block]] = [[]]
    for block in blocks:
        if block.tag == "tool_response":
            turns.append([])
        else:
            turns[-1].append(block)
    return sum(_is_well_formed(turn, last=turn is turns[-1]) for turn in turns)


def _is_well_formed(turn: Sequence[Block], last: bool) -> bool:
    tags = [block.tag for block in turn]
    return (
        (tags == ["think", "tool_call"] or (last and tags == ["think", "answer"]))
        and bool(turn[1].text.strip())
        and not any(TAG.search(block.text) for block in turn)
    )
