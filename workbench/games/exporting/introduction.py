"""The README of an exported game network: what it is, and how to call it."""

from workbench.games.checkpoints import game_experiment
from workbench.games.rules.game import GameSpec
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.user_code import names_code
from workbench.training.export_forms import ExportForm
from workbench.training.model_card import as_markdown

_HEAD = """\
# {name}

The network of RL Workbench run `{id}` at step {step:,}, trained on {task} by self-play.
It holds no tree search, so it plays more weakly than it does in RL Workbench.
When it was exported, it agreed with its checkpoint on {compared} real positions.
"""
_TORCH = """
It needs only torch.

```python
import torch
from policy import Policy

policy = Policy.load()
observation, action_mask = torch.zeros({shape}), torch.ones({moves})  # put the real ones here
action = policy.act(observation, action_mask, player=0)
```

`Policy` is a `torch.nn.Module`. On a batch of those three, as float tensors, it gives the moves'
log-probabilities and the value.
"""
_ONNX = """
```python
import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession("policy.onnx")
inputs = {{
    "observation": np.zeros({batch_shape}, np.float32),
    "action_mask": np.ones((1, {moves}), np.float32),
    "player": np.zeros(1, np.float32),
}}
action, probabilities, value = session.run(None, inputs)
```

Put real values in place of those. The first axis of each input and output is the batch.
"""
_BUILT_IN = """
An observation is the board, by rows from the top left, with two planes: the stones of the player to move,
and then the opponent's. A move is a cell, counted from 0 by rows, or in Connect Four a column.
"""
_OWN = """
An observation is the environment's, without its mask. Several parts are put end to end, those of a
dictionary in the order of their names. `action` is as the environment takes it.
"""
_BOTH = """\
`action_mask` has 1 for each legal move. `player` is 0 when the first player is to move, and 1 for the second.
The value is for the player to move, from -1 for a sure loss to 1 for a sure win.
"""


def introduction(run: Run, checkpoint: Checkpoint, spec: GameSpec, form: ExportForm, compared: int) -> str:
    record = run.record()
    name, task = as_markdown(record.name), as_markdown(record.task)
    head = _HEAD.format(name=name, id=run.id, step=checkpoint.step, task=task, compared=compared)
    usage = _ONNX if form == "onnx" else _TORCH
    observation = _OWN if names_code(game_experiment(run).task.game) else _BUILT_IN
    return (
        head
        + usage.format(shape=spec.shape, batch_shape=(1, *spec.shape), moves=spec.moves)
        + observation
        + _BOTH
    )
