"""For an algorithm that trains on given rows: how many are cut, and whether length alone gives the answer."""

from statistics import fmean
from typing import Any

from workbench.analysis.diagnosis.finding import Cure, figure
from workbench.evaluation.readiness.length_bias import examine_length_bias
from workbench.evaluation.readiness.report import Figure, Finding, Report, share
from workbench.experiment.recommended.language import row_length
from workbench.language.trainers.offline import OfflineTrainer
from workbench.models.loading import context_length
from workbench.system.translation import tr

_MOST_CUT = 0.1


def examine_rows(trainer: OfflineTrainer[Any], report: Report) -> None:
    examples = trainer.examples
    passes = trainer.experiment.training.steps * trainer.settings.batch_size / len(examples)
    cut = fmean(example.truncated for example in examples)
    report.figures += [
        Figure("rows", len(examples), tr("Rows to train on"), f"{len(examples):,}"),
        Figure("epochs", passes, tr("Passes over them"), figure(passes)),
        share("cut_rows", cut, tr("Rows that are cut")),
    ]
    if cut > _MOST_CUT:
        report.findings.append(_cut_rows(trainer, cut))
    examine_length_bias(trainer, report)


def _cut_rows(trainer: OfflineTrainer[Any], cut: float) -> Finding:
    lengths, limit = [example.full_length for example in trainer.examples], trainer.policy.max_length
    longer = row_length(lengths, context_length(trainer.policy.origin)).values["algorithm.max_length"]
    cure = Cure(
        tr("The model cannot read rows this long. Shorten them, or choose a model with a longer context.")
    )
    if (still_cut := fmean(length > longer for length in lengths)) < cut:
        advice = tr("Allow longer rows. Then {share:.0%} are cut.", share=still_cut)
        cure = Cure(advice, {"algorithm.max_length": longer})
    evidence = tr(
        "{share:.0%} of the rows have more than {tokens:,} tokens, and {ends:.0%} lose a response's end.",
        share=cut,
        tokens=limit,
        ends=fmean(example.response_cut > 0 for example in trainer.examples),
    )
    return Finding(
        "cut-rows",
        "error" if cut > 0.5 else "warning",
        tr("Rows are cut short"),
        evidence,
        cure,
        "task.model",
    )
