import pytest

from tests.support.local_sshd import LocalSshd
from tests.support.queueing import processes_of, until
from workbench.jobs.queue.queue import Queue
from workbench.jobs.remote.ssh.addresses import add_host

HOST = 'Ada\'s "big" box'


@pytest.fixture(scope="session")
def shared_sshd(tmp_path_factory):
    """One for all, so that the code is installed and compiled there only once."""
    sshd = LocalSshd(tmp_path_factory.mktemp("sshd"))
    yield sshd
    sshd.close()


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


@pytest.fixture
def sshd(shared_sshd, own_home, store):
    """It has been added as HOST. Whatever the test has started must end by itself, or on a forced stop."""
    add_host(HOST, "box", str(shared_sshd.config))
    yield shared_sshd
    shared_sshd.is_up, shared_sshd.options, shared_sshd.variables = True, [], {}
    Queue(store.folder).cancel_all(force=True)
    try:
        until(lambda: not processes_of(store.folder) and not shared_sshd.processes(), seconds=120)
    finally:
        for process in (*processes_of(store.folder), *shared_sshd.processes()):
            process.kill()
