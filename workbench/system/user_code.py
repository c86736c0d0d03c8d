"""Importing the Python module that a user names for an environment or a reward."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from workbench.system import code_guard
from workbench.system.errors import InputError


def import_user_module(name: str, setting: str) -> ModuleType:
    """Import `package.module`, also looking in the working folder, or `path/to/file.py`."""
    code_guard.require_consent(name)
    file = Path(name).expanduser().resolve() if name.endswith(".py") else None
    if file and not file.is_file():
        raise InputError("There is no file {file}. Check the path.", setting, file=file)
    # Last on the path, so that a stray `random.py` beside it shadows nothing.
    if (folder := str(file.parent if file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(file.stem if file else name)
    except Exception as error:
        raise InputError(
            "Importing '{name}' failed with {kind}: {error}. Fix the module, install what it needs, or "
            "give the path of its .py file.",
            setting,
            name=name,
            kind=type(error).__name__,
            error=error,
        ) from error
    if file and Path(module.__file__ or "").resolve() != file:
        raise InputError(
            "Another module is already called '{name}'. Rename {file}.",
            setting,
            name=file.stem,
            file=file.name,
        )
    return module


def names_code(environment: str) -> bool:
    """Whether making this environment imports a module, which only the user's own choice may set off."""
    return ":" in environment
