"""Train every variant of a lesson, or list the lessons."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workbench.commands.terminal.following import follow_job
from workbench.commands.terminal.options import (
    add_changes,
    add_json,
    add_runs_dir,
    changes_of,
    print_json,
    say,
)
from workbench.experiment.documents import flatten
from workbench.experiment.files.lessons import list_lessons
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore
from workbench.system.errors import InputError, suggest

EXAMPLES = """\
workbench lesson
workbench lesson stepcoder --seeds 0-2"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="LESSON", help="leave it out to list them")
    add_changes(parser, "change a setting of every variant")
    parser.add_argument("--seeds", metavar="SEEDS", help="in place of the lesson's own, such as 0-2")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    lessons = {lesson.name: lesson for lesson in list_lessons()}
    if arguments.name is None:
        if arguments.json:
            print_json([{"name": x.name, "title": x.title, "question": x.question} for x in lessons.values()])
        else:
            print(*(f"{x.name:<20}{x.takes:>7}  {x.title}" for x in lessons.values()), sep="\n")
        return 0
    if (lesson := lessons.get(arguments.name)) is None:
        raise InputError(f"There is no lesson '{arguments.name}'. {suggest(arguments.name, lessons)}")
    shared = flatten(lesson.shared) | changes_of(arguments)
    lesson = replace(lesson, shared=shared, seeds=arguments.seeds or lesson.seeds)
    job = RunStore(arguments.runs_dir), lesson.experiments(), lesson.seed_list(), lesson.name
    say(lesson.text())
    return follow_job(lambda: Job.launch(*job), arguments.json)
