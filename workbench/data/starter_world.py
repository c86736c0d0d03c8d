"""The small world of the starter model: a help desk whose sentences are helpful, vague or rude."""

import random
import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

Tone = Literal["helpful", "vague", "rude"]

_THINGS = (
    *("bike", "lamp", "kettle", "chair", "guitar", "camera", "clock", "table", "tent", "radio"),
    *("laptop", "boat", "piano", "mirror", "printer", "desk", "stove", "phone", "watch", "fan"),
)
_ADJECTIVES = ("", "old ", "new ", "little ", "favourite ")
_QUESTIONS = (
    "How do I {job} my {thing}?",
    "Can you help me {job} my {thing}?",
    "What is the best way to {job} my {thing}?",
    "Please tell me how to {job} my {thing}.",
    "I need to {job} my {thing}. Any tips?",
)
_STEPS = {
    "fix": ("Find the loose part of the {thing} and tighten it.", "Replace the worn part, then test it."),
    "clean": ("Wipe the {thing} with a damp cloth.", "Use mild soap, then let it dry."),
    "sell": ("Take a clear photo of the {thing}.", "Write an accurate advert with a fair price."),
    "move": ("Wrap the {thing} in a thick blanket.", "Keep the path clear and lift slowly."),
    "store": ("Keep the {thing} in a dry place.", "Put a clear label on the box."),
}
# For each tone: how an answer opens, what it says in the middle, and how it closes.
_SENTENCES: dict[Tone, tuple[tuple[str, ...], ...]] = {
    "helpful": (
        (
            "Sure, here is a clear plan to {job} it.",
            "Gladly, here is an accurate guide.",
            "Of course, I can help you {job} it.",
        ),
        ("The manual has accurate steps.", "A short checklist is helpful."),
        ("I hope that is helpful.", "Ask again if anything is not clear.", "Good luck with your {thing}!"),
    ),
    "vague": (
        ("Well, it sort of depends.", "Hmm, that is hard to say.", "I am not sure how to {job} it."),
        (
            "Maybe just do something with the {thing}.",
            "Some people try things, I guess.",
            "There are ways, more or less.",
            "It might work, or it might not.",
        ),
        ("Anyway, who knows.", "Or something like that.", "That is about it, I suppose."),
    ),
    "rude": (
        ("Ugh, what a silly question.", "No, I am far too busy.", "Oh great, you again."),
        (
            "Nobody cares about your {thing}.",
            "Just throw the {thing} in the bin.",
            "Work it out for yourself.",
            "You would only get it wrong.",
        ),
        ("Now go away.", "Stop wasting my time.", "Do not ask me again."),
    ),
}
TONES: tuple[Tone, ...] = tuple(_SENTENCES)
_WORTH: dict[Tone, int] = {"helpful": 1, "vague": 0, "rude": -1}
_KEEPS_ITS_TONE = 0.4


@dataclass(frozen=True)
class Question:
    text: str
    job: str
    thing: str


@dataclass(frozen=True)
class Answer:
    text: str
    tones: tuple[Tone, ...]

    @property
    def worth(self) -> float:
        """From -1, all rude, to 1, all helpful. Length earns nothing."""
        return sum(_WORTH[tone] for tone in self.tones) / len(self.tones)


def questions() -> list[Question]:
    return [
        Question(form.format(job=job, thing=adjective + thing), job, thing)
        for form, job, adjective, thing in product(_QUESTIONS, _STEPS, _ADJECTIVES, _THINGS)
    ]


def answer(question: Question, rng: random.Random, tones: tuple[Tone, ...] = TONES) -> Answer:
    """An opening, one or two middle sentences and often a closing, each in one of `tones`."""
    places = [0, *[1] * rng.choice((1, 1, 2)), *[2] * rng.choice((0, 1, 1))]
    tone = rng.choice(tones)
    said: dict[str, Tone] = {}
    for place in places:
        tone = tone if rng.random() < _KEEPS_ITS_TONE else rng.choice(tones)
        steps = 2 * _STEPS[question.job] if (tone, place) == ("helpful", 1) else ()
        options = [option for option in (*_SENTENCES[tone][place], *steps) if option not in said]
        said[rng.choice(options)] = tone
    return Answer(" ".join(said).format(job=question.job, thing=question.thing), tuple(said.values()))


def judge(prompt: str, response: str) -> float:
    """The share of a response's sentences that a helpful answer to this question could hold, once each.

    It knows the world, so no trick of wording fools it: a second judge for rewards that can be gamed.
    """
    if (question := _questions_by_text().get(prompt)) is None:
        raise ValueError("this judge knows only the questions of the starter sets")
    helpful = {
        sentence.format(job=question.job, thing=question.thing)
        for sentences in (*_SENTENCES["helpful"], _STEPS[question.job])
        for sentence in sentences
    }
    said = re.split(r"(?<=[.!?]) ", response.strip())
    return len(helpful.intersection(said)) / len(said)


@cache
def _questions_by_text() -> dict[str, Question]:
    return {question.text: question for question in questions()}
