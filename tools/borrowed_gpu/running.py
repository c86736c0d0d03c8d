"""What runs on the server, and how the time is shared out."""

import json
import math
import os
import signal
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from start import ROOT
from tools.borrowed_gpu.report import Findings, write_report
from tools.borrowed_gpu.steps import SECONDS_TO_STOP, Step, run_step
from tools.borrowed_gpu.wheels import unpack

_SURVEY = """
import json
from workbench.experiment.files.presets import list_presets
from workbench.training.devices import choose_device
from workbench.training.reproducibility import versions
device = choose_device("auto")
presets = [preset.name for preset in list_presets()]
print(json.dumps({"device": device.kind, "label": device.label, "versions": versions(), "presets": presets}))
"""
_BUILD_STARTER = """
from workbench.models.sources import Locator, RunStore
Locator(RunStore()).find("starter")
"""
_MOST_OF_THE_TIME = {"doctor": 0.2, "device_speed": 0.2, "dpo_speed": 0.1, "grpo_speed": 0.2}
"""The share that each of these may take."""


class _Session:
    def __init__(self, scratch: Path, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds - SECONDS_TO_STOP
        self._variables = {
            "WORKBENCH_CACHE": str(scratch / "cache"),
            "OMP_NUM_THREADS": "2",
            **os.environ,
            "PYTHONPATH": os.pathsep.join((str(ROOT), str(scratch / "site"))),
            "WORKBENCH_HOME": str(scratch / "home"),
            "HF_HUB_OFFLINE": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def step(self, name: str, *arguments: str, seconds: float = math.inf) -> Step:
        limit = min(seconds, self.left, _MOST_OF_THE_TIME.get(name, 1) * self._seconds)
        return run_step(name, list(arguments), limit, self._variables)


def run(folder: Path, report: Path, seconds: float, presets: Sequence[str], small: bool) -> int:
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        began, session = time.monotonic(), _Session(scratch := Path(name), seconds)
        unpack(folder, scratch / "site")
        survey = session.step("survey", "-c", _SURVEY)
        if survey.status != 0:
            sys.exit(f"{survey.errors}\nRL Workbench does not load. Pack what is missing, with --also NAME.")
        machine = json.loads(survey.output.splitlines()[-1])
        device, findings = machine["device"], Findings(machine["label"], machine["versions"])
        with ThreadPoolExecutor(1) as beside:
            beside.submit(session.step, "starter model", "-c", _BUILD_STARTER)
            doctor = ("-m", "workbench", "doctor", "--json")
            findings.doctor = session.step("doctor", *doctor)
            findings.benchmarks = _benchmarks(session, device, scratch / "model", small)
        findings.tests, findings.presets = _tests_and_presets(session, device, presets or machine["presets"])
    passed = write_report(report, findings, time.monotonic() - began)
    print(f"{'Nothing failed' if passed else 'Something failed'}. The report is {report}")
    return int(not passed)


def _benchmarks(session: _Session, device: str, model: Path, small: bool) -> list[Step]:
    """One at a time, with the device to themselves. The first writes the model that DPO uses."""
    commands = {
        "device_speed": ("--model", str(model), *["--small"] * small),
        "dpo_speed": ("starter", "--model", str(model), "--device", "cuda" if device == "cuda" else "cpu"),
    }
    if device == "cuda":  # It has no small form, and a CPU would need many minutes.
        commands["grpo_speed"] = ("--model", str(model.with_name("whole")), "--device", "cuda")
    return [session.step(name, "-m", f"tests.benchmarks.{name}", *commands[name]) for name in commands]


def _tests_and_presets(session: _Session, device: str, presets: Sequence[str]) -> tuple[Step, list[Step]]:
    """Side by side. Each preset has an equal share of the time that is left when it starts."""
    at_once = max(1, (os.cpu_count() or 1) - 2)

    def train(place: int) -> Step:
        turns = math.ceil((len(presets) - place) / at_once)
        limit = (session.left + SECONDS_TO_STOP) / turns - SECONDS_TO_STOP / 2
        command = ("run", presets[place], "--seeds=0", "--now", "--json", f"--set=training.device={device}")
        return session.step(presets[place], "-m", "workbench", *command, seconds=limit)

    stand_in = ("-p", "tests.support.pretend_device") if device == "cpu" else ()
    title = "GPU tests" + ", on the pretend device" * bool(stand_in)
    with ThreadPoolExecutor(1) as beside, ThreadPoolExecutor(at_once) as pool:
        pytest = (
            "-m",
            "pytest",
            "-m",
            "gpu",
            "-q",
            "--tb=short",
            "--disable-warnings",
            "-p",
            "no:cacheprovider",
        )
        tests = beside.submit(session.step, title, *pytest, *stand_in)
        trained = list(pool.map(train, range(len(presets))))
        return tests.result(), trained
