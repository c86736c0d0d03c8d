"""Compiling a function from its annotations, and keeping the result on disk."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import event

from workbench.control.envs.spaces import Array
from workbench.system.locations import cache_folder
from workbench.system.translation import marked

Floats = Annotated[Array, types.float32[::1]]
Floats2 = Annotated[Array, types.float32[:, ::1]]
Floats3 = Annotated[Array, types.float32[:, :, ::1]]
Doubles = Annotated[Array, types.float64[::1]]
Doubles2 = Annotated[Array, types.float64[:, ::1]]
Integers = Annotated[Array, types.int64[::1]]
Integers2 = Annotated[Array, types.int64[:, ::1]]
Words2 = Annotated[Array, types.uint64[:, ::1]]
Flags = Annotated[Array, types.boolean[::1]]
Flags2 = Annotated[Array, types.boolean[:, ::1]]

ZERO = cast(int, np.int64(0))
"""For a literal 0, numba would compile a second copy of the function that it is passed to."""

F = TypeVar("F", bound=Callable[..., Any])

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_REORDERING = {"contract", "reassoc", "nsz", "arcp"}
"""What sums need to use SIMD. NaN and infinity keep their meaning, so that divergence still shows."""
# numba would not notice that a kernel's callee in another file has changed.
_VERSION = zlib.crc32(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))


def kernel(function: F) -> F:
    """Compile it now for the annotated types, or load it from the cache."""
    signature = _signature(function)
    # The cache cannot be written, the disk is full, or a file in it is damaged.
    with suppress(RuntimeError, OSError, EOFError, UnpicklingError), _own_cache():
        return cast(F, numba.njit(signature, cache=True, fastmath=False, **_OPTIONS)(function))
    return cast(F, numba.njit(signature, fastmath=False, **_OPTIONS)(function))


def inner(function: F) -> F:
    """A function that only kernels call. It is compiled with the first of them, and rounds as Python does."""
    return cast(F, numba.njit(fastmath=False, no_cpython_wrapper=True, **_OPTIONS)(function))


def vectorised(function: F) -> F:
    """As `inner`, but its arithmetic may be reordered."""
    return cast(F, numba.njit(fastmath=_REORDERING, no_cpython_wrapper=True, **_OPTIONS)(function))


def unchecked(function: F) -> F:
    """A kernel without numba's check of its arguments' types, which costs more than a small forward pass."""
    dispatcher: Any = function
    return cast(F, dispatcher.get_overload(dispatcher.signatures[0]))


@contextmanager
def compiling(announce: Callable[[str, float | None], None]) -> Iterator[None]:
    """Show it as progress if a kernel is not in the cache."""

    class Announcer(event.Listener):
        def on_start(self, _: event.Event) -> None:
            announce(marked("Compiling, which only the first run needs"), None)

        def on_end(self, _: event.Event) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def _signature(function: Callable[..., Any]) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")


def _numba_type(hint: Any) -> Any:
    if hasattr(hint, "_fields"):  # a NamedTuple
        return types.BaseTuple.from_types(_signature(hint), hint)
    return _SCALARS.get(hint) or hint.__metadata__[0]


@contextmanager
def _own_cache() -> Iterator[None]:
    """The user's environment may use numba too, so its settings are put back."""
    config: Any = numba.config
    before = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR = str(cache_folder() / "kernels" / f"{_VERSION:08x}")
    config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
    try:
        yield
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = before
