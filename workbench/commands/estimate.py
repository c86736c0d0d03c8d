"""Estimate a language experiment's memory and time, and say what to change if it will not fit."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.options import (
    add_changes,
    add_json,
    add_runs_dir,
    aligned,
    changes_of,
    print_json,
)
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench estimate my-experiment.toml
workbench estimate starter-dpo --set task.model=HuggingFaceTB/SmolLM2-360M-Instruct --json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("experiment", metavar="FILE_OR_PRESET", help="a TOML file, or a preset's name")
    add_changes(parser, "change a setting, such as training.lora=true; repeat it for several")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    from workbench.analysis.wording import duration
    from workbench.models.memory.estimate import estimate

    experiment = read_experiment(locate_experiment(arguments.experiment), changes_of(arguments)).experiment
    if not isinstance(experiment, LanguageExperiment):
        raise InputError("Only experiments on language models are estimated here.", "task.kind")
    found = estimate(experiment.document(), RunStore(arguments.runs_dir).folder)
    machine, remedy = found.machine, found.remedy
    if arguments.json:
        print_json(
            {"memory": found.memory, "parts": found.parts, "seconds": found.seconds, "notes": found.notes}
            | {"device": machine.label, "available": machine.memory, "fits": remedy is None}
            | {"changes": remedy.changes if remedy else {}}
        )
        return 0
    sizes = {**found.parts, "in all": found.memory}
    print(
        *aligned([(name.capitalize(), f"{size / 2**30:6.2f} GB") for name, size in sizes.items()]), sep="\n"
    )
    print(f"A seed takes about {duration(found.seconds)}.", *found.notes)
    print(found.warning or f"It fits: {machine.label} has {machine.memory / 2**30:.1f} GB.")
    return 0
