from pathlib import Path

import pytest

from workbench.runs.importers.paths import import_paths


@pytest.fixture
def outcomes(store):
    return lambda *paths, group="": list(import_paths(store.folder, paths, group))


@pytest.fixture
def imported(outcomes):
    """`imported(path)` is the one run that it gives."""

    def imported(path):
        (outcome,) = outcomes(path)
        assert not isinstance(outcome, str), outcome
        return outcome

    return imported


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def samples():
    """Small model-written logs in other tools' formats."""
    return Path(__file__).parent / "samples"
