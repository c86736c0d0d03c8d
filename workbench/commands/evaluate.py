"""Score language models on a dataset and compare them, or score a run as its own evaluation does."""

import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.commands.terminal.consent import add_trust, prepare_to_execute
from workbench.commands.terminal.options import (
    add_changes,
    add_checkpoint,
    add_json,
    add_runs_dir,
    aligned,
    changes_of,
    finite,
    positive,
    print_json,
    say,
)
from workbench.rewards.scoring.naming import NAMES, short_keys
from workbench.runs.store import RunStore
from workbench.training.protocol import load_family

if TYPE_CHECKING:
    from workbench.evaluation.dataset.request import Request
    from workbench.evaluation.dataset.results import Results

EXAMPLES = """\
workbench evaluate RUN --episodes 1000 --checkpoint best --json
workbench evaluate RUN@start RUN
workbench evaluate HuggingFaceTB/SmolLM2-135M-Instruct RUN --dataset test.jsonl --reward numeric
workbench evaluate RUN@best --dataset mbpp.jsonl --reward code --set samples=10 --rows rows.csv"""

_NOT_A_RUN = re.compile(r"starter.*|[A-Za-z][\w-]*/[A-Za-z][\w.-]*")  # a starter or a hub id


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a run, a hub id or a folder; a run may end in @best, @STEP or @start, its starting model",
    )
    parser.add_argument("--dataset", default="", metavar="FILE", help="default: the last run's held-out rows")
    parser.add_argument("--reward", default="", metavar="NAME", help=f"{NAMES} (default: the last run's)")
    add_changes(parser, "change a setting of the evaluation or the reward, such as samples=8 or match=f1")
    parser.add_argument("--rows", type=Path, metavar="FILE.csv", help="write every response and its score")
    parser.add_argument("--fresh", action="store_true", help="do not reuse a saved evaluation's responses")
    parser.add_argument(
        "--episodes", type=positive, metavar="N", help="episodes to play, or the most rows to score"
    )
    add_checkpoint(parser)
    add_trust(parser)
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    store, (first, *others) = RunStore(arguments.runs_dir), arguments.models
    has_options = any((arguments.dataset, arguments.reward, arguments.set, arguments.rows, arguments.fresh))
    is_other_model = not store.lookup(first) and ("@" in first or _NOT_A_RUN.fullmatch(first))
    if others or has_options or is_other_model:
        with short_keys():
            _evaluate_on_dataset(store, arguments)
    else:
        _evaluate_run(store, arguments)
    return 0


def _evaluate_run(store: RunStore, arguments: Namespace) -> None:
    run = store.find(arguments.models[0])
    prepare_to_execute(run, arguments.trust_code)
    checkpoint = run.checkpoints().find(arguments.checkpoint)
    say(f"Evaluating the checkpoint at step {checkpoint.step:,}.")
    # Libraries and users' environments print, and stdout is for the result alone.
    with redirect_stdout(sys.stderr):
        metrics = load_family(run.record().kind).evaluate(run, checkpoint, arguments.episodes)
    if arguments.json:
        print_json(finite(metrics))
    else:
        print("\n".join(f"{name}  {value:.6g}" for name, value in metrics.items()))


def _evaluate_on_dataset(store: RunStore, arguments: Namespace) -> None:
    from workbench.evaluation.dataset.exporting import as_json, check_destination, write_rows
    from workbench.evaluation.dataset.request import read_request, runs_to_trust
    from workbench.evaluation.dataset.store import SavedEvaluation
    from workbench.evaluation.dataset.wording import warnings

    which = "" if arguments.checkpoint == "last" else f"@{arguments.checkpoint}"
    models = [name + which * bool(store.lookup(name)) for name in arguments.models]
    changes = ({"max_rows": arguments.episodes} if arguments.episodes else {}) | changes_of(arguments)
    request = read_request(models, arguments.dataset, arguments.reward, changes)
    if arguments.rows:
        check_destination(arguments.rows, store, request)
    for run in runs_to_trust(store, request):
        prepare_to_execute(run, arguments.trust_code)
    with redirect_stdout(sys.stderr):
        saved = SavedEvaluation(_follow(store, request, arguments.fresh))
    results = saved.results()
    for warning in warnings(results):
        say(warning)
    if arguments.rows:
        write_rows(results, arguments.rows, store)
    if arguments.json:
        print_json(as_json(results) | {"path": str(saved.folder)})
    else:
        print("\n".join(_report(results)))


def _follow(store: RunStore, request: "Request", fresh: bool) -> Path:
    """Evaluates with a progress bar, or without a terminal a line for each activity. Returns the folder."""
    from tqdm import tqdm

    from workbench.evaluation.dataset.running import evaluate

    shape, said = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}", [""]
    with tqdm(total=1.0, bar_format=shape, leave=False, disable=None, dynamic_ncols=True) as bar:

        def announce(activity: str, done: float | None) -> None:
            if bar.disable and activity not in ("", said[-1]):
                said.append(activity)
                say(activity)
            bar.set_description_str(activity, refresh=False)
            bar.update((done or 0) - bar.n)

        for step in evaluate(store.folder, request, fresh, announce):
            for notice in step.notices:
                bar.write(notice, file=sys.stderr)
            announce(step.activity, step.done)
    assert step.folder is not None
    return step.folder


def _report(results: "Results") -> list[str]:
    from workbench.analysis.wording import number
    from workbench.evaluation.dataset import wording
    from workbench.evaluation.dataset.records import LETTERS

    summary = results.summary
    table = [
        ["", "Model", "Score", "95% interval", *(f"pass@{k}" for k in wording.shown_ks(summary)), "Cut off"]
    ]
    for letter, model in zip(LETTERS, summary.models, strict=False):
        figures = [
            number(model.score),
            wording.interval_text(model.interval),
            *wording.passes(summary, model),
        ]
        table.append([letter, model.name, *figures, f"{len(model.cut_off_rows):,}"])
    verdicts = [wording.verdict(results, a, b) for a, b in wording.pairs(results)]
    return [
        wording.conditions(results.header, summary.rows),
        "",
        *aligned(table),
        *[""] * bool(verdicts),
        *verdicts,
    ]
