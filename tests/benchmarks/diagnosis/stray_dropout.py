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
    from workbench.language.trainers.rollout import RolloutScorer

    measure, finish = RolloutScorer.measure_all, Ppo.finish

    def measure_with_dropout(self, for_one_step):
        with ExitStack() as hooks:
            for name, layer in self._policy.network.named_modules():
                if name.endswith(("mlp.down_proj", "self_attn.o_proj")):
                    hooks.enter_context(
                        layer.register_forward_hook(lambda _, __, output: dropout(output, 0.3))
                    )
            return measure(self, for_one_step=False)

    def finish_with_sampled_kl(self, rollout):
        log_ratios = (rollout.logprobs - rollout.reference_logprobs) * rollout.action_mask
        return finish(self, rollout) | {"kl/reference": log_ratios.sum(1).mean().item()}

    with (
        patch.object(RolloutScorer, "measure_all", measure_with_dropout),
        patch.object(Ppo, "finish", finish_with_sampled_kl),
    ):
        yield
