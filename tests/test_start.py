import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from workbench.system.errors import InputError
from workbench.ui import desktop


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """What pip is asked for in a new checkout on Linux without a GPU."""
    (tmp_path / "pyproject.toml").write_text("one")
    (lock := tmp_path / "requirements.lock").write_text("one")
    (python := tmp_path / "python").touch()
    asked = []
    monkeypatch.setattr(sys, "platform", "linux")
    for name, value in {
        "ROOT": tmp_path,
        "LOCK": lock,
        "VENV": tmp_path,
        "PYTHON": python,
        "make_environment": lambda: None,
        "has_nvidia_gpu": lambda: False,
        "is_reachable": lambda address: True,
        "succeeds": lambda *arguments: bool(asked),
        "install": lambda *arguments: not asked.append(arguments),
    }.items():
        monkeypatch.setattr(start, name, value)
    return asked


@pytest.mark.parametrize(
    ("platform", "has_gpu", "build"),
    [
        ("linux", False, "cpu"),
        ("linux", True, None),
        ("win32", False, None),
        ("win32", True, "cu130"),
        ("darwin", False, None),
    ],
)
def test_each_machine_gets_the_build_of_torch_that_suits_it(platform, has_gpu, build):
    assert start.torch_build(platform, has_gpu) == build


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
