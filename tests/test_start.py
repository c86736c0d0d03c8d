import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from workbench.system.errors import InputError
from workbench.ui import desktop


class Machine:
    """Stands in for pip, the index and the cards. It begins as Linux with no GPU and no torch."""

    def __init__(self):
        self.gpus, self.build, self.index_answers, self.asked = None, None, True, []

    def install(self, *arguments):
        self.asked.append(arguments)
        if "--index-url" in arguments and not self.index_answers:
            return False
        if arguments[0] == start.TORCH:
            on_pypi = "cu130" if sys.platform == "linux" else "cpu"
            self.build = self.build or (arguments[-1].rpartition("/")[2] if arguments[1:] else on_pypi)
        return True


@pytest.fixture
def machine(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("one")
    (lock := tmp_path / "requirements.lock").write_text("one")
    (python := tmp_path / "python").touch()
    machine = Machine()
    monkeypatch.setattr(sys, "platform", "linux")
    for name, value in {
        "ROOT": tmp_path,
        "LOCK": lock,
        "VENV": tmp_path,
        "PYTHON": python,
        "make_environment": lambda: None,
        "find_gpus": lambda: machine.gpus,
        "is_reachable": lambda address: machine.index_answers,
        "installed_build": lambda: machine.build,
        "succeeds": lambda *arguments: True,
        "remove_torch": lambda: setattr(machine, "build", None),
        "install": machine.install,
    }.items():
        monkeypatch.setattr(start, name, value)
    return machine


@pytest.fixture
def installs(machine):
    return machine.asked


@pytest.mark.parametrize(
    ("gpus", "build", "warning"),
    [
        (None, "cpu", ""),
        (start.Gpus(580, (7.5,)), "cu130", ""),
        (start.Gpus(580, (6.1,)), "cu126", ""),
        (start.Gpus(580, (8.6, 7.0)), "cu126", ""),
        (start.Gpus(575, (9.0,)), "cu126", ""),
        (start.Gpus(590, (3.5, 8.6)), "cu130", ""),
        (start.Gpus(570, (12.0,)), "cu130", "Update it to 580"),
        (start.Gpus(470), "cu126", "Update it to 525"),
        (start.Gpus(525, (3.7,)), "cpu", "too old for PyTorch"),
        (start.Gpus(), "cu130", "nvidia-smi does not answer"),
    ],
)
def test_each_card_and_driver_get_a_build_that_they_can_run_or_the_cure(gpus, build, warning):
    chosen, said = start.torch_build(gpus)
    assert chosen == build and warning in said and bool(warning) == bool(said)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("script", "gpus"),
    [
        ("echo '535.104.05, 6.1'; echo '535.104.05, 12.0'", start.Gpus(535, (6.1, 12.0))),
        ("[ $# = 0 ] && echo '| NVIDIA-SMI 470.82  Driver Version: 470.82 |'", start.Gpus(470)),
        ("echo 'Driver/library version mismatch'; exit 18", start.Gpus()),
    ],
)
def test_the_cards_are_read_from_nvidia_smi(script, gpus, tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert start.find_gpus() == gpus


@pytest.mark.parametrize(
    ("version", "build"),
    [("cuda = '12.6'", "cu126"), ("cuda = None", "cpu"), ("cuda = None; hip = '7.1'", "rocm")],
)
def test_the_installed_build_is_read_without_importing_torch(version, build, tmp_path, monkeypatch):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch" / "__init__.py").write_text("raise ImportError")
    (tmp_path / "torch" / "version.py").write_text(version)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(start, "PYTHON", sys.executable)
    assert start.installed_build() == build


def test_a_gpu_whose_build_could_not_be_fetched_gets_it_at_a_later_start(machine, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    machine.gpus, machine.index_answers = start.Gpus(581, (8.9,)), False
    for _ in range(2):
        start.set_up(False)
        assert machine.build == "cpu" and "python start.py repair" in capsys.readouterr().err
    machine.index_answers = True
    start.set_up(False)
    assert machine.build == "cu130" and "repair" not in capsys.readouterr().err
    machine.asked.clear()
    start.set_up(False)
    assert not machine.asked


def test_a_slow_answer_from_the_index_does_not_cost_a_gpu_its_build(machine, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(start, "is_reachable", lambda address: False)
    machine.gpus = start.Gpus(581, (8.9,))
    start.set_up(False)
    assert machine.build == "cu130"


@pytest.mark.parametrize(
    ("gpus", "before", "after"),
    [
        (start.Gpus(580, (6.1,)), "cu130", "cu126"),
        (start.Gpus(580, (8.6,)), "cpu", "cu130"),
        (start.Gpus(580, (12.0,)), "cu126", "cu130"),
        (start.Gpus(580, (8.6,)), "cu128", "cu128"),
        (start.Gpus(), "cu126", "cu126"),
        (None, "rocm", "rocm"),
    ],
)
def test_repair_replaces_only_a_build_that_cannot_use_the_gpu(machine, gpus, before, after):
    machine.build = before
    start.set_up(True)
    machine.gpus = gpus
    machine.asked.clear()
    start.main(["repair"])
    assert machine.build == after and ".[test]" in machine.asked[-1]


def test_a_repair_with_no_connection_keeps_the_build_that_is_there_and_fails(machine):
    machine.gpus, machine.build, machine.index_answers = start.Gpus(550, (8.6,)), "cpu", False
    for words in (["repair"], ["torch"]):
        with pytest.raises(SystemExit, match="1"):
            start.main(words)
    assert machine.build == "cpu"


def test_set_up_is_repeated_only_for_more_extras_or_changed_dependencies(installs):
    for for_tests in (False, False, True, False, True):
        start.set_up(for_tests)
    assert installs == [
        (start.TORCH, "--index-url", start.TORCH_INDEX + "cpu"),
        ("--editable", ".", "--constraint", "requirements.lock"),
        ("--editable", ".[test]", "--constraint", "requirements.lock"),
    ]
    for file in (start.ROOT / "pyproject.toml", start.LOCK):
        file.write_text("two")
        start.set_up(False)
    assert len(installs) == 5


def test_the_ranges_are_tried_where_the_locked_versions_do_not_install(installs, monkeypatch):
    monkeypatch.setattr(
        start, "install", lambda *asked: not installs.append(asked) and "--constraint" not in asked
    )
    start.set_up(False)
    assert installs[-1] == ("--editable", ".")


def test_the_lock_file_pins_every_dependency_inside_its_range():
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text())["project"]
    pins = {}
    for line in (start.TORCH, *start.LOCK.read_text().splitlines()[1:]):
        pin = Requirement(line)
        pins.setdefault(canonicalize_name(pin.name), []).extend(each.version for each in pin.specifier)
    for lines in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, lines):
            if wanted.name != project["name"]:
                versions = pins.get(canonicalize_name(wanted.name))
                assert versions, f"{wanted} is not locked; run python -m tools.lock"
                assert all(version in wanted.specifier for version in versions), wanted


def test_torch_comes_from_the_usual_sources_where_its_index_is_out_of_reach(installs, monkeypatch):
    monkeypatch.setattr(start, "is_reachable", lambda address: False)
    start.set_up(False)
    assert installs[0] == (start.TORCH,)


def test_a_missing_display_is_named_with_a_way_on(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=r"no display.*workbench run"):
        desktop.check_desktop()


def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(desktop.shutil, "which", lambda tool: tool)
    monkeypatch.setattr(
        desktop, "missing_libraries", lambda _: ["libxcb-cursor.so.0", "libEGL.so.1", "libdbus-1.so.3"]
    )
    with pytest.raises(InputError, match="apt-get install libxcb-cursor0 libegl1 libdbus-1-3"):
        desktop.check_desktop()
