"""Running a TRL trainer inside the workbench's loop, which does the logging, evaluating and saving."""

import math
import tempfile
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants as hub_settings
from transformers import PrinterCallback, TrainerCallback

from workbench.language.context import LanguageContext
from workbench.language.trainers.accumulation import process_count, start_alike
from workbench.language.trainers.optimizer_state import restore_optimizer, save_optimizer
from workbench.language.trainers.policy import Policy
from workbench.language.trainers.trl_passes import Share, training_step
from workbench.models.sampling import row_seeds
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report, Update

_EVERY_TRAINERS_METRICS = {
    "loss": "loss/total",
    "grad_norm": "optimiser/gradient_norm",
    "learning_rate": "optimiser/learning_rate",
}


def trl_arguments(config: Callable[..., Any], context: LanguageContext, policy: Policy, **own: Any) -> Any:
    """A TRL config, such as `DPOConfig`, from the settings that all algorithms share, and its `own`."""
    # The environment variable comes too late for a script that has imported the library itself.
    hub_settings.HF_HUB_DISABLE_TELEMETRY = True
    algorithm, training, device = context.settings, context.experiment.training, policy.device.torch
    processes = process_count()
    shared = {
        "output_dir": tempfile.gettempdir(),  # it has to exist, and nothing is written to it
        "max_steps": training.steps,
        "learning_rate": algorithm.learning_rate,
        "max_grad_norm": algorithm.max_gradient_norm,
        "per_device_train_batch_size": algorithm.batch_size // processes,  # `trl_passes` splits it
        "activation_checkpointing": False,  # the policy has it already, if it was asked for
        "seed": context.seeds[0],
        "use_cpu": device.type == "cpu",
        "bf16": policy.precision == "bf16",
        "fp16": policy.precision == "fp16",
        "dataloader_pin_memory": False,
        "logging_steps": 1,
        "logging_nan_inf_filter": False,
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }
    arguments = config(**shared | own)
    if device.type == "cuda" and processes == 1:
        # Left alone, the trainer takes the first GPU, and TRL refuses to start if it can see others.
        arguments._n_gpu, arguments._setup_devices, arguments.distributed_state.device = 1, device, device
        torch.cuda.set_device(device)
    return arguments


class TrlSession:
    """Takes a TRL trainer from step 0 or a checkpoint to its end, and saves its optimizer on the way."""

    def __init__(self, policy: Policy, pass_size: int) -> None:
        self._policy, self._pass_size = policy, pass_size
        self.checkpoint: Checkpoint | None = None
        """The one to resume from."""
        self._trainer: Any = None

    def save(self, folder: Path) -> None:
        if self._trainer:
            save_optimizer(folder, self._trainer.optimizer, self._trainer.accelerator.scaler)

    def run(
        self,
        trainer: Any,
        report: Report,
        names: Mapping[str, str],
        next_share: Callable[[Any], Share],
        measure: Callable[[int, Metrics], Metrics] = lambda step, metrics: {},
    ) -> None:
        """Train, reporting each update. `names` turns TRL's metrics into ours, and `measure` adds others.

        `next_share` is given what the trainer's loader has drawn, once for each update.
        """
        self._trainer, session = trainer, self
        names = {**_EVERY_TRAINERS_METRICS, **names}

        class Reporter(TrainerCallback):
            def on_train_begin(self, *_: Any, **__: Any) -> None:
                session._skip_to_checkpoint()

            def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
                # TRL shuffles with torch's own generator. Seeded at each update, it needs no saving.
                torch.manual_seed(row_seeds((args.seed, args.process_index, state.global_step), 1)[0])

            def on_log(self, args: Any, state: Any, control: Any, logs: Mapping[str, Any], **_: Any) -> None:
                if "loss" not in logs:
                    return  # the closing summary
                metrics = {
                    ours: float(logs[name]) for name, ours in names.items() if logs.get(name) is not None
                }
                if state.is_world_process_zero and math.isfinite(metrics["loss/total"]):
                    metrics |= measure(state.global_step, metrics)
                state.log_history.clear()
                if not report({0: Update(state.global_step, metrics)}):
                    control.should_training_stop = True

        def step(model: Any, drawn: Any, num_items_in_batch: Any = None) -> torch.Tensor:
            model.train()
            return training_step(trainer, self._policy, next_share(drawn), self._pass_size)

        trainer.training_step = step
        # So prepared, the model gets its mixed precision, but is not wrapped to share its gradients.
        trainer.accelerator.prepare_model = partial(trainer.accelerator.prepare_model, evaluation_mode=True)
        start_alike(self._policy.trainable())
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Reporter)
        trainer.train()

    def _skip_to_checkpoint(self) -> None:
        """The trainer's own resuming reads pickles, and collates every batch that it skips."""
        if not self.checkpoint:
            return
        trainer, step = self._trainer, self.checkpoint.step
        restore_optimizer(self.checkpoint.path, trainer.optimizer, trainer.accelerator.scaler)
        trainer.state.global_step = trainer._globalstep_last_logged = trainer._initial_global_step = step
        trainer.lr_scheduler.last_epoch = step - 1
        with warnings.catch_warnings(action="ignore"):  # that the optimizer has not stepped yet
            trainer.lr_scheduler.step()
