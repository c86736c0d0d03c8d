"""What Windows and macOS do differently, as far as it can be imitated here."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench.runs.checkpoints.store import Checkpoints
from workbench.system import atomic
from workbench.system.processes import child_command, read_messages


@pytest.fixture
def scanner(monkeypatch):
    """As on Windows, it keeps every file from being renamed until `scanner.until`, by a clock of its own."""
    scanner = SimpleNamespace(now=0.0, until=0.0)

    def sleep(seconds):
        scanner.now += seconds

    def held(act):
        def attempt(path, target):
            if scanner.now < scanner.until:
                raise PermissionError(13, "The file is being used by another process")
            scanner.until = scanner.now + scanner.until * (path.name != ".draft")
            return act(path, target)

        return attempt

    monkeypatch.setattr(atomic, "_OPEN_FILES_ARE_LOCKED", True)
    monkeypatch.setattr(atomic, "time", SimpleNamespace(monotonic=lambda: scanner.now, sleep=sleep))
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, held(getattr(Path, name)))
    return scanner


def test_a_record_and_a_checkpoint_outwait_a_scanner_that_holds_them_for_seconds(scanner, tmp_path):
    scanner.until = 4
    saved = Checkpoints(tmp_path, "score").save(7, lambda folder: (folder / "weights").write_bytes(b"1"))
    assert (saved.path / "weights").read_bytes() == b"1" and not saved.damage() and scanner.now >= 8


def test_a_file_that_is_never_let_go_fails_in_the_end_and_leaves_no_draft(scanner, tmp_path):
    scanner.until = 1e9
    with pytest.raises(PermissionError):
        atomic.replace_file(tmp_path / "run.json", b"{}")
    assert 5 < scanner.now < 20 and not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="a shell closes the stream and sets the limit")
def test_a_child_works_with_no_console_and_raises_a_low_limit_on_open_files(tmp_path):
    script = (
        "import os; from workbench.system.processes import *; print('to nowhere'); "
        "files = [open(os.devnull) for _ in range(300)]; send_to_parent(Message('opened', len(files)))"
    )
    command = child_command("attached", "runpy:run_path", tmp_path / "script.py")
    (tmp_path / "script.py").write_text(script)
    shell = ["sh", "-c", 'ulimit -S -n 256; exec "$@" 2>&-', "sh", *command]
    with subprocess.Popen(shell, stdout=subprocess.PIPE) as child:
        assert [message[:2] for message in read_messages(child.stdout)] == [("opened", 300)]
