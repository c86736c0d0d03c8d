"""Score a file of responses with a reward, and print one JSON line for each row."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from workbench.commands.terminal.options import add_changes, add_runs_dir, changes_of, finite, or_null, say
from workbench.rewards.scoring.naming import NAMES, read_reward
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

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
    parser.add_argument("--reward", required=True, metavar="NAME", help=NAMES)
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
            reward = load_reward(
                read_reward(arguments.reward, changes_of(arguments)), RunStore(arguments.runs_dir)
            )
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
