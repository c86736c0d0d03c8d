"""Measuring a model, a dataset and this machine, to recommend settings for them. No weights are loaded."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.data.loading import Split
from workbench.data.reading import is_here
from workbench.data.rows import Row
from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.documents import value_at, with_settings
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.language import automatic
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.recommended import language as rules
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.registry import algorithm_of
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.language.lengths import lengths_for_sampling, row_lengths
from workbench.language.splits import split_rows
from workbench.models.memory.cost import Workload
from workbench.models.memory.estimate import estimate
from workbench.models.memory.inputs import measure_workload
from workbench.models.sources import Locator
from workbench.models.token_view import cached_renderer
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr


def facts_of(given: Document, runs: Path) -> Facts:
    return _Advisor(given, RunStore(runs)).measure()[1]


def recommend_for(given: Document, runs: Path, may_download: bool) -> Recommendation:
    """`may_download` is about a hub dataset. Of a hub model, only the config is ever fetched."""
    advisor = _Advisor(given, RunStore(runs))
    name = advisor.experiment.task.data_source(advisor.experiment.algorithm.data_kind).name
    can_read = may_download or name in STARTER_SETS or is_here(name)
    if can_read:
        advisor.found = rules.with_reading(advisor.found, advisor.experiment)
    work, facts = advisor.measure()
    if can_read:
        split = split_rows(advisor.experiment)
        advisor.advise_on_labels(split)
        advisor.advise_on_lengths(split, work)
        advisor.advise_on_duration(len(split.train))
    else:
        advisor.advise(
            tr("The dataset is on the hub, so nothing is taken from its rows until the run starts.")
        )
    advisor.advise_on_memory(work.model.parameters)
    for advice in rules.recommend_rate(advisor.experiment.document(), facts).advice:
        advisor.advise(advice.reason, dict(advice.values))
    return replace(advisor.found, facts=facts)


class _Advisor:
    """Each piece of advice builds on the earlier ones, and on whatever the user has chosen in their place."""

    def __init__(self, given: Document, store: RunStore) -> None:
        self._given, self._store, self.found = given, store, Recommendation()

    @property
    def experiment(self) -> LanguageExperiment:
        open_ = {key: value for key, value in self.found.advised.items() if not self._is_chosen(key)}
        experiment = anchor_paths(validate(with_settings(self._given, open_)), [Path.cwd()])
        assert isinstance(experiment, LanguageExperiment)
        return experiment

    def advise(self, reason: str, values: dict[str, Any] | None = None) -> None:
        self.found = self.found.plus(reason, values)

    def measure(self) -> tuple[Workload, Facts]:
        work, _ = measure_workload(self.experiment, self._store)
        return work, Facts(parameters={str(value_at(self._given, "task.model")): work.model.parameters})

    def advise_on_labels(self, split: Split[Row]) -> None:
        bad = sum(problem.category == tr("labelled bad") for problem in split.left_out)
        if bad and algorithm_of(self.experiment).capabilities.imitates:
            self.advise(
                tr(
                    "Answers that are labelled bad are left out, and not imitated: {count:,}. KTO would "
                    "learn from them too.",
                    count=bad,
                )
            )

    def advise_on_lengths(self, split: Split[Row], work: Workload) -> None:
        experiment, rows = self.experiment, [*split.train, *split.held_out]
        task, renderer = experiment.task, None
        with suppress(InputError):
            if Locator(self._store).check(task.model, task.checkpoint):
                renderer = cached_renderer(self._store.folder, task.model, task.prompting)
        samples = algorithm_of(experiment).capabilities.samples_responses
        if samples and (getattr(experiment.algorithm, "tools", None) or renderer is None):
            self.advise(tr("The lengths will be measured on the dataset when the run starts."))
        elif samples and renderer:
            if task.reward and (
                suited := {key: value for key, value in automatic.from_reward(experiment).items() if value}
            ):
                self.advise(tr("These suit the scale of the reward."), suited)
            reason = tr(
                "There is room for the longest prompt, and for a response as long as nearly any of the "
                "dataset's own, or else one of the usual length for this reward."
            )
            if lengths := lengths_for_sampling(experiment, rows, renderer, "", work.context):
                self.advise(reason, lengths)
        else:
            advice = rules.row_length(row_lengths(experiment, rows, renderer), work.context)
            estimated = (
                "" if renderer else " " + tr("These counts are estimates, as the tokenizer is not here yet.")
            )
            self.advise(advice.reason + estimated, dict(advice.values))

    def advise_on_duration(self, rows: int) -> None:
        if not (self._is_chosen("training.steps") or self._is_chosen("training.epochs")):
            advice = rules.duration(
                algorithm_of(self.experiment), rows, self.experiment.algorithm.rows_per_update
            )
            self.advise(advice.reason, dict(advice.values))

    def advise_on_memory(self, parameters: int) -> None:
        if parameters >= rules.LORA_FROM:
            reason = tr(
                "A model of this size learns about as well with LoRA, in a fraction of the memory and disk."
            )
            self.advise(reason, {"training.lora": True})
        elif self.experiment.training.load_in_4bit:
            self.advise(tr("Weights in four bits are trained through LoRA."), {"training.lora": True})
        if self.experiment.training.host:
            self.advise(tr("It trains on another machine, so nothing here was fitted to that one's memory."))
            return
        found = estimate(self.experiment.document(), self._store.folder, timed=False)
        if found.remedy is None:
            if not self.experiment.training.lora and parameters < rules.LORA_FROM:
                self.advise(
                    tr("All the weights are trained, as they fit in memory."), {"training.lora": False}
                )
        elif found.remedy.changes and not any(map(self._is_chosen, found.remedy.changes)):
            self.advise(tr("With these, it fits in this machine's memory."), found.remedy.changes)
        else:
            self.advise(found.warning)

    def _is_chosen(self, key: str) -> bool:
        return value_at(self._given, key) not in (None, [], "auto")
