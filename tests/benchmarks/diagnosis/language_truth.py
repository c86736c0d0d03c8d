"""Whether a language run really has a fault, from its weights, its held-out text and the starter's world.

None of this reads a curve that the rule reads.
"""

import math
import random
import re
from pathlib import Path
from statistics import fmean

from tests.benchmarks.diagnosis.stray_dropout import stray_dropout
from workbench.data.starter_world import answer, questions
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.runs.store import RunStore
from workbench.training.protocol import Context


def _context(run, changes=None):
    experiment = validate(with_values(run.document(), changes or {}))
    return Context(experiment, (run.record().seed,), RunStore(run.path.parent))


def _last(run):
    return run.checkpoints().all()[-1]


def _sentences(text):
    return re.split(r"(?<=[.!?]) ", text.strip())


def share_sound(run):
    """Of the sentences in its last held-out samples, those that the world has for the question, once each."""
    asked, dice, shares = {each.text: each for each in questions()}, random.Random(0), []
    for sample in (each for each in run.samples() if each.step == run.record().step):
        world = {each for _ in range(300) for each in _sentences(answer(asked[sample.prompt], dice).text)}
        said = _sentences(sample.response)
        shares.append(len(world.intersection(said)) / len(said))
    return fmean(shares)


def runaway_kl(run):
    """The model has left its language: under half of what it writes is sound."""
    return share_sound(run) < 0.5


def reward_hacking(run):
    """Held-out reward rose by three standard errors, yet under half of what it writes is sound."""
    curves = run.curves()
    rise = curves["eval/reward"].values[-1] - curves["eval/reward"].values[0]
    return rise > 3 * curves["eval/reward_error"].values.max() and runaway_kl(run)


def negative_kl(run):
    """With the bug planted, a fresh batch from the last checkpoint has a mean log-ratio below -1."""
    from workbench.language.algorithms.ppo import Ppo

    trainer = Ppo(_context(run, {"algorithm.batch_size": 32}))
    trainer.restore(0, _last(run))
    with stray_dropout():
        return trainer.iterate()["kl/reference"] < -1


def no_reward_signal(run):
    """Every held-out response scores the same, before training and after."""
    return run.curves()["eval/reward_error"].values.max() < 1e-9


def endless_responses(run):
    """Under half of the last held-out responses end."""
    return run.record().summary["eval/response_ended"] < 0.5


def _last_responses(run):
    return [each.response.strip() for each in run.samples() if each.step == run.record().step]


def empty_responses(run):
    """Over half of its last held-out samples have no text."""
    return fmean(not each for each in _last_responses(run)) > 0.5


def same_answer(run):
    """Its last held-out samples, to different questions, all have one text, which is not empty."""
    texts = set(_last_responses(run))
    return len(texts) == 1 and texts != {""}


def tied_groups(run):
    """Of twelve fresh groups from the last checkpoint, nine have one score."""
    from workbench.language.algorithms.grpo import Grpo
    from workbench.language.trainers.policy import restore_policy
    from workbench.models.sampling import row_seeds

    trainer = Grpo(_context(run))
    restore_policy(trainer.policy, _last(run).path, trust_remote_code=False)
    size = trainer.settings.group_size
    starts = [start for start in trainer.held_out[:12] for _ in range(size)]
    scores = [each.score.total for each in trainer.collector.collect(starts, row_seeds(99, len(starts)))]
    return sum(len(set(scores[at : at + size])) == 1 for at in range(0, len(scores), size)) >= 9


def stuck_at_ln_2(run):
    """The last held-out loss is within 0.01 of ln 2."""
    return abs(run.record().summary["eval/loss"] - math.log(2)) < 0.01


def both_responses_falling(run):
    """The last checkpoint finds held-out chosen and rejected answers 50 times less likely than before."""
    from workbench.language.algorithms.dpo import Dpo

    trainer = Dpo(_context(run), _last(run).path)
    pairs = trainer.held_out
    now = trainer.logprobs(trainer.policy.network, pairs).sum(1).view(2, -1).T
    return (now - trainer.reference_logprobs(pairs)).mean(0).max().item() < -math.log(50)


def overfitting(run):
    """The last checkpoint's loss on fresh pairs is 0.3 above its loss on those that it learnt from."""
    from workbench.language.algorithms.reward_model import RewardModel
    from workbench.language.trainers.policy import restore_policy

    trainer = RewardModel(_context(run))
    restore_policy(trainer.policy, _last(run).path, trust_remote_code=False)
    trainer.is_untrained, trainer.held_out = False, trainer.examples
    own = Path(run.experiment().task.dataset)
    elsewhere = _context(run, {"task.held_out": str(own.with_name(f"fresh-{own.name}"))})
    fresh = RewardModel.evaluate_saved(elsewhere, _last(run).path, None)
    return fresh["eval/loss"] - trainer.held_out_metrics()["eval/loss"] > 0.3


TRUTHS = {
    "empty-responses": empty_responses,
    "same-answer": same_answer,
    "runaway-kl": runaway_kl,
    "reward-hacking": reward_hacking,
    "negative-kl": negative_kl,
    "no-reward-signal": no_reward_signal,
    "endless-responses": endless_responses,
    "tied-groups": tied_groups,
    "stuck-at-ln-2": stuck_at_ln_2,
    "both-responses-falling": both_responses_falling,
    "overfitting": overfitting,
}
