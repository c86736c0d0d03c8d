"""How hard the machine worked. No seed decides these, so they have a log of their own."""

from workbench.runs.metrics.metric import Metric

METRICS = (
    Metric("device/memory", "Device memory", "What the training process holds on its device.", "GB"),
    Metric(
        "device/use",
        "Device use",
        "The share of the time that the GPU was busy, with any program. On the CPU, the training process's "
        "share of all cores.",
        "%",
    ),
    Metric("speed/steps", "Steps a second", "Environment steps, or a language model's updates."),
    Metric("speed/tokens", "Tokens a second", "Tokens of the rows trained on, prompts included."),
)
