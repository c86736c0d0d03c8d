"""Running means of scores, for as many as a file holds."""

from collections import defaultdict

from workbench.rewards.scores import Score


class _Mean:
    def __init__(self) -> None:
        self._sum, self._count = 0.0, 0

    def add(self, value: float) -> None:
        self._sum += value
        self._count += 1

    @property
    def value(self) -> float | None:
        return self._sum / self._count if self._count else None


class RunningMeans:
    """Each mean is over the rows that have that figure."""

    def __init__(self) -> None:
        self.rows = self.unscored = 0
        self.total, self.correct = _Mean(), _Mean()
        self.parts: dict[str, _Mean] = defaultdict(_Mean)

    def add(self, score: Score | None) -> None:
        self.rows += 1
        if score is None:
            self.unscored += 1
            return
        self.total.add(score.total)
        if score.correct is not None:
            self.correct.add(score.correct)
        for name, value in score.parts.items():
            self.parts[name].add(value)
