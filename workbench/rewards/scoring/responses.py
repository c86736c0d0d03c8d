"""Reading a file of responses, each with the columns that a reward checks it against."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from workbench.data.gold_column import GoldColumn, lone_gold
from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.chats import read_messages
from workbench.data.layouts.columns import ROLES, guess_columns, plain_name
from workbench.data.layouts.prompts import read_prompt
from workbench.data.reading import Reading
from workbench.data.rows import Prompt
from workbench.data.scan import is_total
from workbench.data.source import DataSource, Record
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.gold import gold_answers
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr

# The last names may as well hold a dataset's own solution, so they count only if no other is there.
_RESPONSE_COLUMNS = (
    *("modelresponse", "modeloutput", "generatedtext", "response", "prediction", "predict"),
    *("generation", "solutionstr", "completion", "output", "回答"),
)
_MOST_COLUMNS_OFFERED = 200
_SAMPLE = 200  # records that the columns are guessed from


class Response(NamedTuple):
    row: int
    attempt: Attempt
    problem: str = ""
    """Why the row cannot be scored."""
    notices: tuple[str, ...] = ()
    """The doubts about the file that this row is the first to raise."""


class Scored(NamedTuple):
    response: Response
    score: Score | None
    """None where the response has a problem."""


def typed_attempt(prompt: str, response: str, expected: str, source: str, source_column: str) -> Attempt:
    """`expected` is the tests, or else the gold answers, one to a line."""
    answers = [line for line in expected.splitlines() if line.strip()]
    gold = expected if "####" in expected or len(answers) < 2 else answers
    columns = {"answer": gold, "tests": [expected], source_column: source.strip()}
    return Attempt(prompt, response, {"ground_truth": gold} | columns | lone_gold(expected))


def read_responses(name: str, column: str = "", encoding: str = "") -> Iterator[Response]:
    """One for every row. `column` holds the responses; a dot in it leads into a nested object."""
    reading = _reading(name, column, encoding)
    said = 0
    for _, records in groupby(reading.records(), lambda record: record.file):
        sample = list(islice(records, _SAMPLE))
        golds = GoldColumn(reading, sample)
        if not column:
            _note_doubt(reading, sample[0].fields)
        for record in chain(sample, records):
            try:
                if record.error:
                    raise InputError(f"{record.error[0].upper()}{record.error[1:]}.")
                if record.tabular and is_total(record):
                    raise InputError("It is a total of the rows above it.")
                response = Response(record.number, _attempt(record, column, golds.columns(record)))
            except InputError as error:
                response = Response(record.number, Attempt("", record.raw), str(error))
            notices = reading.notices()
            yield response._replace(notices=tuple(notices[said:]))
            said = len(notices)


def _note_doubt(reading: Reading, fields: Mapping[str, Any]) -> None:
    scored = _first(fields, _RESPONSE_COLUMNS)
    if other := _first({name: None for name in fields if name != scored}, _RESPONSE_COLUMNS):
        message = tr(
            "Column '{name}' is scored. If the responses are in '{other}', name that column.",
            name=scored,
            other=other,
        )
        reading.note(message)


def text_columns(name: str) -> list[str]:
    """Those of the first row that could hold responses, with the usual one first, or else an empty name."""
    fields = next((record.fields for record in _reading(name).records() if not record.error), {})
    usual = _first(fields, _RESPONSE_COLUMNS) or ""
    return [usual, *(column for column in _texts_in(fields) if column != usual)][:_MOST_COLUMNS_OFFERED]


def _reading(name: str, column: str = "", encoding: str = "") -> Reading:
    source = DataSource(name, "qa", {"completion": column} if column else {}, encoding=encoding, setting="")
    return Reading(source, whole=False)


def _texts_in(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, str):
            yield name
        elif isinstance(value, dict):
            yield from (f"{name}.{inner}" for inner, text in value.items() if isinstance(text, str))


def _first(fields: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    by_name = {plain_name(column): column for column in reversed(list(fields))}
    return next((by_name[name] for name in names if name in by_name), None)


def _attempt(record: Record, column: str, settled: Mapping[str, Any]) -> Attempt:
    fields, extra, is_own_gold = record.fields, dict(record.fields), False
    outer, _, inner = column.rpartition(".")
    if (found := _first(fields, (plain_name(column),) if column else _RESPONSE_COLUMNS)) is not None:
        response = extra.pop(found)
        if column and not gold_answers(extra):  # A dataset's own solutions are being scored.
            extra[found], is_own_gold = response, True
    elif isinstance(fields.get(outer), dict) and inner in fields[outer]:
        response = fields[outer][inner]
    else:
        advice = suggest(column or "response", list(_texts_in(fields))[:_MOST_COLUMNS_OFFERED])
        raise InputError(
            tr(
                "There is no column '{column}'. Name the one to score. {advice}",
                column=column or "response",
                advice=advice,
            ).strip()
        )
    prompt: Prompt = ""
    if asked := _first(extra, (*ROLES["qa"]["prompt"], "description")):
        prompt = _prompt(record._replace(fields=extra), asked)
        del extra[asked]
    return Attempt(prompt, _text(response), extra | dict(settled), is_own_gold=is_own_gold)


def _prompt(record: Record, column: str) -> Prompt:
    """As training reads it, with any passage and options."""
    try:
        return read_prompt(Cells(record, _prompt_columns(tuple(record.fields), column)))
    except LeftOut:
        return str(record.fields[column])


@lru_cache(16)
def _prompt_columns(names: tuple[str, ...], prompt: str) -> dict[str, str]:
    return guess_columns("prompt", names, {"prompt": prompt})


def _text(response: Any) -> str:
    if isinstance(response, list | dict):
        with suppress(ValueError):
            turns = read_messages(response if isinstance(response, list) else [response])
            return "".join(
                f"<tool_response>{turn.text}</tool_response>" if turn.role == "tool" else turn.text
                for turn in turns
                if turn.role in ("assistant", "tool")
            )
        raise InputError("The response is a list or an object. Give a text, or a list of messages.")
    # pandas writes an empty text as NaN.
    return "" if response is None or response != response else str(response)
