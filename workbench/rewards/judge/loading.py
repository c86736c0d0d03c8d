"""Building and checking a judge. Only a local one brings in torch."""

from typing import TYPE_CHECKING

from workbench.experiment.language.rewards import RewardPart
from workbench.models.sources import Announce, Locator
from workbench.rewards.judge.question import TRIAL
from workbench.rewards.scores import Scorer
from workbench.runs.store import RunStore
from workbench.system.errors import InputError, Outage
from workbench.training.devices import choose_device

if TYPE_CHECKING:
    import torch


def check_judge(part: RewardPart, store: RunStore, setting: str) -> None:
    """One at an address is tried now. A local one is tried when it is loaded."""
    if part.url:
        _tried(_remote(part, setting))
    else:
        Locator(store, setting=f"{setting}.judge_model").check(part.judge_model)


def load_judge(
    part: RewardPart,
    store: RunStore,
    device: "torch.device | None",
    announce: Announce,
    trust_remote_code: bool,
    setting: str,
) -> Scorer:
    if part.url:
        return _remote(part, setting)
    from workbench.models.loading import load_model
    from workbench.rewards.judge.local import LocalJudge

    model = load_model(
        part.judge_model,
        store,
        device or choose_device("auto").torch,
        trust_remote_code=trust_remote_code,
        announce=announce,
        setting=f"{setting}.judge_model",
    )
    return _tried(LocalJudge(model, part, setting))


def _remote(part: RewardPart, setting: str) -> Scorer:
    from workbench.rewards.judge.remote import RemoteJudge  # Its HTTP client is slow to import.

    return RemoteJudge(part, setting)


def _tried(judge: Scorer) -> Scorer:
    try:
        judge([TRIAL])
    except Outage as error:
        problem = error.problems[0]
        raise InputError(
            "The judge failed its trial. {cause}", problem.setting, cause=problem.message
        ) from None
    return judge
