"""Hosts in the window, with a real sshd."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.support.driving import choose, field, open_preset, press, type_into, until, words
from tests.support.local_sshd import LocalSshd
from tests.support.queueing import empty_the_queue, processes_of
from workbench.jobs.remote.ssh.addresses import add_host, host_names
from workbench.ui.queue.host_dialog import HostDialog

NAME = "<b>Ada's</b> box"


@pytest.fixture
def sshd(open_window, store, tmp_path):
    (tmp_path / "sshd").mkdir()
    yield (sshd := LocalSshd(tmp_path / "sshd"))
    sshd.is_up = True
    try:
        empty_the_queue(store)
    finally:
        sshd.close()
        for process in processes_of(store.folder):
            process.kill()


def test_a_host_is_added_checked_chosen_and_removed(sshd, window, store):
    window.turn_to("queue")
    press(window.queue, "Add a host…")
    dialog = window.findChild(HostDialog)
    field(dialog, "ssh_config").setText(str(sshd.config))
    field(dialog, "name").setText(NAME)
    type_into(field(dialog, "destination"), "box -v")
    until(lambda: "Options belong in the ssh config" in words(dialog))
    type_into(field(dialog, "destination"), "box")
    until(lambda: "Reachable" in words(window.queue))
    assert host_names() == [NAME] and NAME in words(window.queue)

    sshd.is_up = False
    open_preset(window, "frozenlake-q-learning")
    choose(field(window.setup, "training.host"), NAME)
    press(window.setup, "Start")
    until(lambda: "cannot be reached" in words(window.setup))
    assert window.current_page() is window.setup and store.runs() == []

    window.turn_to("queue")
    QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), "Remove"))
    press(window.queue, "Remove")
    until(lambda: not window.queue.hosts.rows)
    assert host_names() == []


@pytest.mark.slow
def test_monitor_follows_a_run_on_a_host_through_a_lost_network(sshd, window, store):
    add_host(NAME, "box", str(sshd.config))
    open_preset(window, "frozenlake-q-learning", {"training.steps": "100000000"})
    choose(field(window.setup, "training.host"), NAME)
    press(window.setup, "Start")
    until(lambda: window.current_page() is not window.setup and window.monitor.group)
    (run,) = store.runs()
    until(lambda: window.runs_model.contents(run).curves, seconds=600)
    assert f"on {NAME}" in words(window.monitor)
    sshd.drop()
    until(lambda: "No connection" in words(window.monitor))
    press(window.monitor, "Stop")
    sshd.is_up = True
    until(lambda: "Stopped" in words(window.monitor), seconds=600)
    assert run.checkpoints().find("last").step == run.record().step
