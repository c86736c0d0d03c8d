"""A judge that is a model on this machine.

It writes nothing. Its reply is begun for it with "Score:", and the score is the mean of the grades, each
weighted by the probability that the model gives it (Liu et al., 2023). So there is no text to misread,
and responses of nearly equal merit are still ranked.
"""

from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import cast

import torch
from jinja2 import TemplateError

from workbench.data.rows import prompt_text
from workbench.experiment.language.rewards import RewardPart
from workbench.models.loading import Model, context_length
from workbench.models.next_token import next_token_reader
from workbench.rewards.judge.question import as_score, question, reference
from workbench.rewards.judge.verdict import without_own_grades
from workbench.rewards.outcomes import Outcome, PartlyScored
from workbench.rewards.scores import Attempt, Score
from workbench.system.translation import tr

_LEAST_ON_GRADES = 0.1
"""A model that puts less probability than this on all the grades together is not grading."""
Tokens = tuple[int, ...]


class LocalJudge:
    def __init__(self, model: Model, part: RewardPart, setting: str) -> None:
        self._model, self._part, self._setting = model, part, f"{setting}.judge_model"
        self._grades = range(part.scale[0], part.scale[1] + 1)
        replies = [model.renderer.response_ids("Grade it.", f"Score: {grade}")[:-1] for grade in self._grades]
        shared = min(len(commonprefix(cast(list, replies))), min(map(len, replies)) - 1)  # noqa: RUF071 (tokens)
        self._opening, self._spellings = replies[0][:shared], [tuple(reply[shared:]) for reply in replies]
        added = model.renderer.tokenizer.added_tokens_decoder.values()
        self._special = [token.content for token in added if token.special]
        self._context = context_length(model.files)

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        outcomes = [self._judge(attempt) for attempt in attempts]
        scores = [outcome for outcome in outcomes if isinstance(outcome, Score)]
        if len(scores) < len(outcomes):
            raise PartlyScored(outcomes, self._setting)
        return scores

    def _judge(self, attempt: Attempt) -> Outcome:
        if "score" not in f"{prompt_text(attempt.prompt)} {reference(attempt)}".lower():
            attempt = replace(attempt, response=without_own_grades(attempt.response))
        text = question(attempt, self._part, with_reasons=False)
        for special in self._special:  # A response must not end the question and answer it.
            text = text.replace(special, f"{special[0]} {special[1:]}")
        try:
            prompt = (*self._model.renderer.prompt_ids(text), *self._opening)
        except TemplateError as error:
            return tr("The judge's chat template refuses the question: {error}", error=error)
        if self._context and (needed := len(prompt) + max(map(len, self._spellings))) > self._context:
            return tr(
                "The judge reads at most {most:,} tokens, and this response with its prompt takes "
                "{needed:,}. Choose a judge with a longer context, or shorter responses.",
                most=self._context,
                needed=needed,
            )
        chances = self._chances(prompt)
        if not (total := sum(chances)) >= _LEAST_ON_GRADES:
            return tr(
                "The judge would give a grade with a probability of only {share:.1%}. Choose a model that "
                "follows instructions.",
                share=total,
            )
        grade = sum(chance * grade for chance, grade in zip(chances, self._grades, strict=True)) / total
        return as_score(grade, self._part, tr("The judge's mean grade is {grade:.2f}.", grade=grade))

    @torch.no_grad()
    def _chances(self, prompt: Tokens) -> list[float]:
        """Of each grade. Where 10 is spelt 1 and 0, the chance of 1 leaves that out."""
        begun: dict[Tokens, float] = {(): 1.0}
        stems = {spelling[:end] for spelling in self._spellings for end in range(len(spelling))}
        following = {spelling[:end] for spelling in self._spellings for end in range(1, len(spelling) + 1)}
        reader, rows = next_token_reader(self._model.network, [prompt]), [cast(Tokens, ())]
        while rows:
            probabilities = reader.logits.float().softmax(-1).cpu()
            longer = sorted(each for each in following if each[:-1] in rows)
            for each in longer:
                begun[each] = begun[each[:-1]] * float(probabilities[rows.index(each[:-1]), each[-1]])
            longer = [each for each in longer if each in stems]
            if longer:
                reader.append([rows.index(each[:-1]) for each in longer], [each[-1] for each in longer])
            rows = longer
        return [
            begun[own] - sum(begun[each] for each in following if each[:-1] == own) for own in self._spellings
        ]
