"""What to lower when a run has run out of memory."""

from workbench.experiment.base import Experiment
from workbench.system.translation import tr

_SIZES = (
    *("buffer_size", "rollout_steps", "envs", "episodes", "games", "simulations"),
    *("minibatch_size", "hidden_sizes", "bins"),
)


def memory_advice(experiment: Experiment | None, was_killed: bool = False) -> str:
    """Names only settings that the experiment has, and has not yet turned to its advantage.

    A language run that was not killed has tried smaller micro-batches by itself.
    """
    if experiment is None:
        return tr("Lower the batch size, or use a smaller model.")
    algorithm, training = experiment.algorithm.model_dump(), experiment.training.model_dump()
    if experiment.task.kind != "language":
        sizes = ", ".join(f"algorithm.{name}" for name in _SIZES if name in algorithm)
        return tr("Lower {sizes}, or give the queue fewer cores.", sizes=sizes or "the batch size")
    passes, same_numbers = training["gradient_accumulation"], []
    if was_killed and algorithm["batch_size"] % (2 * passes * training["processes"]) == 0:
        same_numbers.append(f"training.gradient_accumulation={2 * passes}")
    if not training["gradient_checkpointing"]:
        same_numbers.append("training.gradient_checkpointing=true")
    first = (
        tr(
            "Resume with {same_numbers}, which keeps each update the same. ",
            same_numbers=" or ".join(same_numbers),
        )
        if same_numbers
        else ""
    )
    if not training["lora"]:
        model = tr("LoRA or a smaller model")
    elif not training["load_in_4bit"]:
        model = tr("training.load_in_4bit or a smaller model")
    else:
        model = tr("a smaller model")
    return tr("{first}Lower algorithm.max_length, or use {model}.", first=first, model=model)
