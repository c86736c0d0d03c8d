"""Which curves to draw for some runs, and what to say where a run has none."""

from collections.abc import Iterable

from workbench.experiment.registry import algorithms_for
from workbench.runs.metrics.catalogue import CATALOGUE, family_of, label_of, main_metrics
from workbench.runs.record import ACTIVE, Record
from workbench.system.translation import tr

_SHOWN_IF_LOGGED = ("tools/used",)


def default_metrics(records: Iterable[Record], logged: Iterable[str] = ()) -> list[str]:
    """Reward, KL, entropy and loss, with both KLs for runs of both kinds; then the families in `logged`.

    Imported runs have whichever of those they logged, and then their first other metrics.
    """
    records, logged = list(records), sorted(logged)
    by_place = zip(*(main_metrics(record.kind) for record in records), strict=True)
    main = list(dict.fromkeys(name for names in by_place for name in names))
    if logged and all(record.imported_from for record in records):
        # Training without a reference model logs only the other KL.
        main = ["kl/update" if name == "kl/reference" and name not in logged else name for name in main]
        others = sorted(logged, key=lambda name: name not in CATALOGUE)
        main = list(dict.fromkeys([*(name for name in main if name in logged), *others]))[:4]
    families = sorted({family for name in logged if (family := family_of(name))})
    return [*main, *families, *(name for name in _SHOWN_IF_LOGGED if name in logged)]


def why_absent(record: Record, metric: str) -> str:
    algorithm = algorithms_for(record.kind).get(record.algorithm)
    if algorithm and metric in algorithm.absent:
        return tr(algorithm.absent[metric])
    if record.status in ACTIVE:
        return f"{tr(record.activity)}…" if record.activity else tr("Waiting for the first point…")
    if not record.step:
        return tr("It ended before its first step.")
    return tr("This run logged no {metric}.", metric=label_of(metric))
