"""A comparison as one HTML file that needs nothing else, and holds what is needed to repeat it."""

import base64
import shlex
import time
from contextlib import suppress
from dataclasses import dataclass

import jinja2
import tomlkit

from workbench import __version__
from workbench.analysis.accuracy import accuracy_context
from workbench.analysis.comparison.benchmark import benchmark_of
from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.comparison.score_table import score_table
from workbench.analysis.comparison.verdicts import CENTRES, Comparison
from workbench.analysis.exports.figures import curves_figure, scores_figure
from workbench.analysis.exports.paper import Pen
from workbench.analysis.exports.plain_text import as_file_name, printable
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.results_table import caption, score_columns
from workbench.analysis.exports.task_figures import aggregates_figure, profiles_figure
from workbench.analysis.wording import duration, number
from workbench.experiment.documents import differences
from workbench.experiment.secrets import without_secrets
from workbench.experiment.seeds import format_seeds
from workbench.experiment.settings import Document
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.locations import RESOURCES
from workbench.system.secrets import hide_tokens


@dataclass(frozen=True)
class _Experiment:
    """Runs that one experiment file repeats."""

    title: str
    file: str
    toml: str
    facts: dict[str, list[str]]

    @property
    def command(self) -> str:
        return shlex.join(["workbench", "run", self.file])


def report(comparison: Comparison, request: Request) -> bytes:
    has_curves = bool(request.metrics_to_draw(comparison))
    benchmark = benchmark_of(comparison)
    if benchmark.overall:
        figures = [figure(benchmark, "page", "svg") for figure in (aggregates_figure, profiles_figure)]
    else:
        # Several tasks' scores have no axis in common.
        figures = [] if benchmark.tasks[1:] else [scores_figure(comparison, "svg")]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "number": number,
        "duration": duration,
        "label": label_of,
        "context": accuracy_context,
    }
    page = environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8")).render(
        comparison=comparison,
        request=request,
        centre=CENTRES[comparison.centre],
        table=score_table(comparison),
        colours=[Pen(cohort.colour).colour for cohort in comparison.cohorts],
        benchmark=benchmark,
        tasks=score_columns(benchmark),
        caption=caption(benchmark),
        scores=[_embedded(figure) for figure in figures],
        curves=_embedded(curves_figure(comparison, request, "svg")) if has_curves else "",
        experiments=_experiments(comparison.cohorts),
        date=time.strftime("%Y-%m-%d"),
        version=__version__,
    )
    return hide_tokens(printable(page)).encode()


def _embedded(svg: bytes) -> str:
    """As an image, an SVG can run no script and load nothing."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _experiments(cohorts: list[Cohort]) -> list[_Experiment]:
    found: list[_Experiment] = []
    for cohort in cohorts:
        alike: list[tuple[Document, list[Entry]]] = []
        for entry, document in zip(cohort.entries, cohort.documents, strict=True):
            same = (
                own
                for first, own in alike
                if differences([first, document]).keys() <= {"seed", "training.host"}
            )
            if (entries := next(same, None)) is None:
                alike.append((document, entries := []))
            entries.append(entry)
        for document, entries in alike:
            found += _earlier_stages(entries, {each.file for each in found})
            file = f"{len(found) + 1}-{as_file_name(entries[0].name).replace(' ', '-')}.toml"
            found.append(_experiment(cohort.label, file, document, entries))
    return found


def _earlier_stages(entries: list[Entry], known: set[str], generations: int = 3) -> list[_Experiment]:
    """The runs that these build on or were forked from, where they still lie beside them."""
    found = []
    for entry in entries if generations else ():
        record = entry.record
        for run_id in (*record.parents.values(), *([record.fork.run] if record.fork else [])):
            with suppress(InputError, ValueError):
                if (file := f"{as_file_name(run_id)}.toml") not in known:
                    known.add(file)
                    parent = Entry.read(Run(entry.run.path.with_name(run_id)))
                    found += _earlier_stages([parent], known, generations - 1)
                    title = f"Earlier run {run_id}: {parent.name}"
                    found.append(_experiment(title, file, without_secrets(parent.run.document()), [parent]))
    return found


def _experiment(title: str, file: str, document: Document, entries: list[Entry]) -> _Experiment:
    seeds = format_seeds(sorted({entry.record.seed for entry in entries}))
    settings = {key: value for key, value in document.items() if key not in ("name", "seed")}
    toml = tomlkit.dumps({"name": entries[0].name, "seeds": seeds} | settings) if document else ""
    records = [entry.record for entry in entries]
    facts = {
        "Forked from": [
            f"{fork.run} at step {fork.step:,}, changing {', '.join(fork.changed) or 'nothing'}"
            for record in records
            if (fork := record.fork)
        ],
        "Device": [" ".join(filter(None, (record.device, record.machine))) for record in records],
        "Versions": [
            ", ".join(f"{name} {version}" for name, version in it.versions.items()) for it in records
        ],
        "Models and data": [
            f"{key}: {digest}" for record in records for key, digest in record.inputs.items()
        ],
        "Notices": [notice for record in records for notice in record.notices],
    }
    kept = {name: list(dict.fromkeys(filter(None, values))) for name, values in facts.items() if any(values)}
    return _Experiment(
        f"{title}, seeds {seeds}" if entries[1:] else f"{title}, seed {seeds}", file, toml, kept
    )
