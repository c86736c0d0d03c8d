"""The experiments that `workbench new` prints."""

import io
import tomllib
from contextlib import redirect_stdout

from workbench.cli import main


def recommended(env, algorithm, changes=None):
    sets = [word for key, value in (changes or {}).items() for word in ("--set", f"{key}={value}")]
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["new", "--env", env, "--algorithm", algorithm, *sets]) == 0
    return tomllib.loads(printed.getvalue())
