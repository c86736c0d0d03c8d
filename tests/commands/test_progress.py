from tests.support.made_up_runs import make_runs
from workbench.commands.terminal.progress import JobProgress
from workbench.runs.record import Resumption


def test_different_experiments_that_resume_together_share_a_bar_that_ends_at_its_total(store, capsys):
    runs = [make_runs(store, {"training.steps": steps})[0] for steps in (30, 500)]
    short, long = (run.record().model_copy(update={"device": "CPU", "step": 20}) for run in runs)
    further = Resumption(requested=0, changes={"training.steps": 900})
    with JobProgress() as progress:
        waiting = long.model_copy(update={"status": "queued", "resumption": further})
        progress.show([short.model_copy(update={"status": "running"}), waiting])
        long.step = long.total_steps = 900
        progress.show([short.model_copy(update={"step": 32}), long])
    shown = capsys.readouterr().err
    assert "2 runs" in shown and "seeds" not in shown
    assert "40/930" in shown and "930/930" in shown
