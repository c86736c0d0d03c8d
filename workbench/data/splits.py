"""Telling a dataset's training part from its validation and test parts, by their names."""

import re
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
