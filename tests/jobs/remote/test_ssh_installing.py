"""The first use of a host, through a real sshd, each time with an empty home folder."""

import ast
import json
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.local_sshd import LocalSshd
from tests.support.queueing import until
from workbench.jobs.remote.ssh.addresses import add_host
from workbench.jobs.remote.ssh.connection import connect
from workbench.jobs.remote.ssh.login import OutOfTouch
from workbench.jobs.remote.ssh.package import Package
from workbench.system.errors import InputError


@pytest.fixture
def sshd(own_home, tmp_path):
    (tmp_path / "sshd").mkdir()
    yield (sshd := LocalSshd(tmp_path / "sshd"))
    sshd.close()
    shutil.rmtree(sshd.home, ignore_errors=True)


@pytest.fixture
def wheels(sshd, tmp_path, monkeypatch):
    """The product needs one more library, which pip can find only in this folder."""
    required = Package().required()
    monkeypatch.setattr(Package, "required", lambda self: [*required, "pebble-of-the-tests"])
    monkeypatch.setattr(Package, "optional", lambda self: [])
    (folder := tmp_path / "wheels").mkdir()
    sshd.variables = {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": folder}
    return folder


def add_wheel(folder):
    with zipfile.ZipFile(folder / "pebble_of_the_tests-1-py3-none-any.whl", "w") as wheel:
        files = {
            "METADATA": "Metadata-Version: 2.1\nName: pebble-of-the-tests\nVersion: 1\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }
        for name, text in files.items():
            wheel.writestr(f"pebble_of_the_tests-1.dist-info/{name}", text)


def pip_settings():
    """This machine's own, as variables, because the host's home folder has no pip config."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = sorted(
        (line.partition("=") for line in listed.splitlines()), key=lambda each: ":env:" in each[0]
    )
    return {
        f"PIP_{key.rpartition('.')[2].upper().replace('-', '_')}": " ".join(ast.literal_eval(value).split())
        for key, _, value in settings
    }


def use(address, **options):
    """What was said on the way."""
    said = []
    with connect(address, said.append, **options) as server:
        assert server.call("importlib.metadata:version", ["pebble-of-the-tests"]) == "1"
    return "\n".join(said)


def test_the_package_is_laid_out_as_a_wheel_and_asks_for_no_qt(tmp_path):
    (tmp_path / "package.zip").write_bytes((package := Package()).archive())
    names = zipfile.ZipFile(tmp_path / "package.zip").namelist()
    assert {"workbench/cli.py", "workbench/shipped/start.py", "workbench/shipped/requirements.lock"} < set(
        names
    )
    assert [name for name in names if name.startswith("workbench/ui/") or name.endswith(".pyc")] == []
    required = " ".join(package.required()).lower()
    assert "torch" in required and "pyside" not in required and "pytest" not in required


def test_a_question_in_passing_installs_no_libraries(sshd, wheels):
    with pytest.raises(InputError, match="is not installed on lab yet"):
        use(add_host("lab", "box", str(sshd.config), python=sys.executable), may_install=False)
    assert not (sshd.folder / "environments").exists()


@pytest.mark.slow
def test_installations_that_fail_break_off_or_meet_end_in_one_environment(sshd, wheels, monkeypatch):
    address = add_host("lab", "box", str(sshd.config), python=sys.executable, folder="big 'disk'")
    environments = sshd.home / "big 'disk'" / "rl-workbench" / "environments"
    with pytest.raises(InputError, match=r"did not install on lab.*pebble-of-the-tests"):
        use(address)
    add_wheel(wheels)
    with ThreadPoolExecutor(2) as threads:
        broken_off = threads.submit(use, address)
        until(lambda: list(environments.glob("*/pyvenv.cfg")))
        sshd.kill_sessions()
        assert isinstance(broken_off.exception(), OutOfTouch)
        said = "\n".join(threads.map(use, [address] * 2))
    assert said.count("Installing collected packages") == 1
    (packages,) = environments.glob("*/lib/*/site-packages")
    assert not (packages / "torch").exists()

    monkeypatch.setattr(Package, "digest", "changed")
    assert use(address).splitlines() == ["Connected to lab", "Installing RL Workbench on lab"]
    assert use(address) == "Connected to lab"


@pytest.mark.slow
def test_the_first_use_installs_everything_and_the_doctor_finds_it_sound(sshd, workbench):
    sshd.variables = pip_settings()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", sshd.home / "bare"], check=True)
    add_host("new", "box", str(sshd.config), python="~/bare/bin/python")
    settings = ("training.host=new", "training.steps=2000", "training.backend=torch")
    status, _, said = workbench("run", "frozenlake-q-learning", *(f"--set={each}" for each in settings))
    assert status == 0 and "Installing on new: Installing PyTorch" in said, said
    (packages,) = sshd.folder.glob("environments/*/lib/*/site-packages")
    assert (packages / "torch").is_dir() and not (packages / "PySide6").exists()
    _, output, said = workbench("doctor", "--host", "new", "--json")
    failed = [check for check in json.loads(output) if not check["passed"] and check["check"] != "sandbox"]
    assert failed == [] and "Installing" not in said
