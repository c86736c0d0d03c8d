"""Guessing which column plays which role, and applying the user's corrections."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from string import ascii_lowercase

from workbench.data.layouts.hints import hinted_roles
from workbench.data.rows import Kind
from workbench.system.errors import InputError, suggest


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


_PROMPT = _names(
    "prompt instruction question query problem prompts questionstem input context user 提示 指令 问题 输入"
)
_MESSAGES = _names("messages conversations conversation chat dialogue dialog 对话")
_TEXT = _names("text content sentence review document body 文本 内容")
_CHOSEN = _names("chosen chosenresponse responsechosen preferred preferredoutput accepted better good")
_REJECTED = _names("rejected rejectedresponse responserejected dispreferred nonpreferredoutput worse bad")
_COMPLETION = _names("completion output response answer reply target solution assistant 回答 答案 输出")
_CONTEXT = {
    "input": _names("input context question query 输入"),
    "system": _names("system systemprompt"),
    "history": ("history",),
}
# These add to a row and never make one, so they do not show where a table's header is.
_BESIDE = {
    "passage": _names(
        "passage story body article paragraph context contexts passages paragraphs document documents "
        "background premise scenario narrative situation support evidence table sentence review content text "
        "文章 材料 背景"
    ),
    "options": _names("options choices answerchoices answeroptions endings alternatives 选项"),
    "tools": _names("tools functions"),
    "split": _names("split datasplit datasetsplit set subset partition fold"),
}
_LABEL = {"label": _names("label ktotag isgood desirable thumbsup rating feedback")}

# For each kind, its roles and the names that they go by, likeliest first. A column goes to the first
# role that claims it: `input` is the prompt when it stands alone, and Alpaca's input beside `instruction`.
ROLES: dict[Kind, dict[str, tuple[str, ...]]] = {
    "text": {
        "prompt": _PROMPT,
        "completion": _COMPLETION,
        "chosen": ("chosen",),  # the better half of a preference pair
        "messages": _MESSAGES,
        "text": _TEXT,
        **_CONTEXT,
        "label": (*_LABEL["label"], "iscorrect"),
        **_BESIDE,
    },
    "prompt": {"prompt": (*_PROMPT, *_MESSAGES, *_TEXT, "chosen"), **_CONTEXT, **_BESIDE},
    "preference": {
        "prompt": (*_PROMPT, *_MESSAGES),
        "chosen": _CHOSEN,
        "rejected": _REJECTED,
        **_CONTEXT,
        **_BESIDE,
    },
    "feedback": {
        "prompt": _PROMPT,
        "completion": _COMPLETION,
        "messages": _MESSAGES,
        "label": _LABEL["label"],
        "chosen": _CHOSEN,  # a pair is one good answer and one bad
        "rejected": _REJECTED,
        **_CONTEXT,
        **_BESIDE,
    },
    "qa": {
        "prompt": (*_PROMPT, *_MESSAGES, "text", "sentence", "ctx", "goal"),
        # A final answer outranks a worked solution.
        "answer": _names(
            "groundtruth rewardmodel finalanswer finaldecision answervalue expectedanswer correctanswer "
            "goldanswer shortanswer answerkey answer answers goldenanswers gold answerindex answeridx "
            "correctoption target solution output 答案"
        ),
        "completion": _names(
            "completion solution answercot rationale response answer reasoning explanation longanswer"
        ),
        **_CONTEXT,
        **_LABEL,
        **_BESIDE,
    },
    "code": {
        "prompt": (*_PROMPT, *_MESSAGES, "text", "description", "task"),
        "tests": _names("tests testlist test unittests testcases assertions inputoutput inputs"),
        "outputs": _names("outputs expectedoutputs"),  # where the tests' column holds only their inputs
        "completion": _names("completion code solution canonicalsolution solutions output response"),
        "setup": _names("setup testsetupcode testimports"),
        "entry_point": _names("entrypoint fnname"),
        **_CONTEXT,
        "input": _names("startercode input context 输入"),
        "split": _BESIDE["split"],
    },
}

# Any one of a kind's sets of roles is enough, and the first complete one is used.
_ENOUGH: dict[Kind, tuple[tuple[str, ...], ...]] = {
    "text": (("prompt", "completion"), ("chosen",), ("messages",), ("text",)),
    "prompt": (("prompt",),),
    "preference": (("chosen", "rejected"),),
    "feedback": (("prompt", "completion", "label"), ("messages", "label"), ("chosen", "rejected")),
    "qa": (("prompt", "answer"),),
    "code": (("prompt", "tests"),),
}
_KNOWN = {
    name
    for roles in ROLES.values()
    for role, names in roles.items()
    for name in names
    if role not in _BESIDE | _LABEL
}
_FIRST_OPTION = re.compile(r"(?:option|opt|op|choice|ending|sol|选项)[a01]|a|answer[a0]")
# Plain names for a verdict on an answer, the surest first. Its values are checked too.
_VERDICTS = (
    r"label|ktotag|(is)?(good|desirable|correct|helpful|liked|approved|accepted|chosen|preferred)",
    r"(?!.*(id|text|comment|reason|date|time)$).*(thumb|vote|verdict|feedback|label|rating|评价|标签|反馈).*",
    r"score|reward|like|quality",
)
# Where such a column holds true, the answer is bad.
_COMPLAINT = re.compile(r"(?!.*(up|good|positive)).*(down|bad|negative|dislike|unhelpful|incorrect)")
_PAIR = ("chosen", "rejected")
_PICKED_OPTION = _names("label correct cop key")


@lru_cache(4096)
def plain_name(column: str) -> str:
    """A column's name without what people vary: case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", column).casefold()


def is_known_name(column: str) -> bool:
    return plain_name(column) in _KNOWN


def option_columns(first: str, columns: Iterable[str]) -> dict[str, str]:
    """Label -> column, where each option has a column, as in A, B, C or option1, option2. Else empty."""
    if not _FIRST_OPTION.fullmatch(name := plain_name(first)):
        return {}
    by_name, stem = {plain_name(column): column for column in columns}, name[:-1]
    labels = ascii_lowercase if name.endswith("a") else map(str, range(int(name[-1]), 26))
    found = {label: by_name[stem + label] for label in takewhile(lambda end: stem + end in by_name, labels)}
    return found if len(found) > 1 else {}


def guess_columns(kind: Kind, columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """Role -> column, for the roles that could be filled. It may not be enough: see `missing_roles`.

    Corrections may name the roles of other kinds, since the stages of a pipeline share them.
    """
    if kind == "feedback":
        return _feedback_columns(columns, corrections)
    if kind == "text" and "answer" in corrections:
        corrections = {"completion": corrections["answer"], **corrections}
    named = _corrected(kind, columns, corrections)
    found = {role: column for role, column in named.items() if role in ROLES[kind]}
    by_name = {plain_name(column): column for column in reversed(columns)}

    def claim(role: str, candidates: Iterable[str | None]) -> None:
        free = (name for name in candidates if name and name not in (*found.values(), *named.values()))
        if role in ROLES[kind] and role not in corrections and role not in found and (name := next(free, "")):
            found[role] = name

    hinted = hinted_roles(columns)
    if kind == "text" and not missing_roles(
        "preference", pair := guess_columns("preference", columns, named)
    ):
        named["rejected"] = pair["rejected"]  # it is never imitated, whatever it is called
        claim("chosen", [pair["chosen"]])
    for role, names in ROLES[kind].items():
        if role not in _BESIDE | _LABEL:
            claim(role, map(by_name.get, names))
    if kind != "code":
        claim("options", map(by_name.get, _BESIDE["options"]))
    if "options" in found or (kind != "preference" and "prompt" in found):
        claim("options", (column for column in columns if option_columns(column, columns)))
        claim("answer", map(by_name.get, _PICKED_OPTION if "options" in found else ()))
    if missing_roles(kind, found) or "chosen" in found:
        for role, column in hinted.items():
            if kind != "text" or role != "chosen":
                claim("answer" if (kind, role) == ("qa", "completion") else role, [column])
    if len(columns) == 1 and not found and not corrections and kind in ("text", "prompt"):
        found[kind] = columns[0]
    if kind == "text":
        found = _one_text_layout(found, corrections)
    # Beside a bare prompt, a column of plain text may well be the answer.
    passages = [name for name in _BESIDE["passage"] if kind != "prompt" or name not in ("text", "content")]
    claim("passage", map(by_name.get, passages if "prompt" in found else ()))
    for role in ("split",) if "text" in found else ("label", "tools", "split"):
        claim(role, map(by_name.get, ROLES[kind].get(role, ())))
    return found


def verdict_columns(columns: Iterable[str]) -> Iterator[str]:
    """Those whose names could be of a good or bad label, the surest first."""
    named = [column for column in columns if not _COMPLAINT.match(plain_name(column))]
    return (column for pattern in _VERDICTS for column in named if re.fullmatch(pattern, plain_name(column)))


def _feedback_columns(columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """Text to imitate and a verdict on it, or else a preference pair."""
    named = _corrected("feedback", columns, corrections)
    free = [column for column in columns if column not in named.values() and "label" not in corrections]
    label = named.get("label") or next(verdict_columns(free), "")
    others = [column for column in columns if column != label]
    found = guess_columns("text", others, {**corrections, "label": "", "chosen": "", "text": ""})
    found |= {"label": label} if label else {}
    pair = guess_columns("preference", columns, corrections)
    is_pair = not missing_roles("preference", pair) and not {"label", "completion"} & named.keys()
    has_usual_names = all(plain_name(pair.get(role, "")) in ROLES["preference"][role] for role in _PAIR)
    is_plainly_a_pair = has_usual_names or not named.keys().isdisjoint(_PAIR)
    return pair if is_pair and (is_plainly_a_pair or missing_roles("feedback", found)) else found


def _corrected(kind: Kind, columns: Sequence[str], corrections: Mapping[str, str]) -> dict[str, str]:
    by_name = {plain_name(column): column for column in reversed(columns)}
    found = {}
    for role, wanted in corrections.items():
        setting = f"task.columns.{role}"
        if not any(role in roles for roles in ROLES.values()):
            hint = suggest(role, ROLES[kind])
            raise InputError(
                "{kind} data has no role '{role}'. {hint}", setting, kind=kind, role=role, hint=hint
            )
        if wanted:
            column = wanted if wanted in columns else by_name.get(plain_name(wanted))
            if column is None:
                hint = suggest(wanted, columns)
                raise InputError("There is no column '{wanted}'. {hint}", setting, wanted=wanted, hint=hint)
            found[role] = column
    return found


def _one_text_layout(found: dict[str, str], corrections: Mapping[str, str]) -> dict[str, str]:
    """A set may hold the same text in several layouts. Keep the user's, or else the most informative."""
    complete = [roles for roles in _ENOUGH["text"] if all(role in found for role in roles)]
    complete.sort(key=lambda roles: [not corrections.get(role) for role in (roles[-1], roles[0])])
    if not complete:
        return found
    layout = complete[0][0]
    if layout == "chosen" and "messages" in found:  # ShareGPT keeps a pair's prompt there
        found = {"prompt": found["messages"]} | found
    asked = ("prompt", *_CONTEXT, "passage", "options", "tools")
    also = {"messages": ("system", "tools"), "text": ()}.get(layout, asked)
    return {role: name for role, name in found.items() if role in (*complete[0], *also, "label", "split")}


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
