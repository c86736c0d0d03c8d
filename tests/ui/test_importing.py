import pytest

from tests.support.driving import press, until, words
from tests.support.made_up_logs import MONITOR
from tests.ui.dropping import drop


@pytest.fixture
def logs(tmp_path):
    for number in (1, 2):
        (folder := tmp_path / "logs" / f"PPO_{number}").mkdir(parents=True)
        (folder / "monitor.csv").write_bytes(MONITOR.replace(b"21.5", b"%d" % number)[:-4])
    return tmp_path / "logs"


def test_a_dropped_folder_opens_in_compare_and_its_runs_can_become_seeds(window, logs):
    drop(window, logs)
    until(lambda: window.runs_model.groups and "New runs" in words(window))
    until(lambda: len(window.runs_model.groups) == 2)
    assert window.current_page() is window.compare
    assert "New runs: 2." in words(window) and "monitor.csv is cut off" in words(window)
    press(window, "Treat as seeds")
    until(lambda: [group.name for group in window.runs_model.groups.values()] == ["logs"])
    drop(window, logs)
    until(lambda: "Already here: 2." in words(window))
    assert len(window.runs_model.entries) == 2


def test_a_drop_without_logs_says_what_can_be_imported(window, tmp_path):
    (tmp_path / "empty").mkdir()
    drop(window, tmp_path / "empty")
    until(lambda: "holds no logs" in words(window))
    press(window, "Stop importing, or dismiss this")
    assert "holds no logs" not in words(window)
