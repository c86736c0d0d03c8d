"""The metrics of the code reward and of StepCoder."""

from typing import Literal

from workbench.runs.metrics.metric import Metric

_OUTCOMES: dict[str, tuple[str, str, Literal["higher", "lower"]]] = {
    "passed": ("Passed", "The share of programs that pass every test.", "higher"),
    "failed": ("Failed a test", "The share of programs that run, but give a wrong answer.", "lower"),
    "runtime-error": (
        "Runtime errors",
        "The share that raise an error, exit early or pass a limit.",
        "lower",
    ),
    "compile-error": ("Compile errors", "The share of responses that are not valid Python.", "lower"),
}
_LEVELS = "+1 when all tests pass, -0.3 for a failed test, -0.6 for a runtime error, -1 for a compile error."

METRICS: tuple[Metric, ...] = (
    Metric("reward/code", "Reward: code", _LEVELS, better="higher"),
    Metric("eval/reward/code", "Held-out reward: code", _LEVELS, better="higher"),
    *(
        Metric(f"{prefix}reward/{kind}/{outcome}", label + suffix, meaning, better=better)
        for prefix, suffix in (("", ""), ("eval/", ", held out"))
        for kind in ("code", "by-source")
        for outcome, (label, meaning, better) in _OUTCOMES.items()
    ),
    Metric(
        "eval/reward/code/passed",
        "pass@1",
        "The share of held-out problems solved from the bare prompt.",
        better="higher",
    ),
    Metric("reward/code/*", "Outcomes", "The shares of a batch's programs that pass, fail or have an error."),
    Metric("cccs/*", "Curriculum", "How far CCCS has moved the problems' starts towards the bare problem."),
    Metric("cccs/progress", "Stages done", "The share of all problems' stages that are behind them."),
    Metric("cccs/bare", "Bare problems", "The share of problems that are given none of a solution."),
    Metric("fgo/masked", "Tokens left out", "The share of the policy's tokens on lines that never ran."),
)
