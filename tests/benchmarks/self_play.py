"""How well the presets of self-play play, by judges that share no code with them.

python -m tests.benchmarks.self_play tic-tac-toe --seeds 100 101 102
python -m tests.benchmarks.self_play connect-four --seeds 100
python -m tests.benchmarks.self_play connect-four --run RUN_FOLDER
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.games.oracles import against_mcts, share_optimal
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.games.checkpoints import load_agent
from workbench.jobs.planning import create_runs
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.training.process import train_job


def trained(preset, seed, folder):
    (run,) = create_runs(
        RunStore(folder), [read_experiment(locate_experiment(preset), {}).experiment], [seed]
    )
    cpu, wall = time.process_time(), time.perf_counter()
    train_job([run])
    print(f"Seed {seed}: {time.process_time() - cpu:.0f} s of CPU, {time.perf_counter() - wall:.0f} s in all")
    return run


def judge(preset, run, games, simulations):
    agent = load_agent(run, run.checkpoints().find())
    for count in simulations or ((0, 100) if preset == "tic-tac-toe" else (200,)):
        if preset == "tic-tac-toe":
            print(f"  {count} simulations: optimal in {share_optimal(agent, count):.2%} of the positions")
            continue
        scores = against_mcts(agent, count, games, run.record().seed)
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
    parser.add_argument("--run", type=Path, help="judge this run, and train none")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--simulations", type=int, nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for seed in [None] if arguments.run else arguments.seeds:
            run = Run(arguments.run) if arguments.run else trained(arguments.preset, seed, Path(folder))
            judge(arguments.preset, run, arguments.games, arguments.simulations)


if __name__ == "__main__":
    main()
