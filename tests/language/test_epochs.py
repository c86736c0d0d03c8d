"""A length in passes over the training rows. The tiny dataset has 14 of those, and batches take 4."""

import pytest

from tests.jobs.resuming.breaking import assert_same, fork, notices, resume
from tests.support.tiny_models import PAIRS
from workbench.experiment.documents import with_values
from workbench.experiment.editing.changes import SettingsChange
from workbench.experiment.validation import validate
from workbench.jobs.resuming import can_change
from workbench.system.errors import InputError


def length(run):
    record = run.record()
    assert record.step == record.total_steps == run.experiment().training.steps
    return record.step


def test_epochs_give_the_run_that_their_number_of_updates_gives(tune):
    run = tune("reward-model", {"training.epochs": 1.5})
    assert length(run) == 6 and "With 14 rows, 4 at a time, that is 6 updates" in notices(run)
    assert_same(run, tune("reward-model", {"training.steps": 6}))


def test_a_run_is_trained_further_in_epochs_or_in_updates(tune):
    run = tune("reward-model", {"training.epochs": 1})
    assert length(run) == 4
    with pytest.raises(InputError, match=r"training\.epochs.*already taken 4"):
        resume([run], {"training.epochs": 1.1})
    dialog = SettingsChange(run.experiment(), can_change)
    dialog.go_past(4)
    assert dialog.changes() == {"training.epochs": 2}
    assert length(*resume([run], dialog.changes())) == 7
    assert length(fork(run, changes={"training.epochs": 4.5, "algorithm.batch_size": 8})) == 8
    assert length(*resume([run], {"training.steps": 8})) == 8
    assert run.experiment().training.epochs is None


def test_a_run_that_was_set_in_updates_goes_on_in_epochs(tune):
    run = tune("reward-model", {"training.steps": 4})
    with pytest.raises(InputError, match="That is 2 updates"):
        resume([run], {"training.epochs": 0.5})
    assert length(*resume([run], {"training.epochs": 1.25})) == 5


def test_an_epoch_leaves_out_rows_that_the_model_cannot_use_and_each_stage_has_its_own(
    tune, write_rows, store
):
    long = "word " * 40
    alike = [{"prompt": f"Why {n}?", "chosen": f"{long}a", "rejected": f"{long}b"} for n in range(20)]
    changes = {
        "task.dataset": write_rows(PAIRS[:8] + alike),
        "task.held_out": write_rows(PAIRS[8:], "test.jsonl"),
    }
    run = tune("dpo", changes | {"algorithm.max_length": 32, "training.epochs": 1, "stages.sft.epochs": 0.5})
    assert length(run) == 8 / 4
    assert length(store.find(run.document()["task"]["model"])) == 2  # half of 28 rows, in batches of 8


def test_an_epoch_of_grpo_counts_prompts_and_not_responses(train, online):
    (run,) = train(online("grpo", {"training.epochs": 0.1, "algorithm.max_new_tokens": 2}))
    assert "With 50 rows, 2 at a time" in notices(run) and length(run) == 3


def test_updates_that_are_set_later_take_the_place_of_epochs():
    document = {"task": {"kind": "language"}, "training": {"epochs": 3, "updates_per_epoch": 2.5}}
    assert validate(document).training.steps == 8
    assert validate(with_values(document, {"training.steps": 5})).training.steps == 5
