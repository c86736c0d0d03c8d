"""Loading and checking the rewards that are networks: a classifier, or a trained reward model."""

from collections.abc import Sequence
from pathlib import Path

import torch

from workbench.experiment.language.rewards import RewardPart
from workbench.models.loading import load_model
from workbench.models.scoring import score_responses
from workbench.models.sources import Announce, Locator, ModelFiles
from workbench.rewards.networks.classifier import Classifier, find_label
from workbench.rewards.scores import Attempt, Score, Scorer
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.devices import choose_device


def check_network(part: RewardPart, store: RunStore, setting: str) -> None:
    if part.kind == "reward-model":
        _check_reward_model(part.run, store, f"{setting}.run")
    elif files := Locator(store, setting=f"{setting}.model").check(part.model):
        find_label(_classifier_folder(files, setting), part, setting)


def load_network_reward(
    part: RewardPart,
    store: RunStore,
    device: torch.device | None,
    announce: Announce,
    trust_remote_code: bool,
    setting: str,
) -> Scorer:
    device = device or choose_device("auto").torch
    if part.kind == "reward-model":
        return RewardModel(part.run, store, device, trust_remote_code, f"{setting}.run")
    files = Locator(store, announce, f"{setting}.model").find(part.model)
    return Classifier(_classifier_folder(files, setting), part, setting, device)


class RewardModel:
    """A reward-model run, or a model exported from one. It reads as many tokens as it was trained on."""

    def __init__(
        self,
        name: str,
        store: RunStore,
        device: torch.device,
        trust_remote_code: bool = False,
        setting: str = "",
    ) -> None:
        _check_reward_model(name, store, setting)
        self._model = load_model(
            name, store, device, "score", trust_remote_code=trust_remote_code, setting=setting
        )
        run = store.lookup(name)
        self._max_length = run.document()["algorithm"].get("max_length") if run else None

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        prompts, responses = [each.prompt for each in attempts], [each.response for each in attempts]
        return [Score(score) for score in score_responses(self._model, prompts, responses, self._max_length)]


def _check_reward_model(name: str, store: RunStore, setting: str) -> None:
    if not name:
        raise InputError(
            "No reward model is named. Pick a reward-model run, or train one as a stage.", setting
        )
    if (run := store.lookup(name)) and not (record := run.record()).capabilities.trains_reward_model:
        raise InputError(
            "Run {id} is {algorithm}, not a reward model. Pick a reward-model run.",
            setting,
            id=run.id,
            algorithm=record.algorithm,
        )
    Locator(store, setting=setting).check(name)


def _classifier_folder(files: ModelFiles, setting: str) -> Path:
    if files.step is not None:
        raise InputError(
            "'{model}' is a run. Use the kind reward-model for it.", f"{setting}.model", model=files.name
        )
    if files.adapters:
        raise InputError(
            "'{model}' is an adapter. Merge it into its model first.", f"{setting}.model", model=files.name
        )
    return files.weights
