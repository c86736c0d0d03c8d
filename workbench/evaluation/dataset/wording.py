"""An evaluation's results in sentences, for the terminal and the window alike."""

from collections.abc import Sequence
from itertools import combinations

from workbench.analysis.wording import number
from workbench.evaluation.dataset.records import LETTERS, Header, Interval, ModelScore, Summary
from workbench.evaluation.dataset.results import Results
from workbench.system.translation import joined, tr

_ROWS_NAMED = 8


def some_rows(numbers: Sequence[int]) -> str:
    named = ", ".join(map(str, numbers[:_ROWS_NAMED]))
    more = len(numbers) - _ROWS_NAMED
    return tr("{rows} and {count:,} more", rows=named, count=more) if more > 0 else named


def interval_text(interval: Interval) -> str:
    return tr("{low} to {high}", low=number(interval[0]), high=number(interval[1])) if interval else "–"


def shown_ks(summary: Summary) -> list[int]:
    """Those of pass@k that a table has room for: 1, the greatest, and two between."""
    ks = [each.k for each in summary.models[0].pass_at_k]
    between = [k for k in (10, 100, 5, 4, 2) if k in ks[1:-1]][:2]
    return sorted({*ks[:1], *between, *ks[-1:]})


def passes(summary: Summary, model: ModelScore) -> list[str]:
    scores = {each.k: f"{each.score:.1%}" for each in model.pass_at_k}
    return [scores.get(k, "–") for k in shown_ks(summary)]


def conditions(header: Header, rows: int) -> str:
    settings = header.request.settings
    sampling = tr("greedy")
    if temperature := settings.sampling_temperature:
        sampling = tr(
            "{samples:,} per row at temperature {value:g}", samples=settings.samples, value=temperature
        )
    return tr(
        "{dataset} · rows: {rows:,} · reward: {reward} · {sampling} · up to {tokens:,} tokens",
        dataset=header.dataset,
        rows=rows,
        reward=header.reward,
        sampling=sampling,
        tokens=header.max_new_tokens,
    )


def pairs(results: Results) -> list[tuple[int, int]]:
    """The places of the two models of each of the summary's differences."""
    return list(combinations(range(len(results.summary.models)), 2))


def verdict(results: Results, a: int, b: int) -> str:
    found = results.summary.differences[pairs(results).index((a, b))]
    names = {"a": LETTERS[a], "b": LETTERS[b]}
    low, high = found.interval or (0, 0)
    if not found.different and (low > 0 or high < 0):
        opening = tr("Too few rows differ to tell {b} from {a}.", **names)
    elif not found.different:
        opening = tr("These rows show no clear difference between {b} and {a}.", **names)
    elif found.difference > 0:
        opening = tr("{b} scores higher than {a}.", **names)
    else:
        opening = tr("{b} scores lower than {a}.", **names)
    sized = tr(
        "{b} minus {a} is {difference} (95% interval {interval}).",
        difference=("+" if found.difference > 0 else "") + number(found.difference),
        interval=interval_text(found.interval),
        **names,
    )
    counts = tr(
        "Of {rows:,} rows, it fixed {fixed:,} and broke {broken:,}.",
        rows=results.summary.rows,
        fixed=found.fixed,
        broken=found.broken,
    )
    return joined(" ", (opening, sized, counts))


def warnings(results: Results) -> list[str]:
    """Those that the answers add to the header's."""
    found, settings = [], results.header.request.settings
    for place, model in enumerate(results.summary.models):
        answers = [answer for row in results.rows for answer in row.answers[place]]
        if cut_off := [answer for answer in answers if answer.cut_off]:
            treatment = tr("They were scored as they stand. Raise max_new_tokens to let them end.")
            if not settings.verify_cut_off and any(answer.correct is not None for answer in cut_off):
                treatment = tr("They count as no answer. Raise max_new_tokens, or turn on verify_cut_off.")
            found.append(
                tr(
                    "{model}: {count:,} of {total:,} responses were cut off (rows {rows}). {treatment}",
                    model=LETTERS[place],
                    count=len(cut_off),
                    total=len(answers),
                    rows=some_rows(model.cut_off_rows),
                    treatment=treatment,
                )
            )
        if failed := [answer for answer in answers if answer.score is None]:
            found.append(
                tr(
                    "{model}: scoring failed for {count:,} of {total:,} responses (rows {rows}). Those rows "
                    "count for no model, and evaluating again retries them. The first cause: {cause}",
                    model=LETTERS[place],
                    count=len(failed),
                    total=len(answers),
                    rows=some_rows(model.failed_rows),
                    cause=failed[0].note,
                )
            )
    return found
