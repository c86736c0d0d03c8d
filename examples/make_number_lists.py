"""Make questions that ask for the largest of four numbers.

    python examples/make_number_lists.py FOLDER

It writes number-lists.jsonl and number-lists-test.jsonl. No four numbers come twice, in any order.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

SYSTEM = "Answer in one word."
TRAINING_ROWS, TEST_ROWS = 2000, 200


def questions(count: int) -> list[dict[str, Any]]:
    dice, lists = random.Random(0), dict[frozenset[int], list[int]]()
    while len(lists) < count:
        numbers = dice.sample(range(10, 100), 4)
        lists[frozenset(numbers)] = numbers
    return [question(numbers) for numbers in lists.values()]


def question(numbers: list[int]) -> dict[str, Any]:
    text = f"What is the largest number in this list: {', '.join(map(str, numbers))}?"
    return {
        "prompt": [{"role": "system", "content": SYSTEM}, {"role": "user", "content": text}],
        "ground_truth": str(max(numbers)),
    }


def write_questions(folder: Path) -> None:
    rows = questions(TRAINING_ROWS + TEST_ROWS)
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in {"number-lists": rows[TEST_ROWS:], "number-lists-test": rows[:TEST_ROWS]}.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in part))
        print(f"{folder / name}.jsonl: {len(part)} questions")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    write_questions(parser.parse_args().folder)
