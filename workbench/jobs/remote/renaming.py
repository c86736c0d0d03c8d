"""Putting one machine's paths in place of the other's, in a run's settings and notes."""

import json
import re
from collections.abc import Mapping


class Renaming:
    def __init__(self, paths: Mapping[str, str]) -> None:
        self.paths = dict(paths)
        self._quoted = {_quoted(old): _quoted(new) for old, new in paths.items()}
        choices = b"|".join(map(re.escape, sorted(self._quoted, key=len, reverse=True)))
        self._pattern = re.compile(rb"(?<![\w/.-])(?:%b)(?![\w-]|\.\w)" % choices)

    def reversed(self) -> "Renaming":
        return Renaming({new: old for old, new in self.paths.items()})

    def concerns(self, name: str) -> bool:
        return bool(self.paths) and name.endswith((".json", ".toml"))

    def apply(self, content: bytes) -> bytes:
        return self._pattern.sub(lambda found: self._quoted[found[0]], content) if self.paths else content


def _quoted(path: str) -> bytes:
    """As JSON and TOML both write it within quotes."""
    return json.dumps(path, ensure_ascii=False)[1:-1].encode()
