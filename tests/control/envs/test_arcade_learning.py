"""The arcade presets, trained to their end and judged by their last checkpoints."""

import pytest

from workbench.analysis.reference_scores import known_scores

SEEDS = range(100, 103)
"""None of them was used to tune a preset."""


def final_scores(runs, name):
    scores = [run.record().summary[f"eval/info/{name}"] for run in runs]
    print(f"\n{name} after {runs[0].record().step:,} steps: {scores}")
    return scores


@pytest.mark.slow
def test_a_cnn_learns_to_eat_twelve_pieces_of_food_from_the_image(train):
    runs = train("snake-ppo", seeds=SEEDS)
    assert runs[0].record().task == "Snake-v0"
    assert min(final_scores(runs, "food_eaten")) >= 12


@pytest.mark.slow
def test_falling_blocks_clears_ten_times_the_lines_of_a_random_player(train):
    runs = train("falling-blocks-ppo", seeds=SEEDS)
    assert min(final_scores(runs, "lines_cleared")) >= 10 * known_scores(runs[0].record().task).random
