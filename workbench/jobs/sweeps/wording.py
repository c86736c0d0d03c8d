"""A sweep's size in words, for the terminal and the window alike."""

from workbench.experiment.search.sweep import Sweep
from workbench.system.translation import tr


def describe_size(sweep: Sweep) -> list[str]:
    """The number of runs, then anything that makes it other than expected."""
    trials, seeds, runs = sweep.trial_count, len(sweep.seeds), sweep.run_count
    sentences = [
        tr(
            "{trials} × {seeds} = {runs}.",
            trials=tr("1 trial") if trials == 1 else tr("{count:,} trials", count=trials),
            seeds=tr("1 seed") if seeds == 1 else tr("{count:,} seeds", count=seeds),
            runs=tr("1 run") if trials * seeds == 1 else tr("{count:,} runs", count=trials * seeds),
        )
    ]
    if runs > trials * seeds:
        sentences.append(tr("With their earlier stages, that is {count:,} runs.", count=runs))
    if sweep.left_out:
        count, cause = len(sweep.left_out), sweep.left_out[0].message
        sentences.append(tr("Combinations left out: {count:,}. {cause}", count=count, cause=cause))
    return sentences
