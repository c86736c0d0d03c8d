"""What other tools call our metrics, and what a log's names tell of how it was trained."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers.log import Log
from workbench.runs.importers.tables import headings
from workbench.runs.metrics.catalogue import CATALOGUE
from workbench.runs.metrics.log import Curve

# In `key` form, best first: from Stable-Baselines3, transformers, TRL, CleanRL, verl, RLlib and Spinning Up,
# and what people call them in their own tables. Where two are in one log, the later keeps its own name.
_KNOWN = {
    "reward/mean": """rollout_ep_rew_mean charts_episodic_return rewards_margins reward_gap margin
        objective_scores env_reward_mean critic_score_mean episode_reward_mean episode_return_mean
        charts_avg_episodic_return averageepret
        reward mean_reward return episode_reward episode_return episodic_return ep_rew_mean
        total_reward avg_reward average_reward rewards train_reward monitor_r""",
    "episode/length": """rollout_ep_len_mean charts_episodic_length episode_len_mean ep_len_mean eplen
        monitor_l""",
    "kl/update": """approx_kl losses_approx_kl kl_divergence_loss policy_approxkl_avg ppo_policy_approxkl
        mean_kl_loss mean_kl actor_ppo_kl losses_kl losses_old_approx_kl""",
    "kl/reference": "objective_kl",
    "kl/coefficient": """objective_kl_coef kl_coef curr_kl_coeff cur_kl_coeff actor_kl_coef critic_kl_coeff
        actor_reward_kl_penalty_coeff""",
    "entropy": """entropy_loss losses_entropy policy_entropy_avg ppo_policy_entropy actor_entropy
        actor_entropy_loss policy_entropy mean_entropy""",
    "loss/total": "loss ppo_loss_total losses_td_loss losses_loss total_loss training_loss train_loss",
    "loss/policy": """policy_gradient_loss policy_loss losses_policy_loss loss_policy_avg ppo_loss_policy
        actor_pg_loss actor_loss losses_actor_loss mean_pi_loss pi_loss losspi""",
    "loss/value": """value_loss losses_value_loss loss_value_avg ppo_loss_value critic_vf_loss critic_loss
        losses_qf_loss losses_qf1_loss mean_vf_loss vf_loss qf_loss lossv lossq""",
    "value/mean": """losses_q_values losses_qf1_values ppo_val_mean critic_values_mean qf_mean mean_q
        averagevvals averageqvals averageq1vals""",
    "value/explained_variance": """explained_variance losses_explained_variance ppo_val_var_explained
        critic_vf_explained_var vf_explained_var""",
    "policy/clip_fraction": """clip_fraction losses_clipfrac policy_clipfrac_avg ppo_policy_clipfrac
        clip_ratio_region_mean actor_pg_clipfrac clipfrac""",
    "optimiser/learning_rate": """learning_rate charts_learning_rate ppo_learning_rate actor_lr lr cur_lr
        default_optimizer_learning_rate""",
    "optimiser/gradient_norm": """grad_norm actor_grad_norm gradient_norm grad_gnorm
        gradients_default_optimizer_global_norm""",
    "exploration/epsilon": "rollout_exploration_rate charts_epsilon epsilon",
    "reward/chosen": "rewards_chosen chosen_reward_mean",
    "reward/rejected": "rewards_rejected rejected_reward_mean",
    "reward/tied_groups": "frac_reward_zero_std",
    "train/accuracy": "rewards_accuracies accuracy train_accuracy train_acc",
    "train/token_accuracy": "mean_token_accuracy",
    "response/length": """completions_mean_length completion_length response_length_mean
        tokens_responses_len_mean""",
    "response/ended": "completions_clipped_ratio response_length_clip_ratio",
    "eval/return": """eval_mean_reward eval_episodic_return eval_episode_reward eval_episode_return_mean
        eval_episode_reward_mean averagetestepret""",
    "eval/return_deviation": "eval_std_reward",
    "eval/length": "eval_mean_ep_length eval_episode_len_mean testeplen",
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
    ("language", "ppo", "critic_score_mean critic_vf_loss"),
    ("language", "", "critic_score_mean"),
    ("language", "ppo", "remaining_time percentage reward"),
    ("language", "", "remaining_time percentage"),
    ("language", "sft", "lr_1e_3"),
    ("control", "ppo", "clip_fraction"),
    ("control", "ppo", "clipfrac averageepret"),
    ("control", "ppo", "mean_kl_loss vf_loss_unclipped"),
    ("control", "ppo", "cur_kl_coeff vf_loss"),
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
_MEANINGS = _OURS | {
    theirs: ours for ours, names in _KNOWN.items() for theirs in names.split() if theirs not in _OURS
}
# RLlib has moved its metrics several times, and keeps those of learning under the name of their policy.
_RLLIB_LEARNER = re.compile(
    r"(?:learners|info/learner|info)/(?:(?!__all)([^/]+)/)??(?:learner_stats/)?([^/]+)"
)
_RLLIB_SAMPLER = re.compile(
    r"(evaluation/)?(?:(?:sampler_results|env_runners|env_runner_results)/)?(episode_\w+)"
)


def key(name: str) -> str:
    """The same for `train/loss` and `loss`, and for `val/loss` and `eval_loss`."""
    name = re.sub(r"[\W_]+", "_", re.sub("^(?:ray/tune|train|training)/", "", name.casefold())).strip("_")
    return re.sub(r"^val(?:id(?:ation)?)?_(?!clipfrac|ratio|num_eos)", "eval_", name)


def meaning(name: str) -> str:
    """Its `key`, without the place where a tool keeps it. `loss/val` is `eval_loss` too."""
    name = name.lower().removeprefix("ray/tune/")
    if learned := _RLLIB_LEARNER.fullmatch(name):
        return key(learned[2])
    if sampled := _RLLIB_SAMPLER.fullmatch(name):
        return key(f"eval/{sampled[2]}" if sampled[1] else sampled[2])
    chart, _, line = name.rpartition("/")
    return key(
        f"{line}/{chart}" if chart and line in ("train", "val", "valid", "validation", "eval") else name
    )


def by_meaning(names: Iterable[str]) -> dict[str, str]:
    """Of names that mean the same, the first."""
    return {meaning(name): name for name in reversed(list(names))}


def known_as(name: str) -> str | None:
    return _MEANINGS.get(meaning(name))


def guess_training(names: Iterable[str]) -> tuple[str, str]:
    """The kind of task, and the algorithm or nothing."""
    keys = set(map(meaning, names))
    matching = (
        (kind, algorithm) for kind, algorithm, signature in _SIGNATURES if keys >= set(signature.split())
    )
    return next(matching, ("control", ""))


def score_of(curves: Mapping[str, Curve]) -> str:
    """Failing a known one, the first that is named as a reward is, or else the first that is no count."""
    metrics = [name for name in curves if plain_name(name) not in (*headings.STEPS, *headings.CLOCKS)]
    rewards = [name for name in metrics if re.search("reward|return", name, re.IGNORECASE)]
    return next(name for name in (*_SCORES, *rewards, *metrics, *curves) if name in curves)


def translate(log: Log) -> None:
    """Gives each curve our name for it, where there is one."""
    rest = {name: _without_blanks(name, curve) for name, curve in log.curves.items() if name not in CATALOGUE}
    found = {name: curve for name, curve in log.curves.items() if name in CATALOGUE}
    names = by_meaning(rest)
    for theirs, ours in _MEANINGS.items():
        if ours not in found and names.get(theirs) in rest:
            curve = rest.pop(names[theirs])
            found[ours] = (
                replace(curve, values=_OPPOSITES[theirs] - curve.values) if theirs in _OPPOSITES else curve
            )
    main = (name for name in log.curves if known_as(name) or meaning(name) == "kl")
    learned = (_RLLIB_LEARNER.fullmatch(name.removeprefix("ray/tune/")) for name in main)
    if len(policies := list(dict.fromkeys(each[1] for each in learned if each and each[1]))) > 1:
        log.note("It trained several policies. The main curves are those of {name}.", name=repr(policies[0]))
    log.curves = found | rest


def _without_blanks(name: str, curve: Curve) -> Curve:
    """RLlib logs NaN until an episode has ended, and between evaluations. That is no divergence."""
    sampled, is_known = _RLLIB_SAMPLER.fullmatch(name.removeprefix("ray/tune/")), np.isfinite(curve.values)
    if not (sampled and sampled[2].endswith(("_mean", "_min", "_max")) and is_known.any()):
        return curve
    kept = is_known if sampled[1] else np.logical_or.accumulate(is_known)
    return Curve(curve.steps[kept], curve.values[kept], curve.seconds[kept])
