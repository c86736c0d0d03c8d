"""Saved evaluations with chosen scores, made without a model."""

from workbench.evaluation.dataset.records import Answer, DatasetRow, Header
from workbench.evaluation.dataset.request import Request
from workbench.evaluation.dataset.results import by_row, summarise
from workbench.evaluation.dataset.store import SavedEvaluation, evaluations_folder


def save_evaluation(scores, created, padding=""):
    """`scores` has a list for each model, with 0, 1 or None for each row. `padding` lengthens every text."""
    names = [f"owner/model-{place}" for place in range(len(scores))]
    header = Header(
        created=created,
        request=Request(models=names, dataset="test.jsonl"),
        names=names,
        titles=names,
        dataset="test.jsonl",
        reward="numeric",
        max_new_tokens=8,
    )
    rows = [DatasetRow(number=n, prompt=f"question{n} {padding}") for n in range(1, len(scores[0]) + 1)]
    answers = [
        Answer(
            model=model,
            row=row,
            sample=0,
            text=f"<b>{score}</b> {padding}",
            tokens=3,
            cut_off=False,
            score=score,
            correct=None if score is None else bool(score),
        )
        for model, own in enumerate(scores)
        for row, score in enumerate(own)
    ]
    saved = SavedEvaluation(evaluations_folder() / f"made-up-{created}")
    with saved.working(header, rows, fresh=True):
        saved.append(answers)
        saved.finish(summarise(names, by_row(header, rows, answers)))
    return saved
