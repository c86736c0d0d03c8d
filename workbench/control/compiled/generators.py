"""The two random generators that the plain code draws from, so that kernels draw the same numbers."""

import numpy as np

from workbench.control.compiled.kernels import Integers, Words2, inner
from workbench.control.envs.spaces import Array
from workbench.control.rollouts.episode_state import RandomState

_HIGH, _LOW = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_HALF, _MASK = np.uint64(32), np.uint64(2**32 - 1)
_WORDS, _SHIFT = 624, 397


def pcg_words(state: RandomState) -> Array:
    """The state of numpy's PCG64, which Gymnasium uses: its state and increment, each high word first."""
    numbers = state["state"]
    return np.array([*divmod(numbers["state"], 2**64), *divmod(numbers["inc"], 2**64)], np.uint64)


def pcg_state(words: Array) -> RandomState:
    high, low, increment_high, increment_low = words.tolist()
    numbers = {"state": high << 64 | low, "inc": increment_high << 64 | increment_low}
    return {"bit_generator": "PCG64", "state": numbers, "has_uint32": 0, "uinteger": 0}


@inner
def pcg_random(generators: Words2, index: int) -> float:
    """numpy's `Generator.random()` on a row of `pcg_words` (O'Neill, 2014)."""
    high, low = generators[index, 0], generators[index, 1]
    # state = state * multiplier + increment, in 128 bits. The low words' product is taken in halves.
    middle = (low >> _HALF) * (_LOW & _MASK) + ((low & _MASK) * (_LOW & _MASK) >> _HALF)
    crossed = (low & _MASK) * (_LOW >> _HALF) + (middle & _MASK)
    carried = (low >> _HALF) * (_LOW >> _HALF) + (middle >> _HALF) + (crossed >> _HALF)
    high = high * _LOW + low * _HIGH + carried + generators[index, 2]
    low = low * _LOW + generators[index, 3]
    high += np.uint64(low < generators[index, 3])
    generators[index, 0], generators[index, 1] = high, low
    folded, turn = high ^ low, high >> np.uint64(58)
    word = folded >> turn | folded << ((np.uint64(64) - turn) & np.uint64(63))
    return float(word >> np.uint64(11)) / 2.0**53


@inner
def _twister_word(state: Integers) -> int:
    """The Mersenne Twister (Matsumoto and Nishimura, 1998), on the numbers of `Random.getstate()`."""
    if state[_WORDS] >= _WORDS:
        for at in range(_WORDS):
            joined = state[at] & 0x80000000 | state[(at + 1) % _WORDS] & 0x7FFFFFFF
            state[at] = state[(at + _SHIFT) % _WORDS] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
        state[_WORDS] = 0
    word: int = state[state[_WORDS]]
    state[_WORDS] += 1
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@inner
def twister_random(state: Integers) -> float:
    """Python's `Random.random()`."""
    high = _twister_word(state) >> 5
    return (high * 2.0**26 + (_twister_word(state) >> 6)) / 2.0**53


@inner
def twister_below(state: Integers, count: int) -> int:
    """Python's `Random.randrange(count)`."""
    bits = 0
    while count >> bits:
        bits += 1
    drawn = count
    while drawn >= count:
        drawn = _twister_word(state) >> (32 - bits)
    return drawn
