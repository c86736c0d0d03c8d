"""Keeping access tokens, keys and passwords out of runs and logs, which people share."""

import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TextIO

HIDDEN = "[token hidden]"
_SHORTEST_KNOWN = 4
_LABEL = (
    r"pass(?:word|wd|phrase)|(?:api|access|secret|private|licen[cs]e|subscription)[_ -]?key"
    r"|(?:api|access|auth|bearer|bot|hf|hub|refresh|session)[_ -]?token|(?:api|app|client)[_ -]?secret"
)
_SECRET_NAME = re.compile(rf"(?:{_LABEL})$|^(?:token|secret|pwd|auth|authorization|credentials?)$", re.I)
_MAY_NAME_A_SECRET = re.compile(r"(?:key|token|secret|pass|pwd|credentials?)$", re.I)
_RANDOM = re.compile(r"(?=.*\d[A-Za-z])(?=.*[A-Za-z]\d)[^\s<>/]{12,}")
_SECRET_VARIABLE = re.compile(rf"(?:{_LABEL}|(?:^|_)(?:TOKEN|SECRET))$|_KEY$", re.I)
_NO_WORD = re.compile(r".{12,}|(?=.*\d).{8,}", re.S)
"""A variable that holds a short word, such as `true`, would hide that word everywhere."""
_KEYS = (
    r"(?:hf|api_org)_[A-Za-z0-9]{30,}",  # Hugging Face
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    r"sk-(?=[\w-]*\d)[\w-]{32,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abprs]-[\w-]{20,}",  # AWS, Google, Slack
)
_SHAPES = (
    # In JSON, the line break before a word ends in a letter.
    rf"(?:\b|(?<=\\[nrt]))(?:{'|'.join(_KEYS)})",
    r"(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{16,}",
    r'(?<=://)[^\s/:@"\\]{1,200}:[^\s/@"\\]{1,500}(?=@)',  # user:password in an address
    r"(?<=[?&_]token=)[\w.~%-]{12,}",
)
_VALUE = r"""[^\s"'\\,;()\[\]{}<>$]"""
# A value with a digit after a label, as in `password: hunter22`. One with none is more likely a word or code.
_LABELLED = re.compile(
    rf"""((?:{_LABEL})\\?["']?(?: ?[:=] ?| is | )\\?["']?)(?={_VALUE}*\d){_VALUE}{{6,}}""", re.I
)

_known: set[str] = set()
listeners: list[Callable[[str], None]] = []
"""Each is told of every secret that is remembered."""


def is_secret_argument(name: str, value: str) -> bool:
    """By its name. Between `sort_key` and `wandb_key`, or `eos_token` and `lab_token`, the value decides."""
    return bool(_SECRET_NAME.search(name) or (_MAY_NAME_A_SECRET.search(name) and _RANDOM.fullmatch(value)))


def remember_secret(value: str) -> None:
    """From now on, this process hides the value wherever it appears."""
    if len(value) >= _SHORTEST_KNOWN and value not in _known:
        _known.add(value)
        for listener in listeners:
            listener(value)


def hide_tokens(text: str) -> str:
    """The text without anything shaped or labelled like a secret, and without this process's own secrets."""
    variables = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name))
    secrets = frozenset({*_known, *(value for value in variables if _NO_WORD.fullmatch(value))})
    hidden = _LABELLED.sub(rf"\1{HIDDEN}", _pattern(secrets).sub(HIDDEN, text))
    return text if hidden == text else hidden  # Text with nothing to hide keeps its template.


@lru_cache(1)
def _pattern(secrets: frozenset[str]) -> re.Pattern[str]:
    longest_first = sorted(secrets, key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, longest_first), *_SHAPES]))


class HidingStream:
    """Stands in for stdout or stderr, to hide the tokens in what libraries and users' code print."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(hide_tokens(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
