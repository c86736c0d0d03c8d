"""Print an experiment with the recommended settings for an environment, a game, or a model and its data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.commands.terminal.options import add_changes, add_runs_dir, changes_of
from workbench.experiment.documents import settings_in, value_at, with_settings, with_values
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.recommended.choosing import measure_and_recommend
from workbench.experiment.recommended.printing import commented_toml
from workbench.experiment.registry import algorithms_for
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing, validate
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

_KINDS = {"env": "control", "model": "language", "dataset": "language", "game": "game"}
EXAMPLES = """\
workbench new --env Acrobot-v1 --algorithm dqn > acrobot.toml
workbench new --env maze.py:Maze --algorithm ppo --set algorithm.network=lstm
workbench new --model HuggingFaceTB/SmolLM2-135M-Instruct --dataset sums.jsonl --algorithm grpo"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--env", metavar="ID", help="a Gymnasium id, or file.py:name for your own")
    parser.add_argument("--game", help="tic-tac-toe, connect-four, gomoku, or file.py:function")
    parser.add_argument("--model", help="starter, a hub id, a folder or a run")
    parser.add_argument("--dataset", help="a file, a hub id or a starter set")
    parser.add_argument("--algorithm", metavar="NAME", help="such as ppo, dqn, sac, sft, dpo or grpo")
    add_changes(parser, "choose a setting yourself, such as training.lora=true; the others then suit it")
    add_runs_dir(parser)


def execute(arguments: Namespace) -> int:
    given = _given(arguments)
    recommendation = measure_and_recommend(given, RunStore(arguments.runs_dir).folder, may_download=True)
    if recommendation.missing:
        raise InputError.of(recommendation.missing)
    open_ = {key: value for key, value in recommendation.advised.items() if value_at(given, key) is None}
    print(commented_toml(validate(with_settings(given, open_)), given, recommendation), end="")
    return 0


def _given(arguments: Namespace) -> Document:
    """What the user has named and set, checked, and with paths that hold in any folder."""
    named = {name: getattr(arguments, name) for name in _KINDS}
    kinds = {_KINDS[name] for name, value in named.items() if value is not None}
    if len(kinds) != 1:
        raise InputError("Give either --env, or --model and --dataset, or --game.")
    (kind,) = kinds
    task = {"kind": kind} | {name: value for name, value in named.items() if value is not None}
    algorithm = {} if arguments.algorithm is None else {"name": arguments.algorithm.lower()}
    written = with_values({"task": task, "algorithm": algorithm}, changes_of(arguments))
    if kind == "language" and value_at(written, "algorithm.name") is None:
        raise InputError("Give --algorithm, one of {names}.", names=", ".join(algorithms_for(kind)))
    if "seeds" in written:
        raise InputError("Give the seeds when you train it: workbench run FILE --seeds 0-4.", "seeds")
    written = with_values(written, {"algorithm.name": pairing(written)[1]})
    whole = anchor_paths(validate(written), [Path.cwd()]).document()
    refuse_tokens(whole)
    keys = [*(key for key, _ in settings_in(written)), *written.keys() & {"name", "seed"}]
    return with_settings({}, {key: value_at(whole, key) for key in keys})
