import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.experiment.documents import flatten, with_values
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.validation import validate
from workbench.system import code_guard
from workbench.system.processes import LIBRARY_ENVIRONMENT

pytest_plugins = ["tests.support.tiny_models"]

gc.set_threshold(10_000)  # as in workbench.system.child
os.environ.update(LIBRARY_ENVIRONMENT)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
# transformers imports a model's own code from this folder, and remembers the first that it used.
os.environ["HF_MODULES_CACHE"] = (_MODULES := tempfile.TemporaryDirectory()).name
# Tests run side by side, one core each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

PUBLIC_DATA = Path(os.environ.get("WORKBENCH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def pytest_ignore_collect(collection_path, config):
    """`-m gpu` imports only the files that have such tests, since a GPU server may lack Qt and more."""
    if config.getoption("markexpr") != "gpu":
        return None
    files = collection_path.rglob("test_*.py") if collection_path.is_dir() else [collection_path]
    return not any(b"mark.gpu" in file.read_bytes() for file in files) or None


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        from workbench.training.devices import available_devices

        if len(available_devices()) == 1:
            pytest.skip("there is no CUDA or MPS device")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keeps tests out of the user's runs and window layout."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def fresh_consent():
    """Each test is a request of its own, as each command is a process of its own."""
    code_guard.forget()


@pytest.fixture(scope="session")
def public_data():
    """`public_data("mbpp.jsonl")` is that file's path, or skips the test."""

    def find(name):
        if not (PUBLIC_DATA / name).exists():
            pytest.skip(f"the public data file {name} is absent; WORKBENCH_TEST_DATA names its folder")
        return PUBLIC_DATA / name

    return find


@pytest.fixture
def store(tmp_path):
    from workbench.runs.store import RunStore

    return RunStore(tmp_path / "runs")


@pytest.fixture
def workbench(store, capsys):
    """`workbench("run", "cartpole-ppo")` gives the exit status, the output and what was said on stderr."""
    from workbench.cli import main

    def call(*arguments):
        status = main(["--runs-dir", str(store.folder), *map(str, arguments)])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def train(store):
    """`train(preset_or_document, {"training.steps": 10}, seeds=[0, 1])` trains in this process.

    It returns the runs, and fails with a run's error unless `may_fail` is set.
    """
    from workbench.jobs.planning import create_runs
    from workbench.training.process import train_job

    def train(source, changes=None, seeds=(0,), may_fail=False):
        changes = flatten(changes or {})
        if isinstance(source, dict):
            experiment = validate(with_values(source, changes))
        else:
            experiment = read_experiment(locate_experiment(str(source)), changes).experiment
        runs = create_runs(store, [experiment], seeds)
        train_job(runs)
        for run in runs:
            assert may_fail or run.record().status == "finished", run.log_tail()
        return runs

    return train
