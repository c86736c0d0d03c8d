"""Questions about invented people and firms, whose answers are only in documents that must be searched."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from workbench.data.starter.task import BlankModel, StarterSet, StarterTask

_FIRST = "Ada Ben Cleo Dev Eva Finn Gus Hana Ivo Jude Kai Lena Milo Nora Omar Pia Quin Rosa Sami Tess"
_LAST = "Ash Birch Cole Dale Frost Gray Hale Kerr Lund Moss Nash Orr Pike Reed Shaw Voss West York Zorn Bell"
_FIRM_FIRST = "Amber Blue Coral Delta Ember Flint Granite Harbour Iron Jade"
_FIRM_LAST = "Mills Works Foods Press Tools Labs Farms Boats Glass Paper"
_TOWNS = "Arden Brill Corby Dunmow Elgin Frome Goole Hythe Ilkley Jarrow Kelso Louth"
_FACTS = {
    "town": _TOWNS,
    "job": "baker pilot nurse tailor miner chemist judge farmer porter singer welder clerk",
    "pet": "cat dog parrot goat rabbit horse turtle ferret hamster lizard pigeon donkey",
    "sport": "tennis rowing chess golf hockey fencing skiing boxing archery cricket diving judo",
}
_SHARE_GUESSED = 0.6


@dataclass(frozen=True)
class Fact:
    topic: str
    subject: str
    value: str

    def text(self) -> str:
        return f"The {self.topic} of {self.subject} is {self.value}."

    def looked_up(self) -> str:
        call = f"<tool_call>search: {self.topic} {self.subject}</tool_call>"
        return f"<think>search</think>{call}<tool_response>{self.text()}</tool_response>"


@dataclass(frozen=True)
class Question:
    text: str
    facts: tuple[Fact, ...]
    """Each leads to the next, and the last holds the answer."""


def _pairs(firsts: str, lasts: str) -> list[str]:
    return [" ".join(pair) for pair in product(firsts.split(), lasts.split())]


@cache
def questions() -> list[Question]:
    rng, found = random.Random(0), []
    firms = [Fact("town", firm, rng.choice(_TOWNS.split())) for firm in _pairs(_FIRM_FIRST, _FIRM_LAST)]
    for person in _pairs(_FIRST, _LAST):
        for topic, values in _FACTS.items():
            fact = Fact(topic, person, rng.choice(values.split()))
            found.append(Question(f"What is the {topic} of {person}?", (fact,)))
        firm = rng.choice(firms)
        found.append(
            Question(f"In which town does {person} work?", (Fact("firm", person, firm.subject), firm))
        )
    return found


def _problems() -> Iterator[dict[str, Any]]:
    for question in questions():
        yield {
            "prompt": question.text,
            "ground_truth": question.facts[-1].value,
            "completion": _transcript(question.facts, "found", question.facts[-1].value),
            "difficulty": ("one search", "two searches")[len(question.facts) - 1],
        }


def _demonstrations() -> Iterator[dict[str, Any]]:
    """By a teacher who more often than not guesses, which leaves RL something to find out."""
    rng = random.Random(1)
    for question, problem in zip(questions(), _problems(), strict=True):
        completion = problem["completion"]
        if rng.random() < _SHARE_GUESSED:
            guess = rng.choice(_FACTS[question.facts[-1].topic].split())
            completion = _transcript((), "guess", guess)
        yield {"prompt": question.text, "completion": completion}


def _transcript(facts: tuple[Fact, ...], thought: str, answer: str) -> str:
    return f"{''.join(fact.looked_up() for fact in facts)}<think>{thought}</think><answer> {answer}</answer>"


def _documents() -> Iterator[dict[str, Any]]:
    facts = dict.fromkeys(fact for question in questions() for fact in question.facts)
    return ({"text": fact.text()} for fact in facts)


def _texts() -> Iterator[str]:
    return (f"{row['prompt']} {row['completion']}" for row in _demonstrations())


TASK = StarterTask(
    sets={
        "starter-lookup": StarterSet("qa", "Generated questions that need one search or two.", _problems),
        "starter-lookup-demonstrations": StarterSet(
            "text", "The same questions, answered by a teacher who often guesses.", _demonstrations
        ),
        "starter-lookup-documents": StarterSet("text", "The generated facts that answer them.", _documents),
    },
    model=BlankModel("starter-searcher", "Blank model for look-up questions", _texts, width=64),
)
