"""The metrics that only control algorithms log."""

from workbench.runs.metrics.metric import Metric

METRICS = (
    Metric(
        "episode/length", "Episode length", "Mean length of the training episodes that just ended.", "steps"
    ),
    Metric(
        "reward/wrapped",
        "Reward after wrappers",
        "The return that the agent learns from, after wrappers have clipped or normalised the rewards.",
    ),
    Metric(
        "info/*",
        "Info",
        "A number in the environment's info: its last value in an episode, averaged over recent episodes.",
    ),
    Metric(
        "eval/info/*",
        "Evaluation info",
        "A number in the environment's info: its last value in an episode, averaged over the evaluation.",
    ),
    Metric("exploration/epsilon", "Epsilon", "The chance of a random action."),
    Metric("exploration/temperature", "Temperature", "What Q-values are divided by before the softmax."),
    Metric("policy/temperature", "Temperature (α)", "What SAC pays its policy for a nat of entropy."),
    Metric(
        "policy/step_fraction",
        "Step taken",
        "The share of TRPO's full step that the line search accepted; 0 if it accepted none.",
    ),
    Metric(
        "imitation/reward",
        "Imitation reward",
        "The discriminator's reward for a step, which GAIL trains on in place of the true one.",
        better="higher",
    ),
    Metric(
        "imitation/discriminator_accuracy",
        "Discriminator accuracy",
        "How often it tells the expert's steps from the policy's. At 0.5 it cannot.",
    ),
    Metric("imitation/expert_return", "Expert's return", "Mean return of the demonstrations."),
    Metric("loss/discriminator", "Discriminator loss", "Its cross-entropy; ln 2 when it can only guess."),
    Metric("eval/return_deviation", "Evaluation spread", "Standard deviation of the return over episodes."),
    Metric("eval/length", "Evaluation length", "Mean length of the evaluation's episodes.", "steps"),
    Metric(
        "eval/success", "Success rate", "The share of fresh episodes that reach the goal.", better="higher"
    ),
)
