"""The metrics that only self-play logs. In a score, a win counts 1, a draw ½ and a loss 0."""

from workbench.runs.metrics.metric import Metric

METRICS = (
    Metric(
        "eval/score",
        "Score",
        "With search, against the two fixed opponents. A win counts 1, a draw ½ and a loss 0.",
        better="higher",
    ),
    Metric(
        "eval/score_random", "Score against random", "With search, against random moves.", better="higher"
    ),
    Metric(
        "eval/score_lookahead",
        "Score against lookahead",
        "With search, against a player that takes a win, avoids a loss on the next move, and is otherwise "
        "random.",
        better="higher",
    ),
    Metric(
        "eval/score_without_search",
        "Score without search",
        "The network's own first choice, against the two fixed opponents.",
        better="higher",
    ),
    Metric(
        "eval/elo",
        "Elo rating",
        "From matches with the run's earlier checkpoints. Random play is 0, and a lead of 200 scores 76%.",
        better="higher",
    ),
    Metric(
        "search/kl",
        "Search's correction",
        "KL from the network's policy to the search's. It falls as the network learns what the search finds.",
        "nats",
    ),
    Metric("self_play/first_player_score", "First player's score", "In the games of self-play."),
    Metric("self_play/draws", "Draws", "The share of the games of self-play that were drawn."),
)
