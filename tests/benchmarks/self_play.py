"""How well the presets of self-play play, by judges that share no code with them.

python -m tests.benchmarks.self_play tic-tac-toe --seeds 100 101 102
python -m tests.benchmarks.self_play connect-four --seeds 100
python -m tests.benchmarks.self_play connect-four --run RUN_FOLDER
python -m tests.benchmarks.self_play connect-four --untrained
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.games.oracles import against_mcts, share_optimal
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.games.agent import Agent
from workbench.games.checkpoints import load_agent
from workbench.games.rules.factory import make_game
from workbench.jobs.planning import create_runs
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.training.process import train_job


def trained(experiment, seed, folder):
    (run,) = create_runs(RunStore(folder), [experiment], [seed])
    cpu, wall = time.process_time(), time.perf_counter()
    train_job([run])
    print(f"Seed {seed}: {time.process_time() - cpu:.0f} s of CPU, {time.perf_counter() - wall:.0f} s in all")
    return run


def agents(arguments, folder):
    """Each agent to judge, with its seed."""
    experiment = read_experiment(locate_experiment(arguments.preset), {}).experiment
    for seed in [None] if arguments.run else arguments.seeds:
        if arguments.untrained:
            yield Agent.untrained(make_game(experiment.task), experiment.algorithm, seed), seed
        else:
            run = Run(arguments.run) if arguments.run else trained(experiment, seed, folder)
            yield load_agent(run, run.checkpoints().find()), run.record().seed


def judge(preset, agent, seed, games, simulations):
    for count in simulations or ((0, 100) if preset == "tic-tac-toe" else (200,)):
        if preset == "tic-tac-toe":
            print(f"  {count} simulations: optimal in {share_optimal(agent, count):.2%} of the positions")
            continue
        scores = against_mcts(agent, count, games, seed)
        wins, draws, losses = (int((scores == each).sum()) for each in (1, 0.5, 0))
        margin = 1.96 * scores.std(ddof=1) / np.sqrt(games)
        print(
            f"  {count} simulations: {scores.mean():.1%} ± {margin:.1%}, "
            f"with {wins} wins, {draws} draws and {losses} losses"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=("tic-tac-toe", "connect-four"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[100])
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--run", type=Path, help="judge this run, and train none")
    source.add_argument("--untrained", action="store_true", help="judge the search with a new network")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--simulations", type=int, nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for agent, seed in agents(arguments, Path(folder)):
            judge(arguments.preset, agent, seed, arguments.games, arguments.simulations)


if __name__ == "__main__":
    main()
