"""For tests that run programs."""

import pytest

from workbench.sandbox.isolation import Isolation, detect_isolation

PARTIAL = Isolation("none", ("files", "network", "processes"), ("bubblewrap: it is not installed",))


def allow_programs():
    """Agrees, in the tests' own data folder, to whatever this machine lacks."""
    isolation = detect_isolation()
    if isolation.mechanism is None:
        pytest.skip("programs cannot be run on this system")
    isolation.agree()


def pretend_isolation(monkeypatch, tmp_path, isolation):
    """A machine that gives just this, and a user who has agreed to nothing."""
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "pretended-home"))
    monkeypatch.setattr("workbench.sandbox.isolation._detect", lambda mechanisms: isolation)
