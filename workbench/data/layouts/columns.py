"""Guessing which column plays which role, and applying the user's corrections."""

import re
from collections.abc import Iterable, Mapping, Sequence

from workbench.data.rows import Kind
from workbench.system.errors import InputError, suggest

_PROMPT = ("prompt", "instruction", "question", "query", "problem", "prompts", "input", "context", "user")
_PROMPT_ZH = ("提示", "指令", "问题", "输入")
_MESSAGES = ("messages", "conversations", "conversation", "chat", "dialogue", "dialog", "对话")
_TEXT = ("text", "content", "sentence", "review", "document", "body", "文本", "内容")
_COMPLETION = ("completion", "output", "response", "answer", "reply", "target", "solution", "assistant")
_CONTEXT = {
    "input": ("input", "context", "输入"),
    "system": ("system", "systemprompt"),
    "history": ("history",),
}

# For each kind, its roles and the names that they go by, likeliest first. A column goes to the first
# role that claims it: `input` is the prompt when it stands alone, and Alpaca's input beside `instruction`.
ROLES: dict[Kind, dict[str, tuple[str, ...]]] = {
    "text": {
        "prompt": (*_PROMPT, *_PROMPT_ZH),
        "completion": (*_COMPLETION, "回答", "答案", "输出"),
        "chosen": ("chosen",),  # the better half of a preference pair
        "messages": _MESSAGES,
        "text": _TEXT,
        **_CONTEXT,
    },
    "prompt": {"prompt": (*_PROMPT, *_PROMPT_ZH, *_MESSAGES, *_TEXT, "chosen"), **_CONTEXT},
    "preference": {
        "prompt": (*_PROMPT, *_PROMPT_ZH, *_MESSAGES),
        "chosen": ("chosen", "chosenresponse", "responsechosen", "preferred", "accepted", "better", "good"),
        "rejected": ("rejected", "rejectedresponse", "responserejected", "dispreferred", "worse", "bad"),
        **_CONTEXT,
    },
    "qa": {
        "prompt": (*_PROMPT, *_PROMPT_ZH, *_MESSAGES, "text"),
        "answer": (
            "groundtruth",
            "answer",
            "answers",
            "goldenanswers",
            "target",
            "solution",
            "output",
            "答案",
        ),
        "completion": ("completion", "solution", "rationale", "response", "answer"),
        **_CONTEXT,
    },
    "code": {
        "prompt": (*_PROMPT, *_PROMPT_ZH, *_MESSAGES, "text", "description", "task"),
        "tests": ("tests", "testlist", "test", "unittests", "testcases", "assertions", "inputoutput"),
        "completion": (
            "completion",
            "code",
            "solution",
            "canonicalsolution",
            "solutions",
            "output",
            "response",
        ),
        "setup": ("setup", "testsetupcode", "testimports"),
        "entry_point": ("entrypoint", "fnname"),
        **_CONTEXT,
        "input": (*_CONTEXT["input"], "startercode"),
    },
}

# Any one of a kind's sets of roles is enough, and the first complete one is used.
_ENOUGH: dict[Kind, tuple[tuple[str, ...], ...]] = {
    "text": (("prompt", "completion"), ("chosen",), ("messages",), ("text",)),
    "prompt": (("prompt",),),
    "preference": (("chosen", "rejected"),),
    "qa": (("prompt", "answer"),),
    "code": (("prompt", "tests"),),
}
_KNOWN = {name for roles in ROLES.values() for names in roles.values() for name in names}


def plain_name(column: str) -> str:
    """A column's name without what people vary: case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", column).casefold()


def is_known_name(column: str) -> bool:
    return plain_name(column) in _KNOWN


def guess_columns(kind: Kind, columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """Role -> column, for the roles that could be filled. It may not be enough: see `missing_roles`."""
    by_name = {plain_name(column): column for column in reversed(columns)}
    found = {}
    for role, wanted in corrections.items():
        setting = f"task.columns.{role}"
        if role not in ROLES[kind]:
            raise InputError(
                "{kind} data has no role '{role}'. {hint}",
                setting,
                kind=kind,
                role=role,
                hint=suggest(role, ROLES[kind]),
            )
        if wanted:
            column = wanted if wanted in columns else by_name.get(plain_name(wanted))
            if column is None:
                raise InputError(
                    "There is no column '{wanted}'. {hint}",
                    setting,
                    wanted=wanted,
                    hint=suggest(wanted, columns),
                )
            found[role] = column
    for role, names in ROLES[kind].items():
        free = (by_name[name] for name in names if name in by_name and by_name[name] not in found.values())
        if role not in corrections and (column := next(free, None)):
            found[role] = column
    if len(columns) == 1 and not found and not corrections and kind in ("text", "prompt"):
        found[kind] = columns[0]
    return _one_text_layout(found, corrections) if kind == "text" else found


def _one_text_layout(found: dict[str, str], corrections: Mapping[str, str]) -> dict[str, str]:
    """A set may hold the same text in several layouts. Keep the user's, or else the most informative."""
    complete = [roles for roles in _ENOUGH["text"] if all(role in found for role in roles)]
    complete.sort(key=lambda roles: not any(corrections.get(role) for role in roles))
    if not complete:
        return found
    layout = complete[0][0]
    if layout == "chosen" and "messages" in found:  # ShareGPT keeps a pair's prompt there
        found = {"prompt": found["messages"]} | found
    also = {"messages": ("system",), "text": ()}.get(layout, ("prompt", *_CONTEXT))
    return {role: column for role, column in found.items() if role in complete[0] + also}


def missing_roles(kind: Kind, mapping: Iterable[str]) -> list[str]:
    """The roles still to fill, for the layout that is nearest to complete."""
    filled = set(mapping)
    nearest = max(
        _ENOUGH[kind], key=lambda roles: (filled >= set(roles), len(filled & set(roles)), roles == ("text",))
    )
    return [role for role in nearest if role not in filled]


def guess_kind(columns: Sequence[str]) -> Kind:
    """The most specific kind that these columns can supply."""
    kinds: tuple[Kind, ...] = ("preference", "code", "text", "qa", "prompt")
    return next((kind for kind in kinds if not missing_roles(kind, guess_columns(kind, columns, {}))), "text")
