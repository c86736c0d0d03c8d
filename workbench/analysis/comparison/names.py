"""Naming the groups of a comparison by what differs between them, so that no two are named alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.analysis.comparison.labels import distinct_labels, numbered, setting_phrases
from workbench.analysis.comparison.tasks import changes_the_task, task_title
from workbench.experiment.documents import flatten
from workbench.experiment.registry import algorithms_for
from workbench.experiment.seeds import format_seeds
from workbench.experiment.settings import Document
from workbench.runs.groups import Group
from workbench.system.translation import tr


@dataclass(frozen=True)
class Named:
    """A group, the settings of its first run, and the title of its task."""

    group: Group
    document: Document
    task: str


@dataclass(frozen=True)
class Method:
    """What a group tries, whatever the task: a row of the results table."""

    base: str
    """Its algorithm, or the name that the user gave it."""
    difference: str = ""
    """What sets it apart from the others with that base."""

    def __str__(self) -> str:
        return f"{self.base} ({self.difference})" if self.difference else self.base


def task_titles(firsts: Sequence[tuple[Group, Document]], metric: str) -> list[str]:
    """A title for each task, from one group on it. Tasks of one name go by the conditions that differ."""
    titles = [task_title(group.record, document) or tr("Unknown task") for group, document in firsts]
    conditions = [
        {
            key: value
            for key, value in flatten(document).items()
            if changes_the_task(key, metric) or key.startswith("task.wrappers")
        }
        for _, document in firsts
    ]
    return distinct_labels(titles, conditions)


def methods_of(groups: Sequence[Named]) -> list[Method]:
    """An algorithm is one method over all tasks, although each task may give it other settings."""
    bases = _bases(groups)
    methods = [Method(base) for base in bases]
    for places in _places_by(bases):
        differences = _differences([groups[place] for place in places])
        for place, difference in zip(places, differences, strict=True):
            methods[place] = Method(bases[place], difference)
    return methods


def short_names(methods: Sequence[Method], tasks: Sequence[str]) -> list[str]:
    """Without what all the groups have in common."""
    if len(set(tasks)) > 1:
        if len(set(methods)) == 1:
            return numbered(tasks)
        pairs = zip(methods, tasks, strict=True)
        return numbered([tr("{method} on {task}", method=str(method), task=task) for method, task in pairs])
    if len({method.base for method in methods}) == 1 and all(it.difference[:1] not in "#" for it in methods):
        return numbered([each.difference[0].upper() + each.difference[1:] for each in methods])
    return numbered(list(map(str, methods)))


def _bases(groups: Sequence[Named]) -> list[str]:
    algorithms = [tr(each.group.algorithm_title) for each in groups]
    given = [_given_name(each.group) for each in groups]
    if len(set(given)) == 1 and len(set(algorithms)) > 1 and all(algorithms):
        return algorithms
    if len({each.task for each in groups}) == 1:
        # A name stays whole where another is built on it, as those of a run's cures are.
        names = [each.group.name for each in groups]
        kept = [name * any(other.startswith(f"{name}, ") for other in given) for name in names]
        return [
            own or name or algorithm for own, name, algorithm in zip(given, kept, algorithms, strict=True)
        ]
    stems = [_without_task(name, each.task) for name, each in zip(given, groups, strict=True)]
    bases = list(algorithms)
    for places in _places_by(algorithms):
        algorithm, tasks = algorithms[places[0]], {groups[place].task for place in places}
        own = Counter(stems[place] for place in places)
        # A name that is used on only one task, such as "run 7", would give each task a row of its own.
        has_rivals = len(tasks) < len(places)
        recurs = len(tasks) == 1 or any(count > 1 for stem, count in own.items() if stem)
        if not algorithm or len(own) == 1 or (has_rivals and recurs):
            for place in places:
                stem, name = stems[place], groups[place].group.record.algorithm
                is_plain = len(set(algorithms)) == 1 or _mentions(stem, [algorithm, name])
                if stem and stem.casefold() not in (name, algorithm.casefold()):
                    bases[place] = stem if is_plain else f"{stem} ({algorithm})"
    return [base or each.group.name for base, each in zip(bases, groups, strict=True)]


def _given_name(group: Group) -> str:
    """Empty for a name that only lists its task, algorithm and settings, as a preset's or a trial's does."""
    name, record = group.name, group.record
    if group.entries[0].labels.name or record.imported_from or not record.algorithm:
        return name
    titles = "|".join(re.escape(each.title) for each in algorithms_for(record.kind).values())
    # A trial's name begins with its settings.
    name = name.rpartition(" · ")[2]
    return "" if re.fullmatch(rf".+ with ({titles})( \(.*\))?(, fork)*", name) else name


def _without_task(name: str, task: str) -> str:
    """Such as `baseline` for `baseline on CartPole`."""
    title = re.escape(re.sub(r"(-v\d+)?( \(.*\))?$", "", task))
    mention = rf"(\bon )?(?<![^\W_]){title}([-_]v\d+)?(?![^\W_])( with\b)?"
    return re.sub(mention, "", name, flags=re.IGNORECASE).replace("()", "").strip(" ,:/_-")


def _mentions(text: str, words: Iterable[str]) -> bool:
    return any(word.casefold() in text.casefold() for word in words)


def _differences(groups: Sequence[Named]) -> list[str]:
    """Of groups with one base: the settings that tell apart those on one task, or else whatever does."""
    tasks = [each.task for each in groups]
    if len(set(tasks)) == len(tasks):
        return [""] * len(groups)
    found = setting_phrases([each.document for each in groups], tasks)
    for describe in (_branch, _given_name, _seeds):
        for places in _places_by(zip(tasks, found, strict=True)):
            if len(set(extras := [describe(groups[place].group) for place in places])) > 1:
                for place, extra in zip(places, extras, strict=True):
                    found[place] = ", ".join(filter(None, [found[place], extra]))
    for places in _places_by(zip(tasks, found, strict=True)):
        for number, place in enumerate(places if places[1:] else (), start=1):
            found[place] = f"{found[place]} #{number}".strip()
    return found


def _branch(group: Group) -> str:
    return tr("forked at {step:,}", step=group.record.fork.step) if group.record.fork else ""


def _seeds(group: Group) -> str:
    seeds = format_seeds(sorted({entry.record.seed for entry in group.entries}))
    return tr("seeds {seeds}", seeds=seeds) if group.entries[1:] else tr("seed {seed}", seed=seeds)


def _places_by(keys: Iterable[object]) -> list[list[int]]:
    places = defaultdict(list)
    for place, key in enumerate(keys):
        places[key].append(place)
    return list(places.values())
