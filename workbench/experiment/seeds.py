"""Lists of seeds as people write them: `0-4`, `1,3,7`."""

import re
from collections.abc import Iterable
from itertools import groupby

from workbench.system.errors import InputError

LARGEST_SEED = 2**32 - 1
MOST_SEEDS = 256


def parse_seeds(text: str) -> list[int]:
    seeds: dict[int, None] = {}
    for part in re.split(r"[,\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(", \t")):
        match = re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", part)
        if not match:
            raise InputError(
                "'{text}' is not a list of seeds. Write 0, or 0-4, or 1,3,7.", "seeds", text=text
            )
        first, last = int(match[1]), int(match[2] or match[1])
        if not first <= last <= LARGEST_SEED:
            raise InputError(
                "'{part}' must run upwards and end by {largest_seed}, as in 0-4.",
                "seeds",
                part=part,
                largest_seed=LARGEST_SEED,
            )
        seeds.update(dict.fromkeys(range(first, min(last, first + MOST_SEEDS) + 1)))
        if len(seeds) > MOST_SEEDS:
            raise InputError(
                "'{text}' is more than {most_seeds} seeds. Start them in parts.",
                "seeds",
                text=text,
                most_seeds=MOST_SEEDS,
            )
    return list(seeds)


def format_seeds(seeds: Iterable[int]) -> str:
    spans = [[seed for _, seed in span] for _, span in groupby(enumerate(seeds), lambda at: at[1] - at[0])]
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)
