"""The memory and disk that a run needs, said before it starts."""

import shutil
from types import SimpleNamespace

from tests.control.building import quick
from workbench.control.estimating import estimate_for_set_up


def test_the_estimate_of_the_disk_is_near_what_a_run_then_takes(train, store):
    document = quick(
        "ppo", steps=192, hidden_sizes=[512, 512], training={"eval_every": 64, "eval_episodes": 1}
    )
    (run,) = train(document)
    taken = sum(file.stat().st_size for file in run.path.rglob("*") if file.is_file())
    assert 1 <= estimate_for_set_up(document, store.folder).disk / taken < 1.2


def test_a_large_run_is_told_its_needs_and_one_that_would_fill_the_disk_is_refused(train, monkeypatch):
    monkeypatch.setattr("workbench.control.needs._WORTH_SAYING", 0)
    assert "of memory and" in train(quick("ppo", steps=64))[0].record().notices[0]
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=2**19, total=2**30))
    (problem,) = train(quick("ppo", steps=64), may_fail=True)[0].record().refusal
    assert problem.setting == "training.keep_checkpoints" and "Make room" in problem.message
