"""Adding and checking hosts, against a real sshd: every way in which a login can go wrong has its cure."""

import json
import shlex
import shutil

import pytest

from tests.jobs.remote.conftest import HOST
from tests.support.local_sshd import make_key
from tests.support.queueing import tiny
from workbench.experiment.documents import with_values
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.remote.ssh.addresses import add_host, find_host, host_names
from workbench.jobs.remote.ssh.calling import check_host
from workbench.runs.checkpoints.on_host import NOTE, OnHost


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def test_hosts_are_added_listed_with_their_devices_and_removed(sshd, workbench, tmp_path):
    program(tmp_path / "bin", "nvidia-smi", "echo 'NVIDIA A100, 40960'; echo 'NVIDIA A100, 40960'")
    sshd.variables = {"PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin"}
    assert workbench("hosts", "remove", HOST)[0] == 0
    status, output, _ = workbench("hosts", "add", "4090", "behind", "--ssh-config", sshd.config)
    assert status == 0 and "NVIDIA A100 (cuda:1), 40 GB" in output
    listed = json.loads(workbench("hosts", "--json")[1])
    assert listed == [{"name": "4090", "reachable": True, "devices": ["cuda:0", "cuda:1", "cpu"]}]
    sshd.is_up = False
    status, output, said = workbench("hosts", "--json")
    assert (status, json.loads(output)) == (0, [{"name": "4090", "reachable": False, "devices": []}])
    assert "cannot be reached" in said
    assert workbench("hosts", "remove", "nothing")[0] == 2


@pytest.mark.parametrize("destination", ["box", "behind"])
@pytest.mark.parametrize(
    ("fault", "cure"),
    [("unknown", "check the fingerprint"), ("changed", "has changed"), ("refused", "ssh-copy-id")],
)
def test_a_login_that_would_need_an_answer_fails_with_the_cure(
    sshd, tmp_path, monkeypatch, destination, fault, cure
):
    program(tmp_path / "bin", "ask", f"touch {shlex.quote(str(tmp_path / 'asked'))}; echo yes")
    monkeypatch.setenv("SSH_ASKPASS", str(tmp_path / "bin" / "ask"))
    monkeypatch.setenv("DISPLAY", ":0")
    other = make_key(tmp_path / "other key")
    faults = {
        "unknown": {"host_key": ""},
        "changed": {"host_key": other},
        "refused": {"key": tmp_path / "other key"},
    }
    config = sshd.write_config(tmp_path / "config", **faults[fault])
    known = (tmp_path / "config hosts").read_text()
    reach = check_host(add_host("lab", destination, str(config)))
    assert not reach.reachable and cure in reach.trouble
    assert (tmp_path / "config hosts").read_text() == known and not (tmp_path / "asked").exists()


def test_a_host_without_a_python_says_so_and_its_path_is_never_shell_syntax(sshd):
    python = "~/no such'; touch made; '$(touch made)\"/python"
    reach = check_host(add_host("lab", "box", str(sshd.config), python=python))
    assert reach.reachable and "is not Python 3.11 or later" in reach.trouble


@pytest.mark.slow
def test_a_run_on_a_host_that_never_answers_is_refused_and_leaves_no_folder(sshd, workbench, store):
    sshd.is_up = False
    status, _, said = workbench("run", "frozenlake-q-learning", "--set", f"training.host={HOST}")
    assert (status, store.runs()) == (2, []) and "training.host" in said and "cannot be reached" in said


@pytest.mark.parametrize(
    "destination",
    [
        "-oProxyCommand=true",
        "a b",
        "a'b",
        'a"b',
        "a;b",
        "$(a)",
        "-a@b",
        "a@-b",
        "ada:hunter22@box",
        "box:22",
        "a\nb",
        "",
    ],
)
def test_a_destination_that_could_be_more_than_a_name_is_refused(
    own_home, workbench, monkeypatch, destination
):
    monkeypatch.setenv("PATH", "")  # Whatever happens, no ssh starts.
    status, _, said = workbench("hosts", "add", "--", "lab", destination)
    assert (status, host_names()) == (2, []) and "hunter22" not in said


@pytest.mark.parametrize("destination", ["gpu-1", "ada@gpu.example.org", "ssh://ada@[::1]:2222", "ada@::1"])
def test_every_form_of_ssh_destination_is_taken(own_home, destination):
    add_host("lab", destination)
    assert find_host("lab").destination == destination


def test_a_strangers_run_reaches_no_host_that_the_user_has_not_added(sshd, workbench, store, tmp_path):
    (made,) = create_runs(store, [tiny()], [0])
    write_experiment(made.experiment_file, validate(with_values(made.document(), {"training.host": "box"})))
    saved = made.checkpoints().save(100, lambda folder: (folder / "model.safetensors").touch())
    made.write_record(
        made.stored_record().model_copy(update={"status": "stopped", "step": 100, "host": "box"})
    )
    theirs = shutil.copytree(made.path, tmp_path / "theirs" / made.id)
    logins = sshd.logins
    for command in ("resume", "fork"):
        status, _, said = workbench(command, theirs, "--trust-code")
        assert status == 2 and "no host called 'box'" in said and "leave the host empty" in said
    note = OnHost(host="box", folder="a/b", files={"absent.safetensors": (1, 1)})
    (theirs / "checkpoints" / saved.path.name / NOTE).write_text(note.model_dump_json())
    status, _, said = workbench("hosts", "fetch", theirs)
    assert status == 2 and "no host called 'box'" in said
    assert sshd.logins == logins
