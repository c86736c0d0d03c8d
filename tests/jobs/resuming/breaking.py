"""Breaking a run off at a chosen step, resuming it, and comparing it with an unbroken one."""

from contextlib import contextmanager

import numpy as np
import pytest

from workbench.jobs.forking import prepare_fork
from workbench.jobs.resuming import prepare_resume
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training import loop
from workbench.training.process import train_job
from workbench.training.run_writer import RunWriter


@contextmanager
def broken_off(step, how="stop", algorithm=None):
    """The first run to log `step` or more is stopped as by its user, or crashes."""
    log = RunWriter.log

    def log_and_break(writer, at, seconds, metrics):
        log(writer, at, seconds, metrics)
        if at >= step and algorithm in (None, writer.record.algorithm) and writer.run.command() == "run":
            for id in writer.record.job:
                (writer.run.path.parent / id / "control").write_text("stop")
            if how == "crash":
                raise RuntimeError("It crashed.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RunWriter, "log", log_and_break)
        patch.setattr(loop, "_STEERING_INTERVAL", -1)
        yield


def _train(job):
    train_job(job)
    if refusal := next(filter(None, (run.record().refusal for run in job)), None):
        raise InputError.of(refusal)
    return job


def resume(runs, changes=None, trust_code=False):
    return _train(prepare_resume(runs, changes or {}, trust_code))


def fork(run, checkpoint="last", changes=None):
    return _train(prepare_fork(RunStore(run.path.parent), [run], str(checkpoint), changes or {}))[0]


def points(run, without=()):
    return {
        name: list(zip(curve.steps.tolist(), np.nan_to_num(curve.values, nan=-1e9).tolist(), strict=True))
        for name, curve in run.curves().items()
        if not name.startswith(("speed/", "time/", *without))
    }


def weights(run):
    """The bytes of every file of tensors, the optimizer's and the replay buffer's among them."""
    return {file.name: file.read_bytes() for file in run.checkpoints().find().path.glob("*.safetensors")}


def assert_same(run, unbroken, without=()):
    record = run.record()
    assert record.status == "finished", run.log_tail()
    assert points(run, without) == points(unbroken, without)
    ours, theirs = weights(run), weights(unbroken)
    assert ours and ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert record.step == unbroken.record().step
    assert not [notice for notice in record.notices if "differ" in notice]


def notices(run):
    return " ".join(run.record().notices)
