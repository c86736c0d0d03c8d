"""Evaluating in a process of its own, for a caller that must not import torch."""

from collections import deque
from pathlib import Path
from pkgutil import resolve_name

from workbench.evaluation.dataset.request import Request
from workbench.evaluation.dataset.store import SavedEvaluation
from workbench.system.errors import InputError
from workbench.system.processes import AttachedChild, Message, exit_with_parent, send_to_parent


def evaluate_in_child(runs: Path, request: Request, fresh: bool) -> SavedEvaluation:
    """Ctrl-C ends the child too. What it has scored by then is saved."""
    child = AttachedChild(f"{__name__}:serve", runs, request.model_dump_json(), int(fresh))
    try:
        child.process.wait()
    finally:
        child.kill()
    if failure := child.failure():
        raise RuntimeError(failure.cause)
    if "refused" in child.received:
        raise InputError.of(child.received["refused"])
    if "finished" not in child.received:
        raise RuntimeError(
            "The evaluation's process ended, perhaps for lack of memory. Evaluate again to go on."
        )
    return SavedEvaluation(child.received["finished"])


def serve(runs: str, request: str, fresh: str) -> None:
    exit_with_parent()
    evaluate = resolve_name("workbench.evaluation.dataset.running:evaluate")  # It imports torch.
    try:
        (last,) = deque(evaluate(Path(runs), Request.model_validate_json(request), fresh == "1"), maxlen=1)
    except InputError as error:
        send_to_parent(Message("refused", error.problems))
    else:
        send_to_parent(Message("finished", last.folder))
