"""What other tools call our metrics, and what a log's names tell of how it was trained."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from workbench.runs.metrics.catalogue import CATALOGUE
from workbench.runs.metrics.log import Curve

# In `key` form, best first: from Stable-Baselines3, transformers, TRL, CleanRL, verl, RLlib and Spinning Up,
# and what people call them in their own tables. Where two are in one log, the later keeps its own name.
_KNOWN = {
    "reward/mean": """rollout_ep_rew_mean charts_episodic_return rewards_margins reward_gap margin
        objective_scores env_reward_mean critic_score_mean episode_reward_mean episode_return_mean
        averageepret reward mean_reward return episode_reward episode_return episodic_return ep_rew_mean
        total_reward avg_reward average_reward rewards train_reward monitor_r""",
    "episode/length": """rollout_ep_len_mean charts_episodic_length episode_len_mean ep_len_mean eplen
        monitor_l""",
    "kl/update": "approx_kl losses_approx_kl kl_divergence_loss policy_approxkl_avg ppo_policy_approxkl",
    "kl/reference": "objective_kl",
    "kl/coefficient": "objective_kl_coef kl_coef",
    "entropy": """entropy_loss losses_entropy policy_entropy_avg ppo_policy_entropy actor_entropy
        policy_entropy""",
    "loss/total": "loss ppo_loss_total losses_td_loss total_loss training_loss train_loss",
    "loss/policy": """policy_gradient_loss policy_loss losses_policy_loss loss_policy_avg ppo_loss_policy
        actor_pg_loss actor_loss losspi""",
    "loss/value": """value_loss losses_value_loss loss_value_avg ppo_loss_value critic_vf_loss critic_loss
        lossv""",
    "value/mean": "losses_q_values ppo_val_mean critic_values_mean averagevvals",
    "value/explained_variance": """explained_variance losses_explained_variance ppo_val_var_explained
        critic_vf_explained_var""",
    "policy/clip_fraction": """clip_fraction losses_clipfrac policy_clipfrac_avg ppo_policy_clipfrac
        clip_ratio_region_mean actor_pg_clipfrac clipfrac""",
    "optimiser/learning_rate": "learning_rate charts_learning_rate ppo_learning_rate actor_lr lr",
    "optimiser/gradient_norm": "grad_norm actor_grad_norm gradient_norm",
    "exploration/epsilon": "rollout_exploration_rate charts_epsilon epsilon",
    "reward/chosen": "rewards_chosen chosen_reward_mean",
    "reward/rejected": "rewards_rejected rejected_reward_mean",
    "reward/tied_groups": "frac_reward_zero_std",
    "train/accuracy": "rewards_accuracies accuracy train_accuracy train_acc",
    "train/token_accuracy": "mean_token_accuracy",
    "response/length": """completions_mean_length completion_length response_length_mean
        tokens_responses_len_mean""",
    "response/ended": "completions_clipped_ratio response_length_clip_ratio",
    "eval/return": "eval_mean_reward eval_episodic_return eval_episode_reward",
    "eval/return_deviation": "eval_std_reward",
    "eval/length": "eval_mean_ep_length",
    "eval/success": "eval_success_rate",
    "eval/accuracy": "eval_rewards_accuracies eval_acc",
    "eval/token_accuracy": "eval_mean_token_accuracy",
    "eval/margin": "eval_rewards_margins eval_reward_gap",
}
# The value is `offset - theirs`.
_OPPOSITES = {"entropy_loss": 0, "completions_clipped_ratio": 1, "response_length_clip_ratio": 1}
# The first algorithm whose names a log has all of.
_SIGNATURES = (
    ("language", "dpo", "rewards_margins"),
    ("language", "grpo", "frac_reward_zero_std"),
    ("language", "grpo", "reward_std completion_length"),
    ("language", "ppo", "objective_kl"),
    ("language", "reward-model", "reward_gap"),
    ("language", "reward-model", "margin accuracy"),
    ("language", "sft", "mean_token_accuracy"),
    ("language", "sft", "perplexity"),
    ("control", "ppo", "clip_fraction"),
    ("control", "ppo", "losses_clipfrac"),
    ("control", "trpo", "is_line_search_success"),
    ("control", "a2c", "policy_loss entropy_loss"),
    ("control", "dqn", "rollout_exploration_rate"),
    ("control", "dqn", "losses_td_loss"),
    ("language", "", "epoch learning_rate loss"),
    ("language", "", "response_length_mean"),
    ("language", "", "kl_reference"),
    ("language", "", "eval_loss"),
)
_SCORES = ("eval/return", "eval/reward", "eval/accuracy", "reward/mean", "eval/loss", "loss/total")
_OURS = {name.replace("/", "_"): name for name in CATALOGUE}


def key(name: str) -> str:
    """The same for `train/loss` and `loss`, and for `val/loss` and `eval_loss`."""
    name = re.sub(r"[\W_]+", "_", name.casefold().removeprefix("train/").removeprefix("training/")).strip("_")
    return re.sub(r"^val(?:id(?:ation)?)?_(?!clipfrac|ratio|num_eos)", "eval_", name)


def guess_training(names: Iterable[str]) -> tuple[str, str]:
    """The kind of task, and the algorithm or nothing."""
    keys = set(map(key, names))
    matching = (
        (kind, algorithm) for kind, algorithm, signature in _SIGNATURES if keys >= set(signature.split())
    )
    return next(matching, ("control", ""))


def score_of(curves: Mapping[str, Curve]) -> str:
    return next((name for name in _SCORES if name in curves), next(iter(curves)))


def catalogued(curves: Mapping[str, Curve], kind: str) -> tuple[dict[str, Curve], list[str]]:
    """Each curve under our name for it or else its own, and notes on what had to be worked out."""
    rest = {name: curve for name, curve in curves.items() if name not in CATALOGUE}
    found = {name: curve for name, curve in curves.items() if name in CATALOGUE}
    by_key = {key(name): name for name in reversed(rest)}
    known = [(ours, theirs) for theirs, ours in _OURS.items()]
    known += [(ours, theirs) for ours, names in _KNOWN.items() for theirs in names.split()]
    for ours, theirs in known:
        if ours not in found and by_key.get(theirs) in rest:
            curve = rest.pop(by_key[theirs])
            found[ours] = (
                replace(curve, values=_OPPOSITES[theirs] - curve.values) if theirs in _OPPOSITES else curve
            )
    notes = []
    ours = "kl/reference" if kind == "language" else "kl/update"
    if ours not in found and by_key.get("kl") in rest:
        if kind == "language" and (length := found.get("response/length")):
            kl = rest[by_key["kl"]]
            found[ours] = replace(kl, values=kl.values * np.interp(kl.steps, length.steps, length.values))
            notes.append("Its KL is per token, so kl/reference is that times the mean length of a response.")
        else:
            found[ours] = rest.pop(by_key["kl"])
    return found | rest, notes
