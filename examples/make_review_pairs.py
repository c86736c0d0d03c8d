"""Make preference pairs from positive and negative film reviews, matched in topic and in length.

    python examples/make_review_pairs.py rt-polarity.pos rt-polarity.neg FOLDER

The two files hold a sentence on each line, as in the sentence polarity dataset of Pang and Lee (2005).
It writes review-pairs.jsonl and review-pairs-test.jsonl, which share no prompt and no sentence.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

SYSTEM = "You are a film critic."
QUESTION = "Give your verdict on a film in one sentence. Mention the {topic}."
TEST_PAIRS, PAIRS_A_TOPIC = 200, 4
SHORTEST, LONGEST, MOST_APART = 30, 110, 8  # in characters
# A word between "the" and one of these is nearly always a noun.
NOUN = re.compile(r"\b(?:the|its|an?) ([a-z]{4,})(?= (?:is|of|that|with|about|in|to)\b|[,.])")


def read_sentences(path: Path) -> list[str]:
    """Copies of the dataset differ in their encoding, so only plain ASCII lines are kept."""
    lines = (line.strip() for line in path.read_text("latin-1").split("\n") if line.isascii())
    tidied = (re.sub(r" ([,.;:!?])", r"\1", line).capitalize() for line in lines)
    return [line for line in dict.fromkeys(tidied) if SHORTEST <= len(line) <= LONGEST]


def by_word(sentences: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for sentence in sentences:
        for word in set(re.findall(r"[a-z]+", sentence.lower())):
            found.setdefault(word, []).append(sentence)
    return found


def matched(good: list[str], bad: list[str], used: set[str]) -> Iterator[tuple[str, str]]:
    """Pairs of nearly equal length, the nearest first. No sentence is used twice."""
    candidates = list(product(good, bad))
    random.Random(0).shuffle(candidates)
    for chosen, rejected in sorted(candidates, key=lambda pair: abs(len(pair[0]) - len(pair[1]))):
        if abs(len(chosen) - len(rejected)) <= MOST_APART and used.isdisjoint((chosen, rejected)):
            used |= {chosen, rejected}
            yield chosen, rejected


def row(topic: str, chosen: str, rejected: str) -> dict[str, Any]:
    question = QUESTION.format(topic=topic)
    return {
        "prompt": [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}],
        "chosen": [{"role": "assistant", "content": chosen}],
        "rejected": [{"role": "assistant", "content": rejected}],
    }


def split_pairs(
    positive: list[str], negative: list[str]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Both sentences of a pair name its topic. A test topic has one pair, and none in training."""
    good, bad, used = by_word(positive), by_word(negative), set[str]()
    topics = sorted({noun for sentence in positive + negative for noun in NOUN.findall(sentence)})
    random.Random(0).shuffle(topics)
    training: list[dict[str, Any]] = []
    test: list[dict[str, Any]] = []
    for topic in topics:
        part, most = (test, 1) if len(test) < TEST_PAIRS else (training, PAIRS_A_TOPIC)
        found = matched(good.get(topic, []), bad.get(topic, []), used)
        part += [row(topic, *pair) for pair in islice(found, most)]
    return training, test


def write_pairs(positive: Path, negative: Path, folder: Path) -> None:
    training, test = split_pairs(read_sentences(positive), read_sentences(negative))
    if not training:
        raise SystemExit(f"These files give only {len(test)} pairs, and {TEST_PAIRS} are kept for the test.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in {"review-pairs": training, "review-pairs-test": test}.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
        print(f"{folder / name}.jsonl: {len(rows)} pairs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for argument in ("positive", "negative", "folder"):
        parser.add_argument(argument, type=Path)
    write_pairs(**vars(parser.parse_args()))
