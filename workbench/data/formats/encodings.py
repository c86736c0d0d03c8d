"""Detecting a text file's encoding."""

import codecs
import re
from itertools import product
from typing import IO, NamedTuple

UNDECODED = re.compile("[\ud800-\udfff]")  # what `surrogateescape` leaves of a byte that did not decode

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# What spreadsheets save as on Windows. With rarer encodings to choose from, short files are misread.
_CODE_PAGES = ("gb18030", "cp950", "cp932", "cp949", "cp874", *(f"cp{page}" for page in range(1250, 1257)))
# A few accents say little about a language, so Western European text wins with this share of the best score.
_NEAR_TIE = 0.8
_TIE = 0.9
_ENOUGH_BYTES = 64  # beyond ASCII. With fewer, a tie is not settled by a guess.
_LATIN = ("cp1250", "cp1252", "cp1254")
# Other scripts look like this in a Latin code page: a word of accents and signs, with no plain letter.
_ACCENTS_ALONE = re.compile(r"(?<![A-Za-z\x80-\uffff])[^\0-\x7f\xa0«»‘-„…]{2,}+(?![A-Za-z])")
# A byte that does not decode, or a word that mixes Latin letters with another alphabet.
_NOT_A_READING = re.compile("\ufffd|[A-Za-z][\u0370-\u0e7f]|[\u0370-\u0e7f][A-Za-z]")
_CHUNK = 1 << 20
_HEAD = 1 << 12
_SAMPLE = 1 << 16


class Detected(NamedTuple):
    encoding: str
    rival: str = ""
    """Another encoding, where there is too little text to choose between them."""
    line: bytes = b""
    """One that they read differently."""


def detect_encoding(stream: IO[bytes]) -> Detected:
    """A detector sees only a sample, so it is shown the lines that are not UTF-8, wherever they are."""
    head, is_utf8 = stream.read(_HEAD), _is_utf8(stream)
    if is_utf8 and b"\0" not in head:  # UTF-16 and UTF-32 have a zero in every line end.
        return Detected("utf-8")
    import chardet

    if (wide := chardet.detect(head, compat_names=False)["encoding"]) in _WIDE:
        return Detected(str(wide))
    if is_utf8:
        return Detected("utf-8")
    valid, invalid = _non_ascii_lines(stream)
    if valid >= len(invalid):  # a few damaged lines must not garble all the others
        return Detected("utf-8")
    sample = b"".join([head.partition(b"\n")[0], b"\n", *invalid])
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False
    )
    close = [
        each["encoding"] for each in guesses if each["confidence"] >= _NEAR_TIE * guesses[0]["confidence"]
    ]
    best = "cp1252" if "cp1252" in close else close[0] or "utf-8"
    if sum(byte > 127 for byte in sample) >= _ENOUGH_BYTES:
        return Detected(best)
    if best in _LATIN and _ACCENTS_ALONE.search(sample.decode(best, "replace")):
        rivals = [each["encoding"] for each in guesses if each["encoding"] not in _LATIN]
    else:
        rivals = [
            each["encoding"] for each in guesses if each["confidence"] >= _TIE * guesses[0]["confidence"]
        ]
    for rival, line in product(filter(None, rivals), invalid):
        text = line.decode(rival, "replace")
        if text != line.decode(best, "replace") and not _NOT_A_READING.search(text):
            return Detected(best, rival, line)
    return Detected(best)


def _is_utf8(stream: IO[bytes]) -> bool:
    stream.seek(0)
    try:
        for _ in codecs.iterdecode(iter(lambda: stream.read(_CHUNK), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True


def _non_ascii_lines(stream: IO[bytes]) -> tuple[int, list[bytes]]:
    """How many of them are UTF-8, and the first of those that are not."""
    stream.seek(0)
    valid, size, invalid = 0, 0, []
    while size < _SAMPLE and (line := stream.readline(_CHUNK)):
        if not line.isascii():
            try:
                codecs.utf_8_decode(line, "strict", len(line) < _CHUNK)  # a longer line is cut anywhere
                valid += 1
            except UnicodeDecodeError:
                invalid.append(line)
                size += len(line)
    return valid, invalid
