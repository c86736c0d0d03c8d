"""The tags in which an agent writes: a response as blocks, its final answer, and its well-formed turns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.system.translation import tr

LONGEST_RESPONSE = 100_000
"""In characters. A longer response has no answer."""
MOST_TAGS = 400
"""Enough for more than sixty turns. A response with more has no answer."""

TAG = re.compile(r"<(/?)(think|tool_call|tool_response|answer)>")
# What a chat template puts between turns.
_CHAT_MARK = re.compile(r"<\|im_start\|>(?:system|user|assistant|tool)?|<\|im_end\|>|<\|endoftext\|>")


class Unreadable(Exception):
    """No answer can be taken from a response. The message says why."""


class Block(NamedTuple):
    tag: str
    """Empty for text outside any tag, and "broken" for a tag that lacks its other half."""
    text: str


def read_blocks(response: str) -> list[Block]:
    """A block ends at its own closing tag, and any other tag within it is part of its text."""
    if len(response) > LONGEST_RESPONSE:
        raise Unreadable(
            tr("The response is longer than {response:,} characters.", response=LONGEST_RESPONSE)
        )
    response = _CHAT_MARK.sub("", response)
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
        elif inside or (name == "think" and not blocks):  # Some templates open the thought in the prompt.
            blocks.append(Block(name, text))
        else:
            blocks.append(Block("broken", text))
        inside = "" if closes else name
    blocks.append(Block("broken" if inside else "", response[position:]))
    return [block for block in blocks if block.tag or block.text.strip()]


def final_words(blocks: Sequence[Block]) -> Block:
    """The one <answer>, or else the text that follows the last block."""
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
