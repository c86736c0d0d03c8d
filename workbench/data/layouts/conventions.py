"""What a file's first rows show about whole columns: how golds name options, and what labels mean."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.options import gold_notations, read_options
from workbench.data.rows import Kind
from workbench.data.source import Record
from workbench.data.splits import is_training, split_named
from workbench.system.translation import joined, tr

_BAD = ("false", "bad", "no", "0", "-1", "undesirable", "rejected", "down", "thumbs_down", "incorrect", "差")
_GOOD = ("true", "good", "yes", "1", "desirable", "chosen", "up", "thumbs_up", "correct", "好")
# A spreadsheet saves TRUE and FALSE in its own language.
_SPELLINGS = {
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar", "falskt", "fałsz", "ложь"), "false"),
    **dict.fromkeys(
        ("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "prawda", "истина"), "true"
    ),
    **dict.fromkeys(("n/a", "#n/a", "na", "nan", "null", "-", "?"), ""),
    "是": "yes",
    "否": "no",
    "+1": "1",
    **dict.fromkeys(("👍", "thumbsup", "thumb_up", "upvote"), "thumbs_up"),
    **dict.fromkeys(("👎", "thumbsdown", "thumb_down", "downvote"), "thumbs_down"),
}
# These may also name a text's class, so they count only in a column that is known to judge answers.
_PRAISE = "y t + positive pos like liked helpful accepted accept approved pass right ✅ ✓ ✔ 赞 好评 正确"
_BLAME = "n f negative neg dislike disliked unhelpful not_helpful reject fail wrong ❌ ✗ ✘ 踩 坏 差评 错误"
_EMOJI_STYLES = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")
_LONGEST_SPLIT_NAME = 12


class Layout(NamedTuple):
    columns: dict[str, str]  # role -> column
    notation: str  # how a gold names one of its question's options
    doubt: str = ""


def is_bad(cells: Cells) -> bool:
    return read_label(cells) in _BAD


def is_good(cells: Cells) -> bool:
    """Raises LeftOut where the label is neither good nor bad."""
    if not (label := read_label(cells)) or label == "neutral":
        raise LeftOut(tr("no label"), tr("it is labelled neither good nor bad"))
    if (verdict := verdict_of(label)) is None:
        raise cells.wrong(
            "label", "should say good or bad, such as true or 0, but holds '{label}'", label=label[:40]
        )
    return verdict


def verdict_of(label: str) -> bool | None:
    """Whether a label means good, or None if it means neither good nor bad."""
    if label in (*_BAD, *_BLAME.split()):
        return False
    return True if label in (*_GOOD, *_PRAISE.split()) else None


def scale_of_labels(columns: Mapping[str, str], sample: Sequence[Record]) -> list[str]:
    """The labels, if they are points on a scale. One star is no praise, and neither is 0 blame beside -1."""
    labels = {read_label(Cells(record, columns)) for record in sample if not record.error}
    numbers = {label for label in labels if re.fullmatch(r"-?\d+([.,]\d+)?", label)}
    return [] if numbers <= {"0", "1"} or numbers <= {"-1", "1"} else sorted(numbers)


def read_label(cells: Cells) -> str:
    label = _EMOJI_STYLES.sub("", cells.prose("label")).strip().lower().removesuffix(".0")
    label = re.sub(r"(?<=[a-z])[ -](?=[a-z])", "_", label)
    return _SPELLINGS.get(label, label)


def settle(
    columns: Mapping[str, str], sample: Sequence[Record], corrections: Mapping[str, str], kind: Kind = "text"
) -> Layout:
    """A guessed column loses its role if its values do not fit it, unless the rows are nothing without it."""
    rows = [Cells(record, columns) for record in sample if not record.error]
    unfit = {"label": kind != "feedback" and not _are_verdicts(rows), "split": _are_other_names(rows)}
    kept = {role: name for role, name in columns.items() if role in corrections or not unfit.get(role)}
    if "split" not in kept and "split" not in corrections:
        kept |= _split_by_values(sample, kept)
    questions, role = [], "answer" if "answer" in columns else "completion"
    for cells in rows if "options" in columns else ():
        with suppress(LeftOut):
            if not cells.lacks(role) and (options := read_options(cells)).texts:
                gold = cells.value(role, "text")
                questions += [
                    (each, options) for each in (cells.golds(role) if type(gold) is not int else [gold])
                ]
    notation, *others = gold_notations(questions)
    if not others:
        return Layout(kept, notation)
    doubt = tr(
        "Column '{name}' is read as {notation}, but it could be {others}. Letters leave no doubt.",
        name=columns[role],
        notation=tr(notation),
        others=joined(" / ", map(tr, others)),
    )
    return Layout(kept, notation, doubt)


def _are_verdicts(rows: Sequence[Cells]) -> bool:
    """Whether the labels judge the answers, rather than name classes."""
    labels = set(map(read_label, rows)) - {""}
    if not labels <= {*_GOOD, *_BAD} or {"-1", "0"} <= labels:
        return False
    if not labels <= {"0", "1", "yes", "no"}:
        return True
    # Beside one-word answers such as "negative", such labels are the same classes again.
    answers = {
        (read_label(cells), str(cells.value(role, "text")))
        for cells in rows
        for role in ("completion", "answer")
        if not cells.lacks(role)
    }
    return not answers or len(answers) > len(labels) or any(len(text.split()) > 1 for _, text in answers)


def _are_other_names(rows: Sequence[Cells]) -> bool:
    """A column such as `subset` more often names a topic than a split."""
    names = {cells.prose("split") for cells in rows if not cells.name("split").endswith("split")} - {""}
    return bool(names) and not any(is_training(name) or split_named(name) for name in names)


def _split_by_values(sample: Sequence[Record], taken: Mapping[str, str]) -> dict[str, str]:
    """A column of any name that says "train" of some rows, and only "test" or the like of the others."""
    for column, first in sample[0].fields.items() if sample else ():
        if column in taken.values() or not isinstance(first, str) or len(first) > _LONGEST_SPLIT_NAME:
            continue
        names = {str(record.fields.get(column) or "").strip() for record in sample} - {""}
        are_splits = all(name.isalpha() and (is_training(name) or split_named(name)) for name in names)
        if are_splits and any(map(is_training, names)):
            return {"split": column}
    return {}
