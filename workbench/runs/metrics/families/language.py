"""The metrics that only language algorithms log."""

from workbench.runs.metrics.metric import Metric

METRICS = (
    Metric("reward/chosen", "Chosen reward", "Beta times the chosen answers' log-ratio to the reference."),
    Metric(
        "reward/rejected", "Rejected reward", "Beta times the rejected answers' log-ratio to the reference."
    ),
    Metric(
        "kl/reference_point",
        "KTO's reference point",
        "The mean log-ratio to the reference when each prompt is given another row's answer, and at least 0.",
        "nats",
    ),
    Metric(
        "train/accuracy", "Batch accuracy", "The share of a batch's pairs ranked rightly.", better="higher"
    ),
    Metric(
        "train/token_accuracy",
        "Token accuracy",
        "The share of a batch's trained tokens that were the model's likeliest.",
        better="higher",
    ),
    Metric("eval/accuracy_low", "Accuracy, at least", "The lower end of held-out accuracy's 95% interval."),
    Metric("eval/accuracy_high", "Accuracy, at most", "The upper end of held-out accuracy's 95% interval."),
    Metric("eval/accuracy_count", "Held-out rows scored", "How many rows held-out accuracy rests on."),
    Metric("eval/accuracy_low/*", "Accuracy, at least", "The lower end of held-out accuracy's 95% interval."),
    Metric("eval/accuracy_high/*", "Accuracy, at most", "The upper end of held-out accuracy's 95% interval."),
    Metric("eval/accuracy_count/*", "Held-out rows scored", "How many rows held-out accuracy rests on."),
    Metric("eval/token_accuracy_low", "Token accuracy, at least", "The lower end of its 95% interval."),
    Metric("eval/token_accuracy_high", "Token accuracy, at most", "The upper end of its 95% interval."),
    Metric("eval/token_accuracy_count", "Held-out tokens scored", "How many tokens its accuracy rests on."),
    Metric("response/empty", "Empty responses", "The share of responses with no text.", better="lower"),
    Metric("eval/response_empty", "Empty held-out responses", "The share with no text.", better="lower"),
    Metric(
        "response/same_answer",
        "Commonest response",
        "The share of responses that give the commonest text. Near 1, every prompt gets one answer.",
    ),
    Metric(
        "eval/same_answer",
        "Commonest held-out response",
        "The share of responses that give the commonest text. Near 1, every prompt gets one answer.",
    ),
    Metric(
        "eval/length_baseline",
        "Pick-by-length accuracy",
        "The held-out accuracy of always picking the longer answer, or the shorter if that does better.",
    ),
    Metric(
        "eval/margin", "Held-out margin", "Chosen less rejected reward, on held-out pairs.", better="higher"
    ),
    Metric(
        "eval/loss",
        "Held-out loss",
        "The loss on held-out rows: per token for SFT, per pair for preferences, per answer for KTO.",
        "nats",
        better="lower",
    ),
    Metric(
        "eval/token_accuracy",
        "Held-out token accuracy",
        "The share of held-out tokens that were the model's likeliest.",
        better="higher",
    ),
)
