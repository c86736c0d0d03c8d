"""TOML from anyone, parsed within limits on size and nesting."""

import re
import tomllib
from typing import Any

from workbench.system.nesting import is_deeper_than
from workbench.system.translation import tr

LARGEST_FILE = 4 << 20
DEEPEST = 32

# tomllib's time and memory grow with the square of a dotted key's length, so one is looked for first.
_LONG_KEY = re.compile(
    rf"""(?:^|[{{,\[])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{2 * DEEPEST}}}""",
    re.MULTILINE,
)
# Text pasted from a web page brings spaces that TOML does not allow. Inside strings they are the user's own.
_STRING_OR_ODD_SPACE = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#[^\n]*+'''
    r"|(?P<space>[\xa0\u2000-\u200a\u202f\u205f\u3000])|(?P<unseen>[\u200b-\u200f\u2060\ufeff\xad])",
    re.DOTALL,
)


class TomlError(ValueError):
    """Its message is a clause that says what is wrong."""


def parse_toml(text: str) -> dict[str, Any]:
    too_deep = TomlError(tr("it is nested more than {deepest} levels deep", deepest=DEEPEST))
    if not text.isascii():
        text = _STRING_OR_ODD_SPACE.sub(lambda m: " " if m["space"] else "" if m["unseen"] else m[0], text)
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        raise TomlError(str(error)) from None
    except ValueError:
        raise TomlError(tr("a number has thousands of digits")) from None
    if is_deeper_than(DEEPEST, document):
        raise too_deep
    return document
