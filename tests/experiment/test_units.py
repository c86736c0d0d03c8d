"""Every setting that is a number says what it is a number of."""

import pytest

from workbench.evaluation.dataset.request import EvaluationSettings
from workbench.experiment.registry import ALGORITHMS, experiment_model
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.settings import describe


def numbers_in(model):
    for description in describe(model).values():
        if description.group:
            yield from numbers_in(description.group)
        elif description.type in (int, float) and description.help:
            yield f"{model.__name__}.{description.name}", description


@pytest.fixture(scope="module")
def numbers():
    models = [
        SweepSettings,
        EvaluationSettings,
        *(experiment_model(each.kind, each.name) for each in ALGORITHMS),
    ]
    return dict(item for model in models for item in numbers_in(model))


def test_every_number_declares_its_unit(numbers):
    assert [name for name, each in numbers.items() if each.unit is None] == []
    assert numbers["ControlTraining.save_every_seconds"].unit == "seconds"


def test_a_whole_number_counts_something_unless_it_is_a_seed(numbers):
    bare = {each.name for each in numbers.values() if each.type is int and not each.unit}
    assert bare == {"seed"}
