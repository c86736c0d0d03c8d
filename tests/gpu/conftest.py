"""Tests of a GPU. Without one, tests/test_pretend_device.py runs them on the pretend device."""

import pytest

from workbench.doctor.tiny import tiny_experiment
from workbench.experiment.documents import with_values
from workbench.experiment.registry import find_algorithm
from workbench.training import devices


@pytest.fixture
def gpu():
    return devices.available_devices()[0]


@pytest.fixture
def pretend(pytestconfig):
    """The pretend device's `State`, for what a real one cannot do."""
    return getattr(pytestconfig, "pretend_device", None) or pytest.skip("it needs the pretend device")


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tiny")


@pytest.fixture
def tiny(tiny_folder, gpu):
    """`tiny("control", "ppo", changes)` is an experiment of a few updates on the GPU."""

    def document(kind, name, changes=None):
        experiment = tiny_experiment(find_algorithm(kind, name), tiny_folder)
        return with_values(experiment, {"training.device": gpu.place} | (changes or {}))

    return document
