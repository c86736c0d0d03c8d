"""Seeded damage to a well-formed file, for fuzzing the readers."""

import random

_SPLICES = (
    *(b"\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\\ud83d", b"\r", b"\n", b"\t", b"\x1a"),
    *(b'"', b"'", b",", b";", b":", b"=", b".", b"#", b"\\", b"[", b"]", b"{", b"}", b"[]", b"{}", b'""'),
    *(b"null", b"true", b"nan", b"inf", b"-1", b"0", b"1e999", b"9" * 30, b"9" * 5000, b"1979-05-27"),
    *(b"[" * 2000, b'{"a":' * 2000, b"[" * 600 + b"]" * 600, "中文".encode()),
)


def mutants(content, count, seed=0):
    """`count` copies of `content`, each with a few bytes or words changed, cut, repeated or added."""
    chance = random.Random(seed)
    for _ in range(count):
        mutant = bytearray(content)
        for _ in range(chance.choice((1, 1, 2, 4))):
            start = chance.randrange(len(mutant) + 1)
            end = start + chance.choice((0, 1, 1, 3, 12, 60))
            match chance.randrange(7):
                case 0:
                    mutant[start:end] = chance.randbytes(end - start)
                case 1:
                    del mutant[start:end]
                case 2:
                    mutant[start:start] = mutant[start:end] * chance.choice((1, 50))
                case 3:
                    del mutant[start:]
                case 4:
                    _replace_a_value(mutant, start, chance.choice(_SPLICES))
                case _:
                    mutant[start:end] = chance.choice(_SPLICES)
        yield bytes(mutant)


def _replace_a_value(mutant, start, value):
    """Leaves the syntax whole more often than not, so that the damage reaches the code behind the parser."""
    for opening, closings in ((b"= ", b"\n"), (b'": ', b",}")):
        if (at := mutant.find(opening, start)) >= 0:
            at += len(opening)
            ends = [end for closing in closings if (end := mutant.find(closing, at)) >= 0]
            mutant[at : min(ends, default=len(mutant))] = value
            return
