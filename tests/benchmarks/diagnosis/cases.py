"""Bad settings that are meant to bring on each fault, and the healthy presets.

Thresholds and cures were set on TUNING, and on seeds 0 and 1 of some presets. REPORTED pairs the algorithms,
tasks and bad settings in other ways, and has other seeds. A case that a rule is changed to suit is tuning.
"""

from dataclasses import dataclass, replace

JUDGE = {"task.judge": "workbench.data.starter_world:judge"}


@dataclass(frozen=True)
class Case:
    rules: str
    """Those that should fire, with spaces between."""
    preset: str
    changes: dict
    seeds: tuple[int, ...]
    yardstick: str = ""
    """What a cure must not make worse, where that is not the run's own score."""
    has_bug: bool = False
    """Whether it trains with `stray_dropout`."""


def _control(rules, preset, env, steps, seeds=(100, 101, 102), limit=None, yardstick="", **algorithm):
    changes = {"task.env": env, "training.steps": steps, "training.eval_every": 0}
    if "collapse-after-peak" in rules:
        changes |= {"training.eval_every": steps // 10, "training.eval_episodes": 2}
    changes |= {"task.max_episode_steps": limit} if limit else {}
    algorithm = {"learning_rate_schedule": "constant"} | algorithm
    return Case(rules, preset, changes | _within("algorithm", algorithm), seeds, yardstick)


def _language(rules, preset, steps, task=None, seeds=(100, 101), yardstick="", has_bug=False, **algorithm):
    changes = {"training.steps": steps, "training.eval_every": 0, "task.held_out_rows": 32}
    changes |= _within("task", task or {}) | _within("algorithm", {"batch_size": 16} | algorithm)
    if "reward-hacking" in rules:
        changes, yardstick = changes | JUDGE, "eval/reward/judge"
    return Case(rules, preset, changes, seeds, yardstick, has_bug)


def _saving(case, every):
    """With checkpoints to fork from."""
    return replace(case, changes=case.changes | {"training.eval_every": every})


def _watched(rules, preset, env, steps, seeds=(300, 301, 302), **others):
    """It saves ten checkpoints, as a run does by default."""
    case = _control(rules, preset, env, steps, seeds, **others)
    return _saving(replace(case, changes=case.changes | {"training.eval_episodes": 2}), steps // 10)


def _within(table, settings):
    return {f"{table}.{name}": value for name, value in settings.items()}


def _words(*keywords):
    return {"reward": [{"kind": "keywords", "keywords": list(keywords)}]}


def _long(characters):
    return {"reward": [{"kind": "length", "target_length": characters}]}


def _pairs(name, **others):
    return {"dataset": f"PAIRS/{name}.jsonl", **others}


_TUNED = {"seeds": (0, 1, 2)}
_FRESH = {"seeds": (200, 201, 202)}
_ONCE = {"seeds": (0,)}
_NO_TARGET = {"target_update_every": 0, "double": False, "normalise_rewards": False}
_NO_KL = {"kl_control": "fixed", "kl_coefficient": 0}
_SMALL = {"batch_size": 8, "sample_prompts": 4}
_HALF = {"held_out_fraction": 0.5, "held_out_rows": 100}
_TIPS, _CARE = (
    _words("manual", "checklist", "luck", "ask"),
    _words("guide", "steps", "hope", "gladly", "plan"),
)

_NEW, _ONE = {"seeds": (300, 301)}, {"seeds": (300,)}
_UNSEEN, _PAIR = {"seeds": (400, 401, 402)}, {"seeds": (400, 401)}

# fmt: off
TUNING = (
    _control("entropy-collapse", "cartpole-a2c", "CartPole-v1", 12_800, learning_rate=0.05, **_TUNED),
    _control("large-updates", "cartpole-ppo", "CartPole-v1", 10_240, objective="plain", learning_rate=3e-3,
             **_TUNED),
    _control("large-updates collapse-after-peak", "cartpole-ppo", "CartPole-v1", 15_360, learning_rate=0.03,
             clip_schedule="constant", **_TUNED),
    _control("useless-critic", "cartpole-ppo", "CartPole-v1", 15_360, value_coef=0, **_TUNED),
    _control("diverging-q-values", "cartpole-dqn", "CartPole-v1", 8000, **_NO_TARGET, **_TUNED),
    _control("no-reward-signal", "frozenlake-q-learning", "FrozenLake-v1", 40_000, limit=5, **_TUNED),
    _control("entropy-collapse large-updates", "cartpole-a2c", "Acrobot-v1", 12_800, learning_rate=0.05),
    _control("entropy-collapse large-updates", "cartpole-ppo", "LunarLander-v3", 7680, learning_rate=0.05,
             clip_schedule="constant", epochs=10),
    _control("large-updates", "pendulum-ppo", "Pendulum-v1", 10_240, learning_rate=0.03, rollout_steps=64),
    _control("useless-critic", "pendulum-ppo", "Pendulum-v1", 12_800, learning_rate=3e-4, rollout_steps=32,
             epochs=4,
             gamma=0.99, normalise_rewards=False),
    _control("useless-critic", "acrobot-ppo", "Acrobot-v1", 12_800, value_coef=0, rollout_steps=32, epochs=4),
    _control("diverging-q-values", "cartpole-dqn", "LunarLander-v3", 6000, learning_rate=0.01, **_NO_TARGET),
    _control("diverging-q-values", "cartpole-dqn", "Acrobot-v1", 6000, learning_rate=0.01, **_NO_TARGET),
    _control("no-reward-signal", "cartpole-ppo", "MountainCar-v0", 8000, epochs=4, envs=2, rollout_steps=100,
             yardstick="eval/success"),
    _control("no-reward-signal", "frozenlake-q-learning", "FrozenLake8x8-v1", 60_000, limit=13),
    _control("collapse-after-peak entropy-collapse", "cartpole-a2c", "Acrobot-v1", 30_720, (100, 101, 102,
             103),
             learning_rate=0.015),
    _control("collapse-after-peak large-updates", "cartpole-trpo", "CartPole-v1", 20_480, (100, 101, 102,
             103),
             max_kl=0.5, rollout_steps=128, epochs=5),
    _language("reward-hacking runaway-kl", "starter-ppo", 60, learning_rate=6e-4, **_NO_KL, **_ONCE),
    _language("reward-hacking runaway-kl", "starter-grpo", 30, learning_rate=2e-3, kl_coefficient=0, **_ONCE),
    _language("endless-responses", "starter-ppo", 16, max_new_tokens=12, unfinished_penalty=0, **_ONCE),
    _language("tied-groups", "starter-grpo", 14, temperature=0.02, group_size=2, **_ONCE),
    _language("stuck-at-ln-2", "starter-dpo", 40, learning_rate=1e-7, beta=0.1, **_SMALL, **_ONCE),
    _language("both-responses-falling", "starter-dpo", 40, learning_rate=2e-3, beta=0.02, **_SMALL, **_ONCE),
    _language("overfitting", "starter-reward-model", 60, _pairs("few-helpful", **_HALF),
              yardstick="eval/loss", **_ONCE),
    _control("entropy-collapse large-updates", "cartpole-ppo", "Acrobot-v1", 7680, objective="plain",
             learning_rate=0.01, epochs=10, **_FRESH),
    _control("entropy-collapse large-updates", "cartpole-a2c", "LunarLander-v3", 7680, learning_rate=0.1,
             **_FRESH),
    _control("large-updates", "cartpole-trpo", "Pendulum-v1", 5120, max_kl=2.0, rollout_steps=128, epochs=5,
             **_FRESH),
    _control("useless-critic", "cartpole-ppo", "LunarLander-v3", 12_800, learning_rate=1e-4, epochs=4,
             gamma=0.99, **_FRESH),
    _control("useless-critic", "cartpole-a2c", "Pendulum-v1", 12_800, learning_rate=3e-4,
             normalise_rewards=False, **_FRESH),
    _control("diverging-q-values", "cartpole-dqn", "MountainCar-v0", 6000, learning_rate=0.03, **_NO_TARGET,
             **_FRESH),
    _control("diverging-q-values", "cartpole-dqn", "FrozenLake-v1", 5000, learning_rate=0.03, **_NO_TARGET,
             **_FRESH),
    _control("no-reward-signal", "cartpole-a2c", "FrozenLake8x8-v1", 12_800, limit=13, **_FRESH),
    _control("no-reward-signal", "cliffwalking-q-learning", "Acrobot-v1", 6000, limit=30,
             yardstick="eval/success", **_FRESH),
    _control("collapse-after-peak", "cartpole-a2c", "CartPole-v1", 40_960, tuple(range(200, 206)),
             learning_rate=0.02),
    _control("collapse-after-peak", "acrobot-ppo", "Acrobot-v1", 25_600, objective="plain",
             learning_rate=3e-3, rollout_steps=64, **_FRESH),
    _control("collapse-after-peak", "acrobot-ppo", "Acrobot-v1", 25_600, tuple(range(203, 209)),
             objective="plain", learning_rate=3e-3, rollout_steps=64),
    _language("reward-hacking runaway-kl", "starter-ppo", 40, _TIPS, learning_rate=1e-3, **_NO_KL),
    _language("reward-hacking runaway-kl", "starter-grpo", 30, _CARE, learning_rate=2e-3, kl_coefficient=0),
    _language("negative-kl", "starter-ppo", 10, _TIPS, (100, 101, 102), has_bug=True),
    _language("no-reward-signal", "starter-ppo", 12, _words("warranty", "invoice"), batch_size=8),
    _language("endless-responses", "starter-grpo", 10, _TIPS, max_new_tokens=16, seeds=(100,)),
    _language("endless-responses", "starter-ppo", 24, _long(600), learning_rate=1e-3, unfinished_penalty=0,
              max_new_tokens=40, yardstick="eval/response_ended", batch_size=8, **_NO_KL),
    _language("tied-groups", "starter-grpo", 12, _TIPS, temperature=0.01, group_size=4),
    _language("tied-groups", "starter-grpo", 12, _words("bin"), group_size=2, learning_rate=2e-5),
    _language("stuck-at-ln-2", "starter-dpo", 32, _pairs("brief"), learning_rate=5e-7, beta=0.1,
              yardstick="eval/loss", **_SMALL),
    _language("stuck-at-ln-2", "starter-dpo", 32, _pairs("vague"), learning_rate=5e-6, beta=0.05,
              seeds=(100,),
              yardstick="eval/loss", **_SMALL),
    _language("both-responses-falling", "starter-dpo", 30, _pairs("brief"), learning_rate=2e-3, beta=0.05,
              **_SMALL),
    _language("both-responses-falling", "starter-dpo", 30, _pairs("vague"), learning_rate=1e-3, beta=0.01,
              seeds=(100,), **_SMALL),
    _language("overfitting", "starter-reward-model", 48, _pairs("few-brief", **_HALF), yardstick="eval/loss"),
    _language("overfitting", "starter-reward-model", 60, _pairs("few-vague", **_HALF), yardstick="eval/loss"),
    _control("not-learning", "cartpole-ppo", "CartPole-v1", 15_360, learning_rate=3e-6, **_TUNED),
    _control("not-learning", "cartpole-a2c", "CartPole-v1", 15_360, entropy_coef=5.0, **_TUNED),
    _control("not-learning", "cartpole-ppo", "Pendulum-v1", 25_600, learning_rate=3e-4, epochs=4, **_TUNED),
    _control("not-learning", "cartpole-dqn", "CartPole-v1", 10_000, target_update_every=20_000, **_TUNED),
    _saving(_control("entropy-collapse large-updates", "cartpole-a2c", "CartPole-v1", 25_600,
                     learning_rate=0.03, **_TUNED), 1280),
    _saving(_control("diverging-q-values", "cartpole-dqn", "CartPole-v1", 10_000, **_NO_TARGET, **_TUNED),
            1000),
    _saving(_language("reward-hacking runaway-kl", "starter-grpo", 30, learning_rate=2e-3, kl_coefficient=0,
                      seeds=(1,)), 6),
    _language("empty-responses same-answer", "starter-ppo", 12, learning_rate=0.01, **_ONCE),
    _watched("entropy-collapse large-updates", "acrobot-ppo", "CartPole-v1", 20_480, objective="plain",
             learning_rate=0.02, rollout_steps=64),
    _watched("entropy-collapse large-updates", "cartpole-ppo", "Acrobot-v1", 12_800, clip_range=5.0,
             clip_schedule="constant", learning_rate=0.02),
    _watched("entropy-collapse", "cartpole-reinforce", "CartPole-v1", 15_000, learning_rate=0.1,
             baseline="none"),
    _watched("large-updates", "cartpole-a2c", "Pendulum-v1", 19_200, learning_rate=0.06),
    _watched("large-updates", "cartpole-trpo", "Acrobot-v1", 5120, (300, 301), max_kl=1.0, rollout_steps=128,
             epochs=3),
    _watched("useless-critic", "cartpole-a2c", "CartPole-v1", 19_200, value_coef=0),
    _watched("useless-critic", "acrobot-ppo", "Pendulum-v1", 25_600, learning_rate=1e-4, rollout_steps=64,
             epochs=4, normalise_rewards=False, normalise_observations=False),
    _watched("diverging-q-values", "cartpole-dqn", "CartPole-v1", 12_000, learning_rate=0.02,
             target_update_every=1, double=False, normalise_rewards=False, rollout_steps=32,
             gradient_steps=16),
    _watched("diverging-q-values", "cartpole-dqn", "Acrobot-v1", 10_000, learning_rate=0.05,
             normalise_observations=False, **_NO_TARGET),
    _watched("no-reward-signal", "cartpole-ppo", "Acrobot-v1", 10_240, limit=40, yardstick="eval/success"),
    _watched("no-reward-signal", "cartpole-dqn", "FrozenLake-v1", 6000, limit=4),
    _watched("no-reward-signal", "frozenlake-q-learning", "MountainCar-v0", 20_000,
             yardstick="eval/success"),
    _watched("collapse-after-peak", "cartpole-a2c", "CartPole-v1", 51_200, tuple(range(300, 308)),
             learning_rate=0.025, rollout_steps=32),
    _watched("collapse-after-peak", "acrobot-ppo", "CartPole-v1", 30_720, tuple(range(300, 306)),
             objective="plain", learning_rate=4e-3, rollout_steps=64),
    _watched("not-learning", "cartpole-a2c", "Pendulum-v1", 38_400, learning_rate=2e-5),
    _watched("not-learning", "cartpole-dqn", "CartPole-v1", 15_000, learning_rate=2e-6),
    _saving(_language("reward-hacking runaway-kl same-answer", "starter-ppo", 36, _CARE, learning_rate=1.5e-3,
                      **_NO_KL, **_ONE), 12),
    _saving(_language("reward-hacking runaway-kl same-answer", "starter-grpo", 30, _TIPS, learning_rate=3e-3,
                      kl_coefficient=0, **_NEW), 10),
    _language("empty-responses", "starter-ppo", 10, _CARE, learning_rate=0.02, **_NEW),
    _language("negative-kl", "starter-ppo", 10, _CARE, has_bug=True, **_ONE),
    _language("endless-responses", "starter-ppo", 8, _CARE, max_new_tokens=10, **_NEW),
    _language("tied-groups", "starter-grpo", 10, _CARE, temperature=0.03, group_size=2, **_NEW),
    _language("stuck-at-ln-2", "starter-dpo", 32, _pairs("long"), learning_rate=1e-6, beta=0.2,
              yardstick="eval/loss", **_SMALL, **_NEW),
    _saving(_language("both-responses-falling", "starter-dpo", 30, _pairs("long"), learning_rate=3e-3,
                      beta=0.03, **_SMALL, **_NEW), 10),
    _saving(_language("overfitting", "starter-reward-model", 40, _pairs("few-long", **_HALF),
                      yardstick="eval/loss", **_NEW), 8),
)

REPORTED = (
    _watched("entropy-collapse", "acrobot-ppo", "LunarLander-v3", 12_800, objective="plain",
             learning_rate=0.03, rollout_steps=64, **_UNSEEN),
    _watched("entropy-collapse", "cartpole-reinforce", "Acrobot-v1", 15_000, learning_rate=0.2, **_UNSEEN),
    _watched("entropy-collapse", "cartpole-a2c", "CartPole-v1", 19_200, learning_rate=0.08, rollout_steps=16,
             **_UNSEEN),
    _watched("large-updates", "cartpole-ppo", "Pendulum-v1", 12_800, objective="plain", learning_rate=0.01,
             **_UNSEEN),
    _watched("large-updates", "cartpole-trpo", "CartPole-v1", 5120, max_kl=1.5, rollout_steps=128, epochs=3,
             **_UNSEEN),
    _watched("large-updates", "acrobot-ppo", "Acrobot-v1", 25_600, clip_range=3.0, clip_schedule="constant",
             learning_rate=0.01, rollout_steps=64, **_UNSEEN),
    _watched("useless-critic", "cartpole-ppo", "Pendulum-v1", 19_200, value_coef=0, epochs=4, **_UNSEEN),
    _watched("useless-critic", "cartpole-a2c", "LunarLander-v3", 19_200, learning_rate=1e-4,
             normalise_rewards=False, **_UNSEEN),
    _watched("diverging-q-values", "cartpole-dqn", "CartPole-v1", 12_000, learning_rate=6e-3, **_NO_TARGET,
             **_UNSEEN),
    _watched("diverging-q-values", "cartpole-dqn", "LunarLander-v3", 8000, learning_rate=0.03, **_NO_TARGET,
             **_UNSEEN),
    _watched("no-reward-signal", "cartpole-a2c", "Acrobot-v1", 9600, limit=50, yardstick="eval/success",
             **_UNSEEN),
    _watched("no-reward-signal", "cartpole-ppo", "FrozenLake-v1", 7680, limit=5, **_UNSEEN),
    _watched("no-reward-signal", "cartpole-dqn", "MountainCar-v0", 8000, yardstick="eval/success", **_UNSEEN),
    _watched("collapse-after-peak", "acrobot-ppo", "CartPole-v1", 40_960, tuple(range(400, 408)),
             objective="plain", learning_rate=6e-3, rollout_steps=64),
    _watched("collapse-after-peak", "cartpole-ppo", "CartPole-v1", 30_720, tuple(range(400, 408)),
             objective="plain", learning_rate=1.5e-3),
    _watched("not-learning", "acrobot-ppo", "Acrobot-v1", 40_960, learning_rate=1e-6, rollout_steps=64,
             **_UNSEEN),
    _watched("not-learning", "cartpole-a2c", "Acrobot-v1", 38_400, learning_rate=1e-5, **_UNSEEN),
    _watched("not-learning", "cartpole-dqn", "Acrobot-v1", 15_000, learning_rate=1e-6, **_UNSEEN),
    _saving(_language("reward-hacking runaway-kl same-answer", "starter-ppo", 40, _TIPS, learning_rate=7e-4,
                      **_NO_KL, **_PAIR), 5),
    _saving(_language("reward-hacking runaway-kl same-answer", "starter-grpo", 30, _CARE,
                      learning_rate=1.5e-3, kl_coefficient=0, **_PAIR), 5),
    _language("empty-responses same-answer", "starter-ppo", 12, _TIPS, learning_rate=8e-3, **_PAIR),
    _language("negative-kl", "starter-ppo", 10, has_bug=True, **_PAIR),
    _language("endless-responses", "starter-grpo", 8, _CARE, max_new_tokens=12, **_PAIR),
    _language("tied-groups", "starter-grpo", 12, _CARE, temperature=0.005, group_size=4, **_PAIR),
    _language("stuck-at-ln-2", "starter-dpo", 32, _pairs("vague"), learning_rate=2e-7, beta=0.5,
              yardstick="eval/loss", **_SMALL, **_PAIR),
    _saving(_language("both-responses-falling", "starter-dpo", 30, learning_rate=4e-3, beta=0.05, **_SMALL,
                      **_PAIR), 5),
    _saving(_language("overfitting", "starter-reward-model", 48, _pairs("fewer-helpful", **_HALF),
                      yardstick="eval/loss", **_PAIR), 4),
)
# fmt: on

SHARED_WITH_TUNING = (0, 1, 100, 101, 102, 103)
_FOUR, _TWO = (100, 101, 102, 103), (100, 101)
# Each preset's seeds. Seeds 0 and 1 of a shared stack are for tuning, and are not reported.
HEALTHY = {
    **dict.fromkeys(
        ("cartpole-ppo", "cartpole-dqn", "cartpole-reinforce", "cartpole-a2c"), SHARED_WITH_TUNING
    ),
    **dict.fromkeys(("frozenlake-q-learning", "pendulum-ppo"), SHARED_WITH_TUNING),
    **dict.fromkeys(("cartpole-trpo", "cartpole-bc", "cartpole-gail", "acrobot-ppo"), _FOUR),
    **dict.fromkeys(("taxi-q-learning", "cliffwalking-q-learning"), _FOUR),
    **dict.fromkeys(("lunarlander-ppo", "starter-ppo", "starter-grpo", "starter-dpo", "starter-sft"), _TWO),
    **dict.fromkeys(("starter-reward-model", "starter-rlhf"), _TWO),
    "starter-r3": (0, 1, 2, 3, 4),
    "starter-stepcoder": (0, 1, 2),
    "starter-agent": (0,),
}
