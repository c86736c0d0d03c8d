"""Working out a text file's encoding, and refusing to guess when it is in doubt.

Statistical detectors are unsure about short files, and a wrong guess garbles training data without a
sign. So only encodings that leave a clear mark are accepted; for the rest a detector merely advises.
"""

import codecs
import re
from typing import IO

from workbench.system.translation import tr

UNDECODED = re.compile("[\ud800-\udfff]")  # what `surrogateescape` leaves of a byte that did not decode

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_CHUNK = 1 << 20
_EVIDENCE = 1 << 16  # bytes of non-ASCII lines that are enough to judge by
# What other alphabets look like when they are read as Western European text.
_GARBLED = re.compile(
    r"([^\0-\x7f])(?!\1)[^\0-\x7f]{3,}|[a-z][À-ÖØ-ÞŠŽŒŸ]|[^\W\d][¡-¬®-³¶¸-¿ƒ†‡ˆ‰‹›˜‚„][a-z]|[\x80-\x9fÐÞðþ]"
)


class AmbiguousEncoding(Exception):
    pass


def detect_encoding(stream: IO[bytes], chosen: str = "") -> tuple[str, bool]:
    """The encoding, and whether some bytes may not fit it."""
    if chosen:
        try:
            "".encode(chosen)
            return codecs.lookup(chosen).name, True
        except LookupError:
            raise AmbiguousEncoding(
                tr("'{chosen}' is not an encoding. Try utf-8, cp1252 or gb18030.", chosen=chosen)
            ) from None
    head = stream.read(4096)
    if marked := next((name for mark, name in _MARKS if head.startswith(mark)), None) or _wide(head):
        return marked, True
    stream.seek(0)
    if _is_utf8(stream):
        return "utf-8", False
    stream.seek(0)
    valid, invalid = _non_ascii_lines(stream)
    if valid >= len(invalid):  # legacy text is seldom valid UTF-8 by chance
        return "utf-8", True
    return _legacy(b"\n".join(invalid)), True


def _wide(head: bytes) -> str | None:
    """UTF-16 without a mark has a zero beside every ASCII character, and always on the same side."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(3 * min(even, odd), len(head) // 50, 2):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _is_utf8(stream: IO[bytes]) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while chunk := stream.read(_CHUNK):
            decoder.decode(chunk)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _non_ascii_lines(stream: IO[bytes]) -> tuple[int, list[bytes]]:
    """How many of them are UTF-8, and the first of those that are not."""
    valid, size, invalid = 0, 0, []
    while size < _EVIDENCE and (line := stream.readline(_CHUNK)):
        if not line.isascii():
            try:
                codecs.utf_8_decode(line, "strict", len(line) < _CHUNK)  # a longer line is cut anywhere
                valid += 1
            except UnicodeDecodeError:
                invalid.append(line)
                size += len(line)
    return valid, invalid


def _legacy(sample: bytes) -> str:
    if sample.count(0) > max(2, len(sample) // 500):
        return "utf-8"  # not text at all, which the caller reports
    if _is_chinese(sample):
        return "gb18030"
    if _is_western(sample):
        return "cp1252"  # Latin-1, with the quotation marks and dashes that Windows adds
    from charset_normalizer import from_bytes

    likely = [match.encoding for match in from_bytes(sample)][:3]
    advice = tr(" It may be {likely}.", likely=" or ".join(likely)) if likely else ""
    raise AmbiguousEncoding(
        tr(
            "the text is not UTF-8, and its encoding is unclear.{advice} Name the encoding, or save "
            "the file as UTF-8.",
            advice=advice,
        )
    )


def _is_chinese(sample: bytes) -> bool:
    """Whether it decodes as GB18030, and to everyday characters: rare ones betray another encoding."""
    try:
        text = codecs.getincrementaldecoder("gb18030")().decode(sample)
    except UnicodeDecodeError:
        return False
    codes = [character.encode("gb18030") for character in text if not character.isascii()]
    everyday = [code for code in codes if len(code) == 4 or (0xA1 <= code[0] <= 0xD7 and code[1] >= 0xA1)]
    # Korean syllables fill the same codes as the Chinese characters up to C8, and none after it.
    leads = [code[0] for code in everyday if len(code) == 2 and code[0] >= 0xB0]
    korean = len(leads) >= 20 and max(leads) <= 0xC8
    return bool(codes) and len(everyday) >= 0.75 * len(codes) and not korean


def _is_western(sample: bytes) -> bool:
    text = sample.decode("cp1252", errors="replace").replace("\ufffd", "\x81").replace("\xa0", " ")
    return len(_GARBLED.findall(text)) <= 0.1 * len(re.findall(r"[^\0-\x7f]+", text))
