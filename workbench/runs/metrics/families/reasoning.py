"""The metrics of the reverse curriculum and of tool use."""

from workbench.runs.metrics.metric import Metric

_SUCCESS = "The share of right answers from this start. A higher start is given more of the solution."

METRICS: tuple[Metric, ...] = (
    Metric("curriculum/start", "Start point", "The mean start of a batch. 0 is the bare question."),
    Metric(
        "curriculum/given_tokens", "Tokens given", "How much of a solution the policy is given.", "tokens"
    ),
    Metric("curriculum/success/*", "Success by start point", _SUCCESS, better="higher"),
    Metric("curriculum/success/0", "From the question", _SUCCESS, better="higher"),
    *(
        Metric(f"curriculum/success/{start}", f"From start {start}", _SUCCESS, better="higher")
        for start in range(1, 10)
    ),
    Metric(
        "eval/accuracy/*",
        "Held-out accuracy by difficulty",
        "From the bare prompt. Difficulty is a row's column difficulty or level, or its solution's steps.",
        better="higher",
    ),
    Metric("tools/calls", "Tool calls", "The calls that were answered in a response."),
    Metric("tools/used", "Responses that use a tool", "The share with at least one answered call."),
    Metric("tools/failed", "Failed calls", "The share of calls that gave an error.", better="lower"),
    Metric("eval/tools/calls", "Held-out tool calls", "The calls that were answered in a response."),
    Metric("eval/tools/used", "Held-out tool use", "The share with at least one answered call."),
    Metric(
        "eval/tools/failed", "Held-out failed calls", "The share of calls that gave an error.", better="lower"
    ),
)
