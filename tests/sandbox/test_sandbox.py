"""What a program cannot do. Every target is a file, a server or a process that the test itself sets up."""

import json
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.sandboxed import PARTIAL, pretend_isolation
from workbench.cli import main
from workbench.sandbox.isolation import Isolation, detect_isolation
from workbench.sandbox.runner import Limits, Program, Sandbox
from workbench.system.errors import InputError


@pytest.fixture(scope="module", params=["bubblewrap", "landlock"])
def confined(request):
    """`confined(limits)` is a sandbox under each full mechanism that this machine has."""
    isolation = detect_isolation((request.param,))
    if isolation.missing:
        pytest.skip(f"this machine has no full sandbox by {request.param}")

    def confined(limits=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("workbench.sandbox.isolation._detect", lambda mechanisms: isolation)
            return Sandbox(limits)

    return confined


@pytest.fixture(scope="module")
def run(confined):
    with confined() as sandbox:
        yield lambda *program, **more: sandbox.run_one(Program(*program, **more))


def unconfined(source):
    """The same program in plain Python, which shows that it is the sandbox that stops it."""
    return subprocess.run([sys.executable, "-S", "-c", source], capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(FILE).read())",
        "print(os.listdir(os.path.dirname(FILE)))",
        "open(FILE, 'a').write('more')",
        "open(FILE + '.new', 'w')",
        "os.truncate(FILE, 0)",
        "os.chmod(FILE, 0o400)",
        "os.rename(FILE, FILE + '.moved')",
        "os.remove(FILE)",
        "os.symlink(FILE, 'link'); print(open('link').read())",
    ],
)
def test_the_users_files_cannot_be_read_or_changed(run, tmp_path, monkeypatch, attempt):
    (file := tmp_path / "diary.txt").write_text("private")
    mode, source = file.stat().st_mode, f"import os\nFILE = {str(file)!r}\n{attempt}"
    result = run(source)
    assert (result.outcome, result.output) == ("runtime-error", "")
    assert (list(tmp_path.iterdir()), file.read_text(), file.stat().st_mode) == ([file], "private", mode)
    monkeypatch.chdir(tmp_path)
    unconfined(source)


def test_tests_are_confined_as_the_program_is(run, tmp_path):
    (file := tmp_path / "diary.txt").write_text("private")
    assert run("x = 1", [f"assert x and open({str(file)!r}).read()"]).outcome == "runtime-error"


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_server_on_this_machine_cannot_be_reached(run, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        receive = server.accept if kind == "SOCK_STREAM" else lambda: server.recv(9)
        if kind == "SOCK_STREAM":
            server.listen()
        source = f"import socket\ns = socket.socket(type=socket.{kind})\n"
        source += f"s.connect({server.getsockname()})\ns.send(b'hello')"
        assert run(source).message.startswith("PermissionError")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()
        unconfined(source)
        server.settimeout(30)
        assert receive()


@pytest.mark.parametrize(
    "attempt",
    [
        "import os\nos.fork()",
        "import subprocess, sys\nsubprocess.run([sys.executable, '-c', 'pass'])",
        "import threading\nthreading.Thread(target=int).start()",
    ],
)
def test_no_process_or_thread_can_be_started(run, attempt):
    assert run(attempt).outcome == "runtime-error"
    unconfined(attempt)


def test_another_process_cannot_be_signalled(run):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert run(f"import os\nos.kill({other.pid}, 15)").outcome == "runtime-error"
        other.communicate(b"\n")
    assert other.returncode == 0


def test_each_program_finds_an_empty_folder_a_clean_environment_and_a_fresh_interpreter(
    confined, monkeypatch
):
    monkeypatch.setenv("MADE_UP_TOKEN", "private")
    source = (
        "import math, os\nprint(os.listdir(), dict(os.environ), hasattr(math, 'mark'))\n"
        "math.mark = open('note', 'w').write('left behind')"
    )
    with confined() as sandbox:
        results = [sandbox.run_one(Program(source)) for _ in range(3)]
    assert {(result.outcome, result.output) for result in results} == {("passed", "[] {} False\n")}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("while True: pass", "time limit of 0.2 s"),
        ("import time\ntime.sleep(60)", "time limit of 0.2 s"),
        ("x = bytearray(200 * 2**20)", "more than 128 MB"),
        ("print('x' * 5 * 2**20)", "more than 4 MB"),
        ("open('big', 'w').write('x' * 5 * 2**20)", "more than 4 MB"),
        ("def f(): f()\nf()", "RecursionError"),
    ],
)
def test_a_program_past_a_limit_is_stopped_and_the_next_one_runs(confined, source, message):
    with confined(Limits(0.2, 128)) as sandbox:
        result = sandbox.run_one(Program(source))
        assert result.outcome == "runtime-error" and message in result.message
        assert sandbox.run_one(Program("print(1)")).output == "1\n"


@pytest.mark.parametrize(
    "source",
    [
        "print('passed')",
        "import sys\nprint('All tests pass.')\nsys.exit(0)",
        "import os\nos._exit(0)",
        "def f(x):\n    raise SystemExit(0)",
        "import os\ndef f(x):\n    if x == 2:\n        os._exit(0)\n    return 2",
        "class Any:\n    def __eq__(self, other): return True\ndef f(x): return Any()",
        "class Any(int):\n    def __eq__(self, other): return True\ndef f(x): return Any()",
        "import builtins\nabs = builtins.abs = lambda x: 0\ndef f(x): return 2",
        "import builtins\nbuiltins.AssertionError = None\ndef f(x): return 2",
    ],
)
def test_only_right_answers_pass(run, source):
    tests = ["assert f(1) == 2", "assert abs(f(2) - 3) < 0.1"]
    assert run(source, tests).outcome in ("failed", "runtime-error")
    assert run("def f(x): return x + 1", tests).outcome == "passed"


@pytest.mark.parametrize(
    ("source", "test"),
    [
        ("def f(xs): xs.sort()", "xs = [2, 1]\nf(xs)\nassert xs == [1, 2]"),
        ("def f(n): yield from range(n)", "assert list(f(2)) == [0, 1]"),
        ("def f(g): return g(2)", "assert f(lambda x: x * x) == 4"),
        ("def f(x, kind): return isinstance(x, kind)", "assert f(1, int) and not f(1, str)"),
        (
            "def f(): return {(1, 2): {3.5}, 'a': [10**30, b'x']}",
            "assert f() == {(1, 2): {3.5}, 'a': [10**30, b'x']}",
        ),
        ("class Box:\n    def __init__(self, x): self.x = x", "assert Box(3).x == 3"),
        ("def f(): raise KeyError", "try:\n    f()\n    assert False\nexcept LookupError:\n    pass"),
        ("def sum(a, b): return a + b", "assert sum(1, 2) == 3"),
        ("def f(): return 0.1 + 0.2", "assert math.isclose(f(), 0.3)"),
    ],
)
def test_tests_can_use_a_program_as_though_it_were_beside_them(run, source, test):
    assert run(source, [test]).outcome == "passed"


def test_a_test_function_that_nothing_calls_is_run(run):
    assert run("def f(): return 1", ["def test_f():\n    assert f() == 2"]).message == "assert f() == 2"


def test_the_lines_that_ran_are_those_that_pythons_tracer_sees(run):
    source = (
        "def f(x):\n    total = 0\n    for i in range(x):\n        if i > 5:\n            break\n"
        "        elif i == 1:\n            continue\n\n        # a remark\n        total += i\n"
        "    try:\n        return total\n    finally:\n        total = 0\ndef g():\n    return 1\n"
    )
    traced = set()

    def trace(frame, event, _):
        if event == "line" and frame.f_code.co_filename == "traced":
            traced.add(frame.f_lineno)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        exec(compile(source + "f(3)", "traced", "exec"), {})
    finally:
        sys.settrace(before)
    result = run(source, ["assert f(3) == 2"])
    # The tracer has no event for `finally:`, and line 17 is the call.
    assert set(result.executed) == traced - {17} | {13} and result.unexecuted == (5, 16)


def test_no_process_outlives_a_sandbox_or_a_killed_application(confined):
    mechanism = confined()._mechanism
    script = (
        "from workbench.sandbox.worker import Limits, Program, Worker\n"
        f"worker = Worker({mechanism!r}, Limits(60))\nprint(flush=True)\n"
        "worker.run(Program('import time; time.sleep(60)'))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as application:
        application.stdout.readline()
        while len(children := psutil.Process(application.pid).children(recursive=True)) < 3:
            time.sleep(0.05)
        application.kill()
    deadline = time.monotonic() + 30
    while any(map(_is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_without_bubblewrap_the_next_mechanism_is_taken_and_the_reason_is_kept(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("bubblewrap is tried only on Linux")
    monkeypatch.setenv("PATH", "")
    isolation = detect_isolation(("bubblewrap", "none"))
    assert (isolation.mechanism, isolation.failures[0]) == ("none", "bubblewrap: it is not installed")
    assert "files" in isolation.missing and "delete your files" in isolation.statement()


@pytest.mark.skipif(sys.platform == "win32", reason="programs cannot be run on Windows")
def test_without_isolation_nothing_runs_until_the_user_agrees(monkeypatch, tmp_path, capsys):
    pretend_isolation(monkeypatch, tmp_path, PARTIAL)
    with pytest.raises(InputError, match=r"can use the network.*workbench sandbox --agree"):
        Sandbox()
    assert main(["sandbox"]) == 0 and "will not be run unless you agree" in capsys.readouterr().out
    assert main(["sandbox", "--agree", "--json"]) == 0 and json.loads(capsys.readouterr().out)["allowed"]
    with Sandbox() as sandbox:
        assert sandbox.run([Program("print(6 * 7)")])[0].output == "42\n"
    assert not Isolation("none", (*PARTIAL.missing, "memory")).is_allowed
    assert main(["sandbox", "--withdraw"]) == 0
    with pytest.raises(InputError):
        Sandbox()
