"""Small logs in other tools' formats, and the points of a run that was made from one."""

import io
import json

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter


def records(contents):
    writer = RecordWriter(stream := io.BytesIO())
    for content in contents:
        writer.write(content)
    return stream.getvalue()


def event(step, **values):
    summary = Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag, value in values.items()])
    return Event(wall_time=1.7e9 + step, step=step, summary=summary).SerializeToString()


def events(steps):
    return records(event(step, loss=1 / 2**step, custom=step) for step in steps)


def trainer_state(steps):
    history = [{"epoch": step / 8, "loss": 1000 / step + 0.125, "step": step} for step in steps]
    return json.dumps({"global_step": 100, "log_history": history, "max_steps": 100}, indent=2).encode()


def evaluations(save=np.savez, **arrays):
    usual = {"timesteps": [100, 200, 300], "results": [[1.0, 3], [5, 5], [6, 10]], "ep_lengths": [[4, 6]] * 3}
    save(stream := io.BytesIO(), **(usual | arrays))
    return stream.getvalue()


MONITOR = b'#{"t_start": 1700000000.5, "env_id": "CartPole-v1"}\n'
MONITOR += b"r,l,t\r\n10.5,10,0.5\r\n21.5,21,1.25\r\n13.5,13,2.5\r\n"
PROGRESS = (
    b"rollout/ep_rew_mean,time/total_timesteps,time/time_elapsed,train/entropy_loss\n"
    b"20.5,128,1,\n31.25,256,2,-0.625\n47.75,384,4,-0.515\n"
)


def points(outcome):
    return {
        name: list(zip(curve.steps.tolist(), curve.values.tolist(), strict=True))
        for name, curve in outcome.run.curves().items()
    }
