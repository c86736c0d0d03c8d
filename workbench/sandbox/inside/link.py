"""Calls between the judge and the program. Plain values are copied, and other objects stay where they are."""

import builtins
import json
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, BinaryIO

from workbench.system.framing import read_frame, write_frame

Serve = Callable[..., Any]
"""Given an operation's name, the object and any arguments, it does what the other side asked for."""


def _pairs(mapping: Any) -> list[Any]:
    return [part for pair in mapping.items() for part in pair]


def _mapping(parts: list[Any]) -> dict[Any, Any]:
    return dict(zip(parts[::2], parts[1::2], strict=True))


# Each copied type, how it is taken apart, and how it is put together. A subclass stands before its base.
_COPIED: tuple[tuple[type, Callable[[Any], Any], Callable[[Any], Any]], ...] = (
    (tuple, iter, tuple),
    (list, iter, list),
    (Counter, _pairs, lambda parts: Counter(_mapping(parts))),
    (OrderedDict, _pairs, lambda parts: OrderedDict(_mapping(parts))),
    (dict, _pairs, _mapping),
    (set, iter, set),
    (frozenset, iter, frozenset),
    (deque, iter, deque),
    (int, lambda number: [hex(number)], lambda parts: int(parts[0], 16)),
    (complex, lambda number: [number.real, number.imag], lambda parts: complex(*parts)),
    (bytes, lambda data: [data.hex()], lambda parts: bytes.fromhex(*parts)),
    (bytearray, lambda data: [data.hex()], lambda parts: bytearray.fromhex(*parts)),
    (range, lambda span: [span.start, span.stop, span.step], lambda parts: range(*parts)),
    (slice, lambda span: [span.start, span.stop, span.step], lambda parts: slice(*parts)),
    (Fraction, Fraction.as_integer_ratio, lambda parts: Fraction(*parts)),
    (Decimal, lambda number: [str(number)], lambda parts: Decimal(*parts)),
    (datetime, lambda moment: [moment.isoformat()], lambda parts: datetime.fromisoformat(*parts)),
    (date, lambda day: [day.isoformat()], lambda parts: date.fromisoformat(*parts)),
    (time, lambda moment: [moment.isoformat()], lambda parts: time.fromisoformat(*parts)),
    (timedelta, lambda span: [span.days, span.seconds, span.microseconds], lambda parts: timedelta(*parts)),
)
_TYPES = (bool, float, str, type(None), *(kind for kind, _, _ in _COPIED))
"""Those that are the same on both sides when they are passed as values."""


class Broken(BaseException):
    """The other side has gone, or sent nonsense. A test's `except Exception` does not catch it."""


class Link:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO, serve: Serve) -> None:
        self._incoming, self._outgoing, self._serve = incoming, outgoing, serve
        self._lent: list[Any] = []
        self.broken = False
        self.calls = 0

    def ask(self, operation: str, *arguments: Any) -> Any:
        """The other side's answer. It may ask things in its turn before it gives one."""
        self.calls += operation == "call"
        self._send("ask", operation, *arguments)
        kind, *parts = self.answer_questions()
        if kind == "error":
            raise _error(operation, *parts)
        value, changed = parts
        if operation == "call" and changed:
            for mine, theirs in zip(arguments[1], changed, strict=False):
                _copy_into(mine, theirs)
        return value

    def answer_questions(self) -> list[Any]:
        """Serve the other side until it sends something that is not a question."""
        while (message := self._receive())[0] == "ask":
            _, operation, *arguments = message
            try:
                given = arguments[1] if operation == "call" else ()
                changeable = any(isinstance(each, list | dict | set) for each in given)
                self._send("value", self._serve(operation, *arguments), given if changeable else None)
            except Exception as error:
                names = [kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"]
                self._send("error", names[0], describe(error))
        return message

    def _send(self, *parts: Any) -> None:
        content = json.dumps([self._encode(part) for part in parts]).encode()
        try:
            write_frame(self._outgoing, content)
        except OSError:
            self.broken = True
            raise Broken from None

    def _receive(self) -> list[Any]:
        try:
            message = [self._decode(part) for part in json.loads(read_frame(self._incoming))]
            if len(message) < 2 or (message[0] != "ask" and len(message) != 3):
                raise ValueError(message)
        except Exception:
            self.broken = True
            raise Broken from None
        return message

    def _encode(self, value: Any) -> Any:
        if value is None or isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63):
            return value
        if isinstance(value, Remote):
            return ["yours", value._handle]
        if isinstance(value, type) and value in _TYPES:
            return ["type", _TYPES.index(value)]
        for index, (kind, take_apart, _) in enumerate(_COPIED):
            if isinstance(value, kind):
                return [index, *map(self._encode, take_apart(value))]
        handle = next((place for place, lent in enumerate(self._lent) if lent is value), len(self._lent))
        self._lent[handle : handle + 1] = [value]
        return ["mine", handle]

    def _decode(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        tag, *parts = value
        if tag == "yours":
            return self._lent[parts[0]]
        if tag == "type":
            return _TYPES[parts[0]]
        if tag == "mine":
            return Remote(self, int(parts[0]))
        return _COPIED[tag][2]([self._decode(part) for part in parts])


def _forwarded(operation: str) -> Callable[..., Any]:
    return lambda remote, *arguments: remote._link.ask(operation, remote, *arguments)


class Remote:
    """An object on the other side.

    It has no arithmetic and no order, and equals nothing on this side, so an object that claims to equal
    everything gains nothing by it.
    """

    __slots__ = ("_handle", "_link")
    _handle: int
    _link: Link

    def __init__(self, link: Link, handle: int) -> None:
        object.__setattr__(self, "_link", link)
        object.__setattr__(self, "_handle", handle)

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return self._link.ask("call", self, arguments, options)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Remote) and self._link.ask("eq", self, other) is True

    def __hash__(self) -> int:
        return self._handle

    def __instancecheck__(self, other: object) -> bool:
        return isinstance(other, Remote) and self._link.ask("isinstance", other, self) is True

    __getattr__, __setattr__ = _forwarded("getattr"), _forwarded("setattr")
    __getitem__, __setitem__ = _forwarded("getitem"), _forwarded("setitem")
    __iter__, __next__, __len__ = _forwarded("iter"), _forwarded("next"), _forwarded("len")
    __str__, __repr__ = _forwarded("str"), _forwarded("repr")
    __bool__, __int__, __float__ = _forwarded("bool"), _forwarded("int"), _forwarded("float")


def describe(error: BaseException) -> str:
    """Such as "NameError: name 'n' is not defined"."""
    return getattr(error, "from_afar", "") or f"{type(error).__name__}: {error}".removesuffix(": ")[:300]


def _error(operation: str, name: Any, description: Any) -> Exception:
    """The nearest built-in error, so that a test can expect a ValueError."""
    kind = getattr(builtins, str(name), None)
    # A stray StopIteration would end the loop of a test as though every case had passed.
    stray = kind is StopIteration and operation != "next"
    if stray or not (isinstance(kind, type) and issubclass(kind, Exception)):
        kind = RuntimeError
    error = kind.__new__(kind)
    error.args = (str(description).partition(": ")[2],)
    vars(error)["from_afar"] = str(description)[:300] or "Error"
    return error


def _copy_into(mine: Any, theirs: Any) -> None:
    """A function may have changed its argument in place."""
    if isinstance(mine, list) and isinstance(theirs, list) and mine != theirs:
        mine[:] = theirs
    elif isinstance(mine, dict | set) and isinstance(theirs, dict | set) and mine != theirs:
        mine.clear()
        mine.update(theirs)
