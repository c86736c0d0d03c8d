"""Score a file of responses with a reward, and print one JSON line for each row."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any, get_args

from workbench.commands.terminal.options import add_changes, add_runs_dir, changes_of, finite, or_null, say
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.language.rewards import RewardKind, RewardPart, read_shorthand
from workbench.experiment.validation import validate
from workbench.runs.store import RunStore
from workbench.system.errors import InputError, suggest
from workbench.system.plugins import installed

if TYPE_CHECKING:
    from workbench.rewards.scoring.responses import Scored
    from workbench.rewards.scoring.running_means import RunningMeans

EXAMPLES = """\
workbench score responses.jsonl --reward numeric
workbench score responses.jsonl --reward math
workbench score responses.csv --reward qa --set match=f1
workbench score mixed.jsonl --reward by-source --set source_column=dataset
workbench score mbpp.jsonl --reward code --column code
workbench score responses.jsonl --reward my_rewards.py:brief"""

_PROBLEMS_SAID = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="rows with a response, and a ground_truth or tests")
    parser.add_argument(
        "--reward",
        required=True,
        metavar="NAME",
        help="numeric, math, choice, qa, agent, code, by-source, keywords, length, an installed reward, "
        "file.py:function, a reward-model run, a classifier, or an experiment's TOML file",
    )
    add_changes(parser, "change a setting of the reward, such as match=f1; repeat it for several")
    parser.add_argument("--column", default="", metavar="NAME", help="the responses' (default: response)")
    parser.add_argument("--encoding", default="", help="the text's encoding (default: detected)")
    add_runs_dir(parser)


def execute(arguments: Namespace) -> int:
    from workbench.rewards.loading import load_reward
    from workbench.rewards.scoring.batch import score_responses
    from workbench.rewards.scoring.responses import read_responses
    from workbench.rewards.scoring.running_means import RunningMeans

    output, tally = sys.stdout, RunningMeans()
    try:
        # What a user's function prints must not come between the lines.
        with redirect_stdout(sys.stderr):
            reward = load_reward(_parts(arguments), RunStore(arguments.runs_dir))
            responses = read_responses(arguments.file, arguments.column, arguments.encoding)
            for batch in score_responses(reward, responses):
                for scored in batch:
                    tally.add(scored.score)
                    for notice in scored.response.notices:
                        say(notice)
                    if scored.score is None and tally.unscored <= _PROBLEMS_SAID:
                        say(f"Row {scored.response.row}: {scored.response.problem}")
                    print(json.dumps(_line(scored)), file=output)
    except InputError as error:
        problem = error.problems[0]
        name = problem.setting.rpartition(".")[2]
        option = "--encoding" if name == "encoding" else name if name.isidentifier() else ""
        raise InputError(problem.message, option) from None
    if not tally.rows:
        raise InputError(f"{arguments.file} has no rows.")
    say(_summary(tally))
    return 2 if tally.unscored else 0


def _parts(arguments: Namespace) -> tuple[RewardPart, ...]:

    changes = changes_of(arguments)
    experiment: Any
    if arguments.reward.endswith(".toml"):
        experiment = read_experiment(locate_experiment(arguments.reward), changes).experiment
        if experiment.task.kind != "language":
            raise InputError(f"{arguments.reward} is a control experiment, which has no reward for text.")
        if not experiment.task.reward:
            raise InputError(f"{arguments.reward} sets no reward. Give a kind, or a run's experiment.toml.")
        return experiment.task.reward
    known = ("gsm8k", *get_args(RewardKind), *installed("rewards"))
    part = read_shorthand(arguments.reward.lower() if arguments.reward.lower() in known else arguments.reward)
    if part.get("kind") not in known:
        raise InputError(f"There is no reward '{arguments.reward}'. {suggest(arguments.reward, known)}")
    experiment = validate(
        {"task": {"kind": "language", "reward": part | changes}, "algorithm": {"name": "ppo"}}
    )
    return experiment.task.reward


def _line(scored: "Scored") -> dict[str, object]:
    response, score = scored
    if score is None:
        return {"score": None, "correct": None, "row": response.row, "error": response.problem}
    total = or_null(score.total)
    line = {"score": total, "correct": score.correct, "row": response.row, "parts": finite(score.parts)}
    return line | {"note": score.note} | ({"source": score.source} if score.source else {})


def _summary(tally: "RunningMeans") -> str:
    correct = "" if tally.correct.value is None else f", {tally.correct.value:.1%} correct"
    scored = f"Scored {tally.rows - tally.unscored:,} of {tally.rows:,} rows"
    return f"{scored}: mean {tally.total.value:.4g}{correct}."
