"""The metrics that only PPO, GRPO and RLOO on language models log."""

from workbench.runs.metrics.metric import Metric

_TERMS = {
    "keywords": "The share of the keywords in a response.",
    "reward-model": "The reward model's score.",
    "classifier": "The classifier's probability or log-odds for the label.",
    "length": "How near a response is to the target length.",
    "function": "What the reward function returned.",
}

METRICS: tuple[Metric, ...] = (
    Metric("response/length", "Response length", "The tokens that the policy wrote in a response.", "tokens"),
    Metric(
        "response/ended",
        "Responses that end",
        "The share of responses that were not cut off.",
        better="higher",
    ),
    Metric(
        "reward/penalised",
        "Reward after KL",
        "The score less the KL penalty, which is what PPO maximises.",
        better="higher",
    ),
    Metric(
        "reward/tied_groups",
        "Tied groups",
        "The share of groups whose responses all scored the same, and so teach nothing.",
        better="lower",
    ),
    Metric(
        "reward/tied_after_resampling",
        "Tied groups after resampling",
        "The share of the groups that were trained on whose responses still all scored the same.",
        better="lower",
    ),
    Metric(
        "reward/correct",
        "Correct responses",
        "The share of a batch that a verifier found right, counting those that were given a start.",
        better="higher",
    ),
    Metric("eval/reward_error", "Held-out reward's error", "The standard error of the held-out reward."),
    Metric("eval/kl", "Held-out KL", "KL from the frozen model, summed over a held-out response.", "nats"),
    Metric("eval/response_length", "Held-out length", "The tokens in a held-out response.", "tokens"),
    Metric(
        "eval/response_ended",
        "Held-out responses that end",
        "The share that were not cut off.",
        better="higher",
    ),
    *(
        metric
        for prefix, label in (("reward", "Reward"), ("eval/reward", "Held-out reward"))
        for metric in (
            *(
                Metric(f"{prefix}/{kind}", f"{label}: {kind}", f"{meaning} It is shown before its weight.")
                for kind, meaning in _TERMS.items()
            ),
            Metric(
                f"{prefix}/classifier/share",
                f"{label}: share with the label",
                "The share of texts to which the classifier gives the rewarded label.",
                better="higher",
            ),
        )
    ),
)
