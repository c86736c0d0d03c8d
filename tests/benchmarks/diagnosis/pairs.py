"""Program-generated preference sets in the starter's world, which give DPO and reward models other tasks."""

import json
import random

from workbench.data.starter_world import answer, questions

_MERITS = {
    "helpful": lambda each: each.worth,
    "brief": lambda each: -len(each.text),
    "long": lambda each: len(each.text),
    "vague": lambda each: each.tones.count("vague") / len(each.tones),
}
# What is preferred, how many rows there are, and the share of labels that are flipped.
_SETS = {
    "few-helpful.jsonl": ("helpful", 160, 0.2),
    "few-brief.jsonl": ("brief", 128, 0.25),
    "few-vague.jsonl": ("vague", 200, 0.15),
    "few-long.jsonl": ("long", 120, 0.3),
    "fewer-helpful.jsonl": ("helpful", 112, 0.3),
    "long.jsonl": ("long", 1000, 0.0),
    "brief.jsonl": ("brief", 1000, 0.0),
    "vague.jsonl": ("vague", 1000, 0.0),
}


def write_pairs(folder):
    """Each set, and beside it `fresh-NAME`: as many pairs again, from the same source."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, (merit, count, flipped) in _SETS.items():
        for file in (name, f"fresh-{name}"):
            (folder / file).write_text("\n".join(_lines(random.Random(file), _MERITS[merit], count, flipped)))


def _lines(dice, merit, count, flipped):
    for question in dice.sample(questions(), count):
        pair = [answer(question, dice)] * 2
        while merit(pair[0]) == merit(pair[1]):
            pair = [answer(question, dice), answer(question, dice)]
        rejected, chosen = sorted(pair, key=merit, reverse=dice.random() < flipped)
        yield json.dumps({"prompt": question.text, "chosen": chosen.text, "rejected": rejected.text})
