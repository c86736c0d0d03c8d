"""Building the reward that an experiment's settings describe. Only a network's brings in torch."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.data.rows import prompt_text
from workbench.experiment.language.rewards import RewardPart
from workbench.models.sources import Announce, silent
from workbench.rewards.judge.loading import check_judge, load_judge
from workbench.rewards.manager import RewardManager, row_scorer
from workbench.rewards.rules import Keywords, Length
from workbench.rewards.scores import Attempt, Scorer
from workbench.rewards.weighted import Term, WeightedSum
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import marked

if TYPE_CHECKING:
    import torch

_RULES, _NETWORKS = ("keywords", "length"), ("classifier", "reward-model")


def check_reward(parts: Sequence[RewardPart], store: RunStore, *examples: Attempt | None) -> None:
    """Refuse before training what can be found wrong without weights. Each example is one of its rows."""
    rows = [example for example in examples if example]
    for index, part in enumerate(parts):
        setting = f"task.reward.{index}"
        if part.kind in _NETWORKS:
            from workbench.rewards.networks.loading import check_network

            check_network(part, store, setting)
        elif part.kind == "llm-judge":
            check_judge(part, store, setting)
        elif part.kind not in _RULES:
            _check_rows(part, rows, setting)


def _check_rows(part: RewardPart, rows: Sequence[Attempt], setting: str) -> None:
    scorer = row_scorer(part.kind, part, setting)
    for row in rows:
        try:
            scorer.check(row)
        except InputError as error:
            problem, prompt = error.problems[0], repr(prompt_text(row.prompt)[-80:])
            raise InputError(
                "For the prompt {prompt}: {cause}", problem.setting, prompt=prompt, cause=problem.message
            ) from None
    if rows and isinstance(scorer, RewardManager) and None not in map(scorer.precomputed, rows):
        raise InputError(
            "Every row already has a score, which no response can change, so nothing would be learnt. "
            "Remove the column of scores, or choose a kind such as numeric or qa.",
            setting,
        )


def load_reward(
    parts: Sequence[RewardPart],
    store: RunStore,
    device: "torch.device | None" = None,
    announce: Announce = silent,
    trust_remote_code: bool = False,
) -> WeightedSum:
    """Each term is named for its kind, and a second one of a kind is `kind-2`."""

    def scorer(part: RewardPart, setting: str) -> Scorer:
        if part.kind in _NETWORKS:
            from workbench.rewards.networks.loading import load_network_reward

            return load_network_reward(part, store, device, announce, trust_remote_code, setting)
        if part.kind == "llm-judge":
            return load_judge(part, store, device, announce, trust_remote_code, setting)
        if part.kind in _RULES:
            return Keywords(part.keywords) if part.kind == "keywords" else Length(part.target_length)
        return row_scorer(part.kind, part, setting)

    terms = []
    seen: Counter[str] = Counter()
    for index, part in enumerate(parts):
        announce(marked("Loading the reward"), None)
        seen[part.kind] += 1
        name = part.kind if seen[part.kind] == 1 else f"{part.kind}-{seen[part.kind]}"
        terms.append(Term(name, part.weight, scorer(part, f"task.reward.{index}")))
    return WeightedSum(terms)
