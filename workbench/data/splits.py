"""Telling a dataset's training part from its validation and test parts, by their names."""

import re
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from workbench.data.rows import SplitName

_TRAINING = re.compile(r"train(ing)?(set|data)?|训练集?")
_HELD_OUT: dict[SplitName, re.Pattern[str]] = {
    "test": re.compile(r"((dev|mini)?test(ing)?|h[eo]ldout)(set|data|mini|dev)?|测试集?"),
    "validation": re.compile(r"(val|valid|validation|dev|eval|evaluation)(set|data)?|验证集?"),
}


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", name)).casefold()
    spaced = re.sub("(训练|测试|验证)(?:集|数据)", r" \1 ", spaced)  # Chinese has no spaces.
    return re.split(r"[\W_\d]+", re.sub(r"(?<=h[eo]ld)[\W_]out", "out", spaced))


def is_training(name: str) -> bool:
    return any(map(_TRAINING.fullmatch, _words(name)))


def split_named(name: str) -> SplitName:
    """Of a file's path, a hub split or a cell. The last word counts: `train_test/test.csv` is a test."""
    for word in reversed(_words(name)):
        if _TRAINING.fullmatch(word):
            break
        for split, pattern in _HELD_OUT.items():
            if pattern.fullmatch(word):
                return split
    return ""


def split_marked(fields: Mapping[str, Any]) -> SplitName:
    """Of a row without a split column: by a flag such as `is_test`, or by verl's `extra_info.split`."""
    for name, value in fields.items():
        if isinstance(value, dict) and isinstance(value.get("split"), str):
            return split_named(value["split"])
        if name[:2].lower() == "is" and len(words := _words(name)) == 2 and words[0] == "is":
            flag = str(value).strip().lower()
            if is_training(words[1]) and flag in ("false", "0", "no"):
                return "test"
            if flag in ("true", "1", "yes") and (split := split_named(words[1])):
                return split
    return ""
