"""Keeping access tokens out of runs and logs, which people share."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TextIO

_HIDDEN = "[token hidden]"
_SHORTEST = 12
_SECRET_VARIABLE = re.compile(r"(^|_)(TOKEN|SECRET|PASSWORD|(API|ACCESS|SECRET)_?KEY)$", re.IGNORECASE)
_KEYS = (
    r"(?:hf|api_org)_[A-Za-z0-9]{30,}",  # Hugging Face
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    r"sk-(?=[\w-]*\d)[\w-]{32,}",
)
_SHAPES = (
    # In JSON, the line break before a word ends in a letter.
    rf"(?:\b|(?<=\\[nrt]))(?:{'|'.join(_KEYS)})",
    r"(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{16,}",
    r'(?<=://)[^\s/:@"\\]{1,200}:[^\s/@"\\]{1,500}(?=@)',  # user:password in an address
    r"(?<=[?&_]token=)[\w.~%-]{12,}",
)


def hide_tokens(text: str) -> str:
    """The text without anything shaped like a token, and without the secrets in this process's variables."""
    secrets = [value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]
    hidden = _pattern(tuple(value for value in secrets if len(value) >= _SHORTEST)).sub(_HIDDEN, text)
    return text if hidden == text else hidden  # Text with nothing to hide keeps its template.


@lru_cache(1)
def _pattern(secrets: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join([*map(re.escape, secrets), *_SHAPES]))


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
