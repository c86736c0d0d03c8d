"""The README of an exported policy: what it is, and how to call it."""

from workbench.control.agent import Agent
from workbench.control.checkpoints import SavedAgent
from workbench.control.exporting import onnx_form
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.training.export_forms import ExportForm

_HEAD = """\
# {name}

The policy of RL Workbench run `{id}` at step {step:,}, trained on `{task}`.{score}
It normalises its own observations, and keeps its actions within their bounds.
When it was exported, it agreed with its checkpoint on {compared} real observations.
"""
_TORCH = """
It needs only torch.

```python
from policy import Policy

policy = Policy.load()
{reset}action = policy.act(observation{mask})  # as the environment has them
```

`Policy` is a `torch.nn.Module`. On a batch of observations, as a float tensor of `[batch, {columns}]`,
it gives each action's logit or Q-value, or the mean of a continuous action.
"""
_ONNX = """
```python
import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession("{file}")
inputs = {{
{inputs}
}}
{outputs} = session.run(None, inputs)
```

Put real values in place of those. Every input is float32, and the first axis of each input and output is
the batch. `action` is the greedy action, as the environment takes it.
"""
_MASK = "`action_mask` is the environment's mask, with 1 for each allowed action.\n"
_MEMORY = "`memory` is zeros when an episode begins, and after that the last step's `next_memory`.\n"
_WRAPPERS = "\nGive it observations as they leave the run's wrappers: {names}.\n"
_STATISTICS = (
    "Set NormalizeObservation's `obs_rms` to the `wrapper_statistics` in `policy.json`, and freeze it.\n"
)


def introduction(run: Run, checkpoint: Checkpoint, saved: SavedAgent, form: ExportForm, compared: int) -> str:
    record, agent = run.record(), saved.agent
    score = checkpoint.scores.get(record.score)
    text = _HEAD.format(
        name=record.name,
        id=run.id,
        step=checkpoint.step,
        task=record.task,
        score="" if score is None else f" Its mean return was {score:.4g}.",
        compared=compared,
    )
    text += _onnx_usage(agent) if form == "onnx" else _torch_usage(agent)
    if wrappers := saved.experiment.task.wrappers:
        text += _WRAPPERS.format(names=", ".join(wrapper.name.rpartition(":")[2] for wrapper in wrappers))
    return text + _STATISTICS * any(name.startswith("wrapper_statistics.") for name in agent.tensors)


def _torch_usage(agent: Agent) -> str:
    observations = agent.spaces.observations
    return _TORCH.format(
        reset="policy.reset()  # whenever an episode begins\n" if agent.memory_size else "",
        mask=", action_mask" if observations.mask else "",
        columns=observations.numbers,
    )


def _onnx_usage(agent: Agent) -> str:
    inputs = [
        f"    {name!r}: np.{'ones' if name == 'action_mask' else 'zeros'}({(1, *shape)}, np.float32),"
        for name, shape in onnx_form.input_shapes(agent).items()
    ]
    outputs = f"[{', '.join(onnx_form.output_names(agent))}]"
    text = _ONNX.format(file=onnx_form.FILE, inputs="\n".join(inputs), outputs=outputs)
    return text + _MASK * bool(agent.spaces.observations.mask) + _MEMORY * bool(agent.memory_size)
