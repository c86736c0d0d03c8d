"""Writing a checkpoint as a folder that runs with torch alone."""

import shutil
from pathlib import Path

import torch

from workbench.control import standalone
from workbench.control.checkpoints import load_agent
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run

_README = """\
# {name}

The policy of RL Workbench run `{id}` at step {step:,}, trained on `{task}`.{score}
It needs only torch, and normalises its own observations.

```python
from policy import Policy

policy = Policy.load()
action = policy.act(observation)  # both as the environment has them
```

`Policy` is a `torch.nn.Module`. On a batch of observations, as a float tensor of `[batch, {columns}]`,
it gives each action's logit or Q-value, or the mean of a continuous action.
"""


def write_policy(run: Run, checkpoint: Checkpoint, folder: Path) -> None:
    agent, record = load_agent(run.experiment(), checkpoint), run.record()
    tensors = {name: torch.from_numpy(array) for name, array in agent.tensors.items() if "critic" not in name}
    torch.save(tensors, folder / "policy.pt")
    (folder / "policy.json").write_text(agent.spec.model_dump_json(indent=1), encoding="utf-8")
    shutil.copyfile(standalone.__file__, folder / "policy.py")
    score = checkpoint.scores.get(record.score)
    readme = _README.format(
        name=record.name,
        id=run.id,
        step=checkpoint.step,
        task=record.task,
        score="" if score is None else f" Its mean return was {score:.4g}.",
        columns=agent.spaces.observations.columns,
    )
    (folder / "README.md").write_text(readme, encoding="utf-8")
