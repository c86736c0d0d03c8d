"""A run's answers to its fixed prompts, looked up by prompt and step."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from workbench.runs.behaviour.samples import Sample


class Answers:
    def __init__(self, samples: Sequence[Sample]) -> None:
        self._by_prompt: dict[str, dict[int, list[Sample]]] = {}
        for sample in samples:
            known = self._by_prompt.setdefault(sample.prompt, {}).setdefault(sample.step, [])
            # A run that stops is evaluated, perhaps at a step that has just been recorded.
            known[:] = [*(each for each in known if each.response != sample.response), sample]

    def prompts(self) -> list[str]:
        """Those that were answered most often come first."""
        return sorted(self._by_prompt, key=lambda prompt: -len(self._by_prompt[prompt]))

    def steps(self, prompt: str) -> list[int]:
        return sorted(self._by_prompt.get(prompt, ()))

    def at(self, prompt: str, step: int) -> list[Sample]:
        """The latest that is not past `step`: one answer, or the two of a pair."""
        steps = self.steps(prompt)
        place = bisect_right(steps, step)
        return self._by_prompt[prompt][steps[place - 1]] if place else []


def shared_first(runs: Sequence[Answers]) -> list[str]:
    """The prompts of all these runs, beginning with those that the most of them answered."""
    counts = Counter(prompt for run in runs for prompt in run.prompts())
    return [prompt for prompt, _ in counts.most_common()]
