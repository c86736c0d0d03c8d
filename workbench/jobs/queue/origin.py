"""Where a job was asked for, so that it starts alike whichever process starts it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from workbench.system.secrets import hide_tokens

# Not the whole environment, because the queue is a file, and any other variable may hold a secret.
_KEPT = re.compile(
    r"""
    PATH | PYTHON(PATH|HASHSEED|WARNINGS) | (DY)?LD_LIBRARY_PATH
    | (HF|HUGGINGFACE|TRANSFORMERS|TOKENIZERS|ACCELERATE)_\w+
    | (CUDA|CUBLAS|CUDNN|NCCL|HIP|ROCR|HSA|PYTORCH|TORCH|TRITON|MUJOCO|PYOPENGL)_\w+
    | (OMP|KMP|MKL|OPENBLAS|VECLIB|NUMBA)_\w+ | \w+_NUM_THREADS
    | (HTTPS?|ALL|FTP|NO)_PROXY | SSL_CERT_(FILE|DIR) | \w+_CA_BUNDLE
    | \w+_CACHE(_DIR|_HOME)? | TMPDIR | TE?MP
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_NAME = re.compile(r"TOKEN(?!IZER|_PATH)|SECRET|PASS|KEY|AUTH|CREDENTIAL|COOKIE", re.IGNORECASE)
_SWITCH = re.compile(r"|[01]|true|false|yes|no|on|off", re.IGNORECASE)


class Origin(BaseModel, frozen=True):
    folder: str = ""
    variables: dict[str, str] = {}
    withheld: tuple[str, ...] | None = None
    """The names of those that hold a secret. None if `variables` may lack others too."""

    @classmethod
    def here(cls) -> "Origin":
        kept = {name: value for name, value in os.environ.items() if _KEPT.fullmatch(name)}
        withheld = tuple(name for name, value in kept.items() if not _can_be_stored(name, value))
        variables = {name: value for name, value in kept.items() if name not in withheld}
        with suppress(OSError, UnicodeError):
            (folder := str(Path.cwd())).encode()
            return cls(folder=folder, variables=variables, withheld=withheld)
        return cls(variables=variables, withheld=withheld)

    def environment(self) -> dict[str, str | None]:
        """The changes to this process's variables. None removes one that the asker did not have."""
        if self.withheld is None:
            return dict(self.variables)
        unwanted = [name for name in os.environ if _KEPT.fullmatch(name) and name not in self.withheld]
        return {**dict.fromkeys(unwanted), **self.variables}

    def lost(self) -> list[str]:
        """The withheld variables that this process cannot supply either."""
        return [name for name in self.withheld or () if name not in os.environ]


def _can_be_stored(name: str, value: str) -> bool:
    is_address = "://" in value or name.upper().endswith(("_PROXY", "_ENDPOINT"))
    if (is_address and re.search(r"[@?]", value)) or hide_tokens(value) != value:
        return False
    return value.isprintable() and (not _SECRET_NAME.search(name) or bool(_SWITCH.fullmatch(value)))
