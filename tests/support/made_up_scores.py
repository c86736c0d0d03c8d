"""Groups of runs with chosen final scores, and training that only writes such scores."""

from tests.support.made_up_runs import make_runs
from workbench.jobs.supervisor import Job
from workbench.training.run_writer import RunWriter


def scoring(store, scores, metric="eval/return", **changes):
    """Each seed is started by itself."""
    return [
        run
        for seed, score in enumerate(scores)
        for run in make_runs(store, changes, [seed], {30: {metric: score}})
    ]


def benchmark(store, scores):
    """`scores` maps an algorithm and an environment to its seeds' returns."""
    return [
        run
        for (algorithm, env), own in scores.items()
        for run in scoring(store, own, **{"algorithm.name": algorithm, "task.env": env})
    ]


def train_instantly(monkeypatch, score_of):
    """From now on a job ends at once. `score_of(run)` gives a run's return, or None to stop it."""

    def enqueue(runs, now=False):
        for run in runs:
            writer, score = RunWriter(run), score_of(run)
            writer.log(30, 3, {"eval/return": -1e6 if score is None else score})
            writer.end("stopped" if score is None else "finished")
        return Job(runs)

    monkeypatch.setattr(Job, "enqueue", enqueue)
