"""Planted out-of-memory errors, against an undisturbed run."""

from dataclasses import replace

import pytest
import torch

from tests.jobs.resuming.breaking import broken_off, notices, resume
from tests.support.little_memory import room_for
from workbench.models.memory.micro_batches import MicroBatches

SHORT = {"training.steps": 2, "training.eval_every": 0, "algorithm.max_gradient_norm": 100.0}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        # Batches of 5 are split into 2, 2 and 1.
        *(
            (name, {"algorithm.batch_size": 5, "algorithm.warmup": 0})
            for name in ("sft", "reward-model", "dpo", "kto")
        ),
        ("ppo", {"algorithm.minibatch_size": 5}),
        ("grpo", {}),
        pytest.param(
            "grpo", {"algorithm.loss_type": "grpo", "algorithm.batch_size": 12}, marks=pytest.mark.slow
        ),
    ],
)
def test_a_run_halves_its_micro_batch_and_trains_as_an_undisturbed_one(
    train,
    experiment,
    assert_same_training,
    name,
    changes,
):
    with room_for(rows=2):
        (run,) = train(experiment(name, SHORT | changes))
    (undisturbed,) = train(experiment(name, SHORT | changes))
    assert "Out of memory in an update, so the micro-batch is halved to 2." in notices(run)
    assert "Out of memory in scoring" in notices(run)
    assert ("Out of memory in sampling" in notices(run)) == (name != "reward-model")
    assert_same_training(run, undisturbed)
    assert run.record().summary == pytest.approx(undisturbed.record().summary | _speeds(run), abs=1e-4)


def _speeds(run):
    summary = run.record().summary
    return {name: summary[name] for name in summary if name.startswith(("speed/", "time/", "device/"))}


def test_a_resumed_run_remembers_how_much_fits(train, experiment):
    with room_for(rows=2), broken_off(1):
        (run,) = train(experiment("dpo", SHORT), may_fail=True)
    with room_for(rows=2) as errors:
        resume([run])
    assert run.record().status == "finished" and not errors


def test_at_one_row_the_run_fails_with_advice_that_it_has_not_tried(train, experiment):
    with room_for(rows=0):
        (run,) = train(experiment("reward-model", SHORT | {"training.lora": True}), may_fail=True)
    error = run.record().error
    assert error.startswith("Out of memory.") and "load_in_4bit" in error and "accumulation" not in error
    assert "halved to 1" in notices(run) and not run.checkpoints().all()


def test_a_reward_that_runs_out_of_memory_is_given_fewer_responses(online, store):
    from workbench.experiment.validation import validate
    from workbench.language.algorithms.ppo import Ppo
    from workbench.training.protocol import Context

    trainer = Ppo(Context(validate(online("ppo")), (0,), store))
    expected, reward = trainer.collect().episodes, trainer.collector.reward

    def cramped(attempts):
        torch.ones(2**50 if len(attempts) > 3 else 1)
        return reward(attempts)

    trainer.collector = replace(trainer.collector, reward=cramped)
    assert trainer.collect().episodes == expected and trainer.policy.micro_batches.limits == {"reward": 2}


def test_another_error_is_not_tried_again_and_another_machine_starts_afresh(tmp_path):
    sizes, here, elsewhere = [], MicroBatches(machine="small"), MicroBatches(machine="large")
    with pytest.raises(ZeroDivisionError):
        here.run("update", 8, lambda size: sizes.append(size) or 1 / 0)
    assert sizes == [8]
    here.lower({"update": 2})
    here.save(tmp_path)
    elsewhere.restore(tmp_path)
    assert elsewhere.run("update", 8, lambda size: size) == 8
