"""Check a dataset, convert it to JSON Lines in TRL's columns, or show it as a model sees it."""

import io
import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from tqdm import tqdm

from workbench.commands.terminal.options import add_json, add_runs_dir, print_json, say
from workbench.data.rows import KINDS, Row, RowProblem
from workbench.data.source import DataSource
from workbench.system.errors import InputError

if TYPE_CHECKING:
    from workbench.data.checks import DataReport

EXAMPLES = """\
workbench data check pairs.csv --as preference
workbench data check 'book.xlsx#Sheet2' --as text --column prompt=Ask --column completion=Reply
workbench data convert sharegpt.json --as text > clean.jsonl
workbench data render chats.jsonl --as text --model HuggingFaceTB/SmolLM2-135M-Instruct"""

# What a message calls a setting, where it is not simply about FILE.
_OPTIONS = {
    "task.encoding": "--encoding",
    "task.held_out": "--held-out",
    "task.columns": "--column",
    "task.model": "--model",
    "task.system_prompt": "--system-prompt",
    "task.template_args": "--template-arg",
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    check = actions.add_parser("check", help="count the usable rows, and list the others with their causes")
    convert = actions.add_parser("convert", help="print the usable rows as JSON Lines in TRL's columns")
    render = actions.add_parser(
        "render", help="print each row's text as a model sees it, and what is trained"
    )
    for action in (check, convert, render):
        action.add_argument("file", metavar="FILE", help="a file, a folder, a starter set or a hub id")
        action.add_argument("--as", dest="kind", required=True, choices=KINDS, help="what each row holds")
        action.add_argument(
            "--column",
            type=_role_and_column,
            action="append",
            default=[],
            metavar="ROLE=NAME",
            help="correct a guessed column, as in chosen=Winner; ROLE= leaves a role unused",
        )
        action.add_argument("--encoding", default="", help="the text's encoding (default: detected)")
        action.add_argument(
            "--held-out", default="", metavar="FILE", help="leave out rows whose prompt is also in this file"
        )
    add_json(check)
    render.add_argument("--model", required=True, help="a starter model, a hub id, a folder or a run")
    render.add_argument(
        "--max-length", type=_length, metavar="N", help="cut rows as training would (default: whole)"
    )
    render.add_argument("--system-prompt", metavar="TEXT", help="as task.system_prompt")
    render.add_argument(
        "--template-arg",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="as task.template_args, such as enable_thinking=false; repeat it for several",
    )
    add_runs_dir(render)


def _length(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise ArgumentTypeError(f"'{text}' should be a whole number of at least 2")
    return int(text)


def _role_and_column(text: str) -> tuple[str, str]:
    role, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' should be ROLE=NAME, as in prompt=Question")
    return role.strip(), column


def execute(arguments: Namespace) -> int:
    try:
        report = {"check": _check, "convert": _convert, "render": _render}[arguments.action](arguments)
    except InputError as error:
        first = error.problems[0]
        option = next((option for key, option in _OPTIONS.items() if first.setting.startswith(key)), "")
        raise InputError(first.message, option) from None
    if not report.usable:
        raise InputError(f"{arguments.file} has no {'usable ' if report.rows else ''}rows.")
    return 0


def _check(arguments: Namespace) -> "DataReport":
    report = _read(arguments)
    if not arguments.json:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        _describe(report, print)
        return report
    bias = report.length_bias
    problems = [{"row": p.row, "cause": p.cause, "file": p.file, "broken": p.broken} for p in report.problems]
    print_json(
        {"rows": report.rows, "usable": report.usable, "problems": problems}
        | {"columns": report.columns, "warnings": report.warnings + report.notices}
        | ({"longer_wins": bias.share} if bias else {})
        | ({"good": report.good, "bad": report.bad} if arguments.kind == "feedback" else {})
    )
    return report


def _convert(arguments: Namespace) -> "DataReport":
    from workbench.data.layouts.conversion import trl_columns

    write = _line_writer()
    report = _read(arguments, lambda row: write(trl_columns(row)))
    _describe(report, say)
    return report


def _render(arguments: Namespace) -> "DataReport":
    from workbench.data.tokens import TokenCounts
    from workbench.experiment.documents import parse_assignment
    from workbench.experiment.language.from_data import drafted_prompting
    from workbench.models.loading import find_renderer
    from workbench.models.problems import count_example
    from workbench.models.token_view import UNCUT, as_text, render_shown
    from workbench.runs.store import RunStore

    template_args = dict(map(parse_assignment, arguments.template_arg))
    prompting = drafted_prompting({"system_prompt": arguments.system_prompt, "template_args": template_args})
    renderer = find_renderer(arguments.model, RunStore(arguments.runs_dir), prompting)
    counts = TokenCounts(arguments.max_length or UNCUT, prompting_notices=renderer.notices)
    write, lost = _line_writer(), list[RowProblem]()

    def show(row: Row) -> None:
        example = render_shown(renderer, row, counts.limit)
        count_example(counts, example)
        if example.problem:
            lost.append(example.problem)
            return
        texts = (as_text(renderer, example, which) for which in range(len(example.responses) or 1))
        first, *rejected = ({"text": text, "trained": trained} for text, trained in texts)
        write(first | ({"rejected": rejected[0]} if rejected else {}))

    report = _read(arguments, show)
    report.usable -= len(lost)
    report.problems += lost
    report.unused += counts.notices()
    _describe(report, say)
    return report


def _line_writer() -> Callable[[object], None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    # Many readers split lines at these too.
    separators = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}

    def write(value: object) -> None:
        line = json.dumps(value, ensure_ascii=False, default=str)
        print(line if line.isascii() else line.translate(separators))

    return write


def _read(arguments: Namespace, write: Callable[[Row], None] | None = None) -> "DataReport":
    from workbench.data.checks import check_data

    source = DataSource(arguments.file, arguments.kind, dict(arguments.column), encoding=arguments.encoding)
    with tqdm(unit=" rows", delay=1, leave=False, disable=None) as bar:

        def visit(row: Row | RowProblem) -> None:
            bar.update()
            if write and not isinstance(row, RowProblem):
                write(row)

        return check_data(source, arguments.held_out, visit, whole=arguments.action == "check")


def _describe(report: "DataReport", write: Callable[[str], None]) -> None:
    from workbench.data.loading import count_causes

    for problem in report.problems:
        write(str(problem))
    write(f"Format: {report.format}")
    write("Columns: " + ", ".join(f"{role} = '{column}'" for role, column in report.columns.items()))
    left_out = f"; left out: {count_causes(report.problems)}" if report.problems else ""
    write(f"{report.usable:,} of {report.rows:,} rows are usable{left_out}.")
    if report.broken:
        write("Training refuses a file with broken rows until they are fixed or skip_broken_rows is set.")
    if (bias := report.length_bias) and report.usable and not bias.warning:
        write(f"The longer answer wins {bias.share:.0%} of the pairs.")
    if report.good or report.bad:
        write(f"{report.good:,} answers are labelled good, and {report.bad:,} bad.")
    for warning in report.warnings + report.notices:
        write(warning)
