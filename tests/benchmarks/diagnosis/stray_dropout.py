"""PPO with a bug that drives KL negative in other trainers, and that no setting here brings on.

The policy is sampled without dropout and scored with it. KL is logged as those trainers log it: the mean
log-ratio of the sampled tokens.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch


@contextmanager
def stray_dropout():
    from torch.nn.functional import dropout

    from workbench.language.algorithms.ppo import Ppo

    measure, describe = Ppo._measure, Ppo._describe

    def measure_with_dropout(self, episodes):
        with ExitStack() as hooks:
            for name, layer in self.policy.network.named_modules():
                if name.endswith(("mlp.down_proj", "self_attn.o_proj")):
                    hooks.enter_context(
                        layer.register_forward_hook(lambda _, __, output: dropout(output, 0.3))
                    )
            return measure(self, episodes)

    def describe_by_samples(self, rollout, targets):
        log_ratios = (rollout.logprobs - rollout.reference_logprobs) * rollout.action_mask
        return describe(self, rollout, targets) | {"kl/reference": log_ratios.sum(1).mean().item()}

    with patch.multiple(Ppo, _measure=measure_with_dropout, _describe=describe_by_samples):
        yield
